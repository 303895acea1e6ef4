// A variable in a storage class is initialized as its keywords say, and all the names of one
// built-in variable read the same.
//@ only spirv
//@ groups 1x1x1
//@ u0 => 5 6 8 8 11 12 3
[[vk::ext_storage_class(/* Private */ 6)]] static uint first = 5;
static uint second = first + 1;
[[vk::ext_builtin_input(/* NumWorkgroups */ 24)]] static const uint3 group_count;
struct Grid {
  [[vk::ext_builtin_input(24)]] static const uint3 size;
};
RWStructuredBuffer<uint> Out : register(u0);

uint fresh() {
  [[vk::ext_storage_class(6)]] uint count = 7;
  return ++count;
}

uint kept() {
  [[vk::ext_storage_class(6)]] static uint count = 10;
  return ++count;
}

[numthreads(1, 1, 1)]
void main(uint index : SV_GroupIndex) {
  [[vk::ext_builtin_input(24)]] static const uint3 local_count;
  [[vk::ext_builtin_input(/* LocalInvocationIndex */ 29)]] static const uint same_index;
  Out[index] = first;
  Out[same_index + 1] = second;
  Out[2] = fresh();
  Out[3] = fresh();
  Out[4] = kept();
  Out[5] = kept();
  Out[6] = group_count.x + Grid::size.y + local_count.z;
}
