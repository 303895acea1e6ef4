// Under -Zpr, Load<floatRxC> and Store<floatRxC> use row-major order with no padding,
// the same order as a structured buffer holding those bytes.
//@ flags -Zpr
//@ t0 = float 100 101 102 103 104 105 106 107
//@ u1 => float 102 103 104 105 106 107
//@ u2 => float 100 101 102 103 104 105
ByteAddressBuffer Raw : register(t0);
RWStructuredBuffer<float> Out : register(u1);
RWByteAddressBuffer RawOut : register(u2);

[numthreads(1, 1, 1)]
void main() {
  float2x3 m = Raw.Load<float2x3>(8);
  for (int r = 0; r < 2; ++r)
    for (int c = 0; c < 3; ++c)
      Out[r * 3 + c] = m[r][c];
  RawOut.Store<float3x2>(0, float3x2(asfloat(Raw.Load3(0)), asfloat(Raw.Load3(12))));
}
