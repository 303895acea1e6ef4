// In a constant buffer each stored vector starts a register, even if it has one element.
//@ b0 = int 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27
//@ t0 = uint 1
//@ u0 => int 0 4 8  9 10 11  12 16  17 18  20 24  4 16 18
cbuffer C : register(b0) {
  column_major int1x3 a;  // c0.x, c1.x, c2.x
  row_major int1x3 b;     // c2.yzw
  row_major int2x1 c;     // c3.x, c4.x
  column_major int2x1 d;  // c4.yz
  int e[2];               // c5.x, c6.x
};
StructuredBuffer<uint> At : register(t0);
RWStructuredBuffer<int> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  int all[15] = { a, b, c, d, e, a[0][At[0]], c[At[0]], d[At[0]][0] };
  for (uint i = 0; i < 15; i++) Out[i] = all[i];
}
