// The nodes lie in the order 1, 3, 2. Each is visited once and doubled, and the last leads back to the first.
//@ only spirv
//@ flags -O3
//@ flags -Od
//@ b0 = &u1
//@ u1 = &u1+32 1 0   &u1 3 0   &u1+16 2 0 => _ _ 2 0   _ _ 6 0   _ _ 4 0
//@ u0 => 123
struct Node;
typedef vk::BufferPointer<Node> Link;
struct Node {
  Link next;
  uint value;
};
cbuffer Settings : register(b0) { Link head; };
RWStructuredBuffer<uint> Out : register(u0);

uint visit(inout Link at) {
  uint value = at.Get().value;
  at.Get().value = 2 * value;
  at = at.Get().next;
  return value;
}

[numthreads(1, 1, 1)]
void main() {
  uint digits = 0;
  Link at = head;
  do digits = 10 * digits + visit(at);
  while ((uint64_t)at != (uint64_t)head);
  Out[0] = digits;
}
