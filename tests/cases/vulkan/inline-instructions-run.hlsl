// An extended instruction, an atomic on a reference, and a built-in variable, each given by its number.
//@ only spirv
//@ groups 2x1x1
//@ u0 = 0 0 10 => 2 0xff0000ff 12
[[vk::ext_instruction(/* PackUnorm4x8 */ 55, "GLSL.std.450")]] uint pack(float4 color);
[[vk::ext_instruction(/* OpAtomicIIncrement */ 232)]] uint increment([[vk::ext_reference]] uint place, uint scope, uint semantics);
[[vk::ext_builtin_input(/* NumWorkgroups */ 24)]] static const uint3 group_count;
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = group_count.x;
  Out[1] = pack(float4(1, 0, 0, 1));
  increment(Out[2], vk::DeviceScope, 0);
}
