// packoffset alone places each member: declaration order is irrelevant, a float3 may
// start at .y, and a scalar may sit in the unused tail of an array.
//@ b0 = float 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 116 117 118 119 120 121 122 123
//@ u1 => float 100 101 102 103 104 108 114 115 116 117 120 121 109 109 109 109
cbuffer CB : register(b0) {
  float2 uv : packoffset(c3.z);
  row_major float2x2 m : packoffset(c4);
  float3 dir : packoffset(c0.y);
  float tucked : packoffset(c2.y);
  float steps[2] : packoffset(c1);
  float first : packoffset(c0);
};
RWStructuredBuffer<float4> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = float4(first, dir);
  Out[1] = float4(steps[0], steps[1], uv);
  Out[2] = float4(m[0], m[1]);
  Out[3] = tucked;
}
