// Four lanes hold 1, 2, 3 and 4.
//@ u0 => uint 10 0 4 2 2 1 0 4   10 1 4 1 2 2 0 3   10 3 4 4 2 3 1 2   10 6 4 3 2 4 1 1
RWStructuredBuffer<uint4> Out : register(u0);

[numthreads(4, 1, 1)]
void main() {
  uint lane = WaveGetLaneIndex(), value = lane + 1;
  Out[2 * lane] = uint4(WaveActiveSum(value), WavePrefixSum(value), WaveActiveMax(value), QuadReadAcrossX(value));
  Out[2 * lane + 1] = uint4(WaveActiveCountBits(value % 2 == 0), WaveReadLaneFirst(value) + lane,
                            WavePrefixCountBits(value % 2 == 0), WaveReadLaneAt(value, 3 - lane));
}
