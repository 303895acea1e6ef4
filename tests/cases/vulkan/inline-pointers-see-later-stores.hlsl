// Once an instruction has a variable's address, ordinary stores to the variable are not dead, and
// ordinary loads see what was stored through the pointer.
//@ only spirv
//@ u0 => 2 3 4 5
#include <vk/spirv.h>
typedef vk::SpirvOpaqueType</* OpTypePointer */ 32, vk::Literal<vk::integral_constant<uint, /* Function */ 7> >, uint> LocalPointer;
[[vk::ext_instruction(/* OpCopyObject */ 83)]] LocalPointer address([[vk::ext_reference]] uint place);
template <typename Pointer> [[vk::ext_instruction(/* OpLoad */ 61)]] uint load(Pointer pointer);
template <typename Pointer> [[vk::ext_instruction(/* OpStore */ 62)]] void store(Pointer pointer, uint value);
groupshared uint cells[2];
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  uint local = 1;
  LocalPointer to_local = address(local);
  local = 2;
  Out[0] = load(to_local);
  store(to_local, 3);
  Out[1] = local;

  vk::WorkgroupSpirvPointer<uint> to_cell = vk::GetGroupSharedAddress(cells[1]);
  cells[1] = 4;
  Out[2] = load(to_cell);
  cells[1] = 5;
  Out[3] = load(to_cell);
}
