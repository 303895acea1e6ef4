// Inline SPIR-V gets a `vk::BufferPointer` to a struct as a pointer, and can give one back.
//@ only spirv
//@ u1 = 1 2 3 4 5 6 7 8 => 1 2 3 4 5 6 7 8
//@ b0 = &u1
//@ u0 => 3 5
struct Item { uint id; uint3 rest; };
typedef vk::BufferPointer<Item> ItemPointer;

cbuffer Constants : register(b0) { ItemPointer items; };
RWStructuredBuffer<uint> Out : register(u0);

[[vk::ext_instruction(65)]] vk::BufferPointer<uint3> accessChain(ItemPointer item, uint member);
[[vk::ext_instruction(117)]] uint64_t toAddress(ItemPointer item);
[[vk::ext_instruction(120)]] ItemPointer toPointer(uint64_t address);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = accessChain(items, 1).Get().y;
    Out[1] = toPointer(toAddress(items) + 16).Get().id;
}
