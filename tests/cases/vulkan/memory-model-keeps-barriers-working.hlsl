// In Vulkan's memory model, a barrier still shows each thread what the others wrote before it.
//@ only spirv
//@ flags -fspv-use-vulkan-memory-model
//@ u0 = 0*4 => 0 1 2 3
//@ u1 = 0*5 => 33 22 11 0 4
globallycoherent RWStructuredBuffer<uint> Shared : register(u0);
RWStructuredBuffer<uint> Out : register(u1);
groupshared uint tens[4];

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Shared[i] = i;
  tens[i] = 10 * i;
  AllMemoryBarrierWithGroupSync();
  Out[i] = Shared[3 - i] + tens[3 - i];
  InterlockedAdd(Out[4], 1);
}
