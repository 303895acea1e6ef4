// A swizzle of a swizzle, of a matrix, or under a run-time index is still a place.
//@ t0 = int 1
//@ u0 => int 0 9 8 7 1 20 30 4 5 5
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  int4 v = 0;
  v.wzy.xz = int2(7, 9);
  v.xz[In[0]] = 8;
  for (int i = 0; i < 4; i++) Out[i] = v[i];
  int2x2 m = int2x2(1, 2, 3, 4);
  m._m01_m10 *= int2(10, 1);
  m._12_21[In[0]] *= 10;
  for (int k = 0; k < 4; k++) Out[4 + k] = m[k / 2][k % 2];
  int3x1 column = int3x1(4, 5, 6);
  Out[8] = column[In[0]][0];
  Out[9] = column._m10.xx.y;
}
