// An instruction that makes a constant stands outside the function, and a result id passes from
// one instruction to another.
//@ only spirv
//@ constant 3 = 40
//@ u0 => 42 float 2.5 uint 42
[[vk::constant_id(3)]] const uint base = 1;
[[vk::ext_instruction(/* OpConstant */ 43)]] float constant([[vk::ext_literal]] float value);
[[vk::ext_instruction(/* OpSpecConstantOp */ 52)]] uint fold([[vk::ext_literal]] uint op, uint a, uint b);
[[vk::ext_instruction(/* OpLoad */ 61)]] vk::ext_result_id<uint> load([[vk::ext_reference]] uint place);
[[vk::ext_instruction(/* OpStore */ 62)]] void store([[vk::ext_reference]] uint place, vk::ext_result_id<uint> value);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = fold(/* OpIAdd */ 128, base, 2);
  Out[1] = asuint(constant(2.5));
  vk::ext_result_id<uint> loaded = load(Out[0]);
  store(Out[2], loaded);
}
