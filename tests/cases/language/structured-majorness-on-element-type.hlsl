// A majorness keyword on a structured buffer's element type sets that buffer's word order.
// A copy between buffers keeps element [r][c], not the order of the words.
//@ t0 = float 100 101 102 103 104 105 106 107 108 109 110 111
//@ t1 = float 100 101 102 103 104 105 106 107 108 109 110 111
//@ u2 => float 106 107 108 109 110 111 106 108 110 107 109 111
//@ u3 => float 106 108 110 107 109 111
StructuredBuffer<row_major float2x3> ByRow : register(t0);
StructuredBuffer<column_major float2x3> ByCol : register(t1);
RWStructuredBuffer<float3> Out : register(u2);
RWStructuredBuffer<row_major float2x3> Copy : register(u3);

[numthreads(1, 1, 1)]
void main() {
  float2x3 a = ByRow[1];
  float2x3 b = ByCol[1];
  Out[0] = a[0];
  Out[1] = a[1];
  Out[2] = b[0];
  Out[3] = b[1];
  Copy[0] = b;
}
