// A member lies in the last register of the matrix before it, even when that ends an array or a struct.
//@ b0 = float 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23
//@ t0 = uint 1
//@ u0 => float 12 13 14 15  16 17 20 21 22
struct Inner { row_major float2x2 m; };
cbuffer C : register(b0) {
  row_major float2x2 list[2];  // c0.xy to c3.xy
  float2 afterList;            // c3.zw
  Inner inner;                 // c4.xy, c5.xy
  float afterInner;            // c5.z
};
StructuredBuffer<uint> At : register(t0);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  float all[9] = { list[At[0]][At[0]], afterList, inner, afterInner };
  for (uint i = 0; i < 9; i++) Out[i] = all[i];
}
