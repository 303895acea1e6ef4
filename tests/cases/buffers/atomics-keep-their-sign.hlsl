// Minimum and maximum compare by the operand's sign, in every kind of memory.
//@ u0 = int 1 1 0 => int -2 1 -2
//@ u1 = int 1 1 5 => int -2 -1 6
//@ u2 texture int 1x1 = int 1 => int -2
RWStructuredBuffer<int> Structured : register(u0);
RWByteAddressBuffer Raw : register(u1);
RWTexture2D<int> Image : register(u2);
groupshared int lowest;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  int value = (int)i - 2;
  if (i == 0) lowest = 1;
  GroupMemoryBarrierWithGroupSync();
  InterlockedMin(lowest, value);
  InterlockedMin(Structured[0], value);
  InterlockedMax(Structured[1], value);
  Raw.InterlockedMin(0, value);
  Raw.InterlockedMax(4, (uint)value);
  Raw.InterlockedCompareStore(8, 5, 6);
  InterlockedMin(Image[uint2(0, 0)], value);
  GroupMemoryBarrierWithGroupSync();
  if (i == 0) Structured[2] = lowest;
}
