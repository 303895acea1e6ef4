// Majorness is about storage only: parameters, return values, transpose and mul
// give the same results whatever the pragma or the keywords say.
//@ t0 = float 1 2 3 4 5 6
//@ u1 => float 111 444 222 555 333 666 9 66 24 189
#pragma pack_matrix(row_major)
StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float2> Out : register(u1);

float3x2 flip(float2x3 m) { return transpose(m); }
column_major float3x2 flipToCol(row_major float2x3 m) { return transpose(m); }
void flipOut(column_major float2x3 m, out row_major float3x2 t) { t = transpose(m); }

[numthreads(1, 1, 1)]
void main() {
  float2x3 m = {In[0], In[1], In[2], In[3], In[4], In[5]};
  column_major float3x2 viaOut;
  flipOut(m, viaOut);
  float3x2 sum = flip(m) + 10 * flipToCol(m) + 100 * viaOut;
  Out[0] = sum[0];
  Out[1] = sum[1];
  Out[2] = sum[2];
  float2x2 p = mul((float2x2)m, (float2x2)flipToCol(m * m));
  Out[3] = p[0];
  Out[4] = p[1];
}
