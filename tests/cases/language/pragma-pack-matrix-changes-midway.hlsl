// #pragma pack_matrix applies to the declarations after it, up to the next such pragma.
// A keyword, written directly or inside a typedef, overrides it.
//@ t0 = float 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 116 117 118 119 120 121 122 123
//@ u1 => float 100 101 102 103 104 105 106 108 110 107 109 111 112 114 116 113 115 117 118 119 120 121 122 123
typedef column_major float2x3 AlwaysCol;
#pragma pack_matrix(row_major)
struct Early {
  float2x3 a;
  AlwaysCol b;
};
#pragma pack_matrix(column_major)
struct Late {
  Early early;
  float2x3 c;
  row_major float2x3 d;
};
StructuredBuffer<Late> In : register(t0);
RWStructuredBuffer<float3> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Late v = In[0];
  for (int r = 0; r < 2; ++r) {
    Out[0 + r] = v.early.a[r];
    Out[2 + r] = v.early.b[r];
    Out[4 + r] = v.c[r];
    Out[6 + r] = v.d[r];
  }
}
