// Lanes leave the loop by their key, so each sum is over the lanes with that key, and not over the wave.
//@ t0 = 7 8 7 9 8 7 9 9
//@ u0 => 37 18 37 200 18 37 200 200
StructuredBuffer<uint> Keys : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint sum;
  for (;;) {
    if (WaveReadLaneFirst(Keys[i]) == Keys[i]) {
      sum = WaveActiveSum(1u << i);
      break;
    }
  }
  Out[i] = sum;
}
