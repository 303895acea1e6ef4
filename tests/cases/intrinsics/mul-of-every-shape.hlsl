// Integer and one-row matrices multiply as float ones do, and operands are cut to their common inner size.
//@ flags -Wno-conversion
//@ t0 = int 1 2 3 4 5 6
//@ u0 => float 14 32 9 12 15 14 77 14 6 12 5 14
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  int2x3 m = {In[0], In[1], In[2], In[3], In[4], In[5]};
  int2 right = mul(m, m[0]);
  float3 left = mul((float2)m[0].xy, (float2x3)m);
  int2x2 square = mul(m, transpose(m));
  float1x3 row = m[0];
  float3x3 outer = mul(transpose(row), 2 * row);
  int2 cut = mul(m, m[0].xy);
  float results[] = {right, left, square._11_22, mul(row, transpose(row)), outer._13_32, cut};
  for (int i = 0; i < 12; i++) Out[i] = results[i];
}
