// Element [i][j] of a two-by-three array is descriptor 3 i + j, also when the lanes differ in it.
//@ t0 = uint 10 | 11 | 12 | 13 | 14 | 15
//@ u0 => uint 10 11 12 13 14 15 14
StructuredBuffer<uint> In[2][3] : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(6, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Out[i] = In[NonUniformResourceIndex(i / 3)][NonUniformResourceIndex(i % 3)][0];
  Out[6] = In[1][1][0];
}
