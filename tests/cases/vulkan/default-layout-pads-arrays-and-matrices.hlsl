// Vulkan's uniform buffers let nothing into the tail of an array or a matrix, but pack a vector after a scalar.
//@ only spirv
//@ b0 = int 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27
//@ u0 => int 0 1 2 3  4 8  12  16 20 17 21  24 25
cbuffer C : register(b0) { int a; int3 b; int c[2]; int d; column_major int2x2 e; column_major int1x2 f; };
RWStructuredBuffer<int> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  int all[13] = { a, b, c, d, e, f };
  for (uint i = 0; i < 13; i++) Out[i] = all[i];
}
