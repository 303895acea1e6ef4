// A function with an atomic gets groupshared memory itself, not a copy.
//@ u0 => uint 8
RWStructuredBuffer<uint> Out : register(u0);
groupshared uint totals[2];

void count(inout uint total) { InterlockedAdd(total, 1); }
void countThrough(inout uint total) { count(total); }

[numthreads(8, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  if (thread == 0) totals[1] = 0;
  GroupMemoryBarrierWithGroupSync();
  countThrough(totals[1]);
  GroupMemoryBarrierWithGroupSync();
  Out[0] = totals[1];
}
