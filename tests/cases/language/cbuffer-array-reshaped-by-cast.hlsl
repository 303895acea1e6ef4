// Casting a cbuffer array to another shape walks its elements in order and skips
// the padding that gives each array element a register of its own.
//@ b0 = float 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 116 117 118 119 120 121 122 123
//@ t1 = uint 3 1
//@ u2 => float 106 107 102 103 108 112 116 120 105 112
cbuffer CB : register(b0) {
  float4 dense[2]; // c0-c1
  float sparse[4]; // c2.x to c5.x
};
StructuredBuffer<uint> Pick : register(t1);
RWStructuredBuffer<float2> Out : register(u2);

static const float2 pairs[4] = (float2[4])dense;

[numthreads(1, 1, 1)]
void main() {
  float4 gathered = (float4)sparse;
  float singles[8] = (float[8])dense;
  Out[0] = pairs[Pick[0]];
  Out[1] = pairs[Pick[1]];
  Out[2] = gathered.xy;
  Out[3] = gathered.zw;
  Out[4] = float2(singles[Pick[0] + 2], sparse[Pick[1]]);
}
