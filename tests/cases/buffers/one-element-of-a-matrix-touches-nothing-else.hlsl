// Each thread writes one element, row or lane of the same matrices, so a wider store would undo another thread's.
//@ u0 = uint 9*24 => float 0 10 1 11 2 12  int 0 10 1 11 2 12  0 1 2 10 11 12  uint 0 1 0 1 1 0
//@ u1 = float 9*6 int 9*6 float 9*3 => float 0 1 0 1 0 1 int 0 1 0 1 0 1 float 9 5 9
struct Elements { column_major float2x3 f; column_major int2x3 c; row_major int2x3 r; column_major bool2x3 b; };
struct Rows { column_major float2x3 f; column_major int2x3 c; float3 v; };
RWStructuredBuffer<Elements> A : register(u0);
RWStructuredBuffer<Rows> B : register(u1);

[numthreads(3, 2, 1)]
void main(uint2 id : SV_GroupThreadID) {
  uint value = id.y * 10 + id.x;
  A[0].f[id.y][id.x] = value;
  A[0].c[id.y][id.x] = value;
  A[0].r[id.y][id.x] = value;
  A[0].b[id.y][id.x] = (id.y == 1) != (id.x == 2);
  if (id.x == 0) {
    B[0].f[id.y] = id.y;
    B[0].c[id.y] = id.y;
  }
  if (value == 1) B[0].v[id.x] = 5;
}
