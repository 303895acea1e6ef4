// A cbuffer matrix ends with its last element, so a member that fits
// shares the matrix's last 16-byte register.
//@ b0 = float 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 116 117 118 119 120 121 122 123 124 125
//@    126 127 128 129 130 131 132 133 134 135 136 137 138 139
//@ u1 => float 102 106 116 117 129 133 107 134 118 119 136 137
cbuffer CB : register(b0) {
  float3x2 a;           // c0.xyz, c1.xyz
  float afterA;         // c1.w
  row_major float3x2 b; // c2.xy, c3.xy, c4.xy
  float2 afterB;        // c4.zw
  float2x2 d[2];        // c5.xy to c8.xy
  float afterD;         // c8.z
  float2 noRoom;        // c9.xy
};
RWStructuredBuffer<float2> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = a[2];
  Out[1] = b[2];
  Out[2] = d[1][1];
  Out[3] = float2(afterA, afterD);
  Out[4] = afterB;
  Out[5] = noRoom;
}
