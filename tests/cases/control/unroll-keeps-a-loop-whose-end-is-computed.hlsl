// DXC unrolls each of these, so none is an error.
//@ b0 = 6
//@ u0 => 1 3 3 1
cbuffer Settings : register(b0) { uint count; };
RWStructuredBuffer<uint4> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  uint4 sums = 0;
  [unroll] for (uint i = 0; i < (count & 3); i++) sums.x += i;
  [unroll] for (uint j = 0; j <= count % 4; j++) sums.y += j;
  [unroll] for (int k = 0; k < (count ? 3 : 2); k++) sums.z += k;
  [unroll] for (int m = 0; m <= (count > 1); m++) sums.w += m;
  Out[0] = sums;
}
