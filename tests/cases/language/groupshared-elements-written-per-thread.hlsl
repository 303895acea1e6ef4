// Threads may each write a different element of one groupshared matrix, or a different
// component of one vector; a store must not rewrite its neighbours.
//@ t0 = float 3 1 4 15 9 2
//@ u1 => float 33 165 11 99 44 22
//@ u2 => float 15 4 1 3
StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float2> Out : register(u1);
RWStructuredBuffer<float4> Lanes : register(u2);

groupshared row_major float2x3 byRow;
groupshared column_major float2x3 byCol[2];
groupshared float4 lanes;

[numthreads(6, 1, 1)]
void main(uint t : SV_GroupIndex) {
  byRow[t / 3][t % 3] = In[t];
  byCol[1][t / 3][t % 3] = In[t] * 10;
  if (t < 4)
    lanes[3 - t] = In[t];
  GroupMemoryBarrierWithGroupSync();
  float2x3 sum = byRow + byCol[1];
  if (t < 3)
    Out[t] = transpose(sum)[t];
  if (t == 4)
    Lanes[0].xz = lanes.xz;
  if (t == 5)
    Lanes[0].yw = lanes.yw;
}
