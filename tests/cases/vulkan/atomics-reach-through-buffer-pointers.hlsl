// Four threads add to one word, through a pointer to the base and through one made from a number.
//@ only spirv
//@ b0 = &u1
//@ u1 = 1 2 3 4 float 5 6 7 8 => 5 2 43 4 float 5 6 7 8
//@ u0 => 2 0x40c00000 4 6
struct Base { uint count, tag; };
struct Derived : Base {
  uint total, spare;
  float4 values;
};
struct Words { uint words[8]; };
cbuffer Settings : register(b0) { uint64_t address; };
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  vk::BufferPointer<Derived, 16> derived = vk::BufferPointer<Derived, 16>(address);
  vk::BufferPointer<Base, 16> base = vk::static_pointer_cast<Base, 16>(derived);
  InterlockedAdd(base.Get().count, 1);
  InterlockedAdd(vk::BufferPointer<uint, 4>(address + 8).Get(), 10);
  vk::BufferPointer<Words, 16> raw = vk::reinterpret_pointer_cast<Words, 16>(derived);
  Out[i] = i == 0 ? base.Get().tag : i == 3 ? uint(derived.Get().values.y) : raw.Get().words[7 - 2 * i];
}
