// The struct has `offset` at 0, `id` at 12 and a column-major matrix at 16.
//@ only spirv
//@ b0 = &u1
//@ u1 = float 1 2 3 uint 9 float 1 3 2 4  uint 1 0  0 0 => float 1 2 3 uint 10 float 1 3 20 4  uint 1 1  float 3 2
//@ u0 => float 3 2 1
struct Item {
  float3 offset;
  uint id;
  float2x2 basis;
};
cbuffer Settings : register(b0) { uint64_t address; };
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  Item item = vk::RawBufferLoad<Item>(address, 16);
  Out[0] = item.basis[1][0];
  Out[1] = vk::RawBufferLoad<float2>(address + 4).x;
  Out[2] = vk::RawBufferLoad<bool>(address + 32);
  item.id++;
  item.basis[0][1] *= 10;
  vk::RawBufferStore<Item>(address, item, 16);
  vk::RawBufferStore<bool>(address + 36, item.id == 10);
  vk::RawBufferStore<float2>(address + 40, item.offset.zy, 8);
}
