// Run-time row and column indices reach every element of a non-square cbuffer matrix,
// whether it is wide or tall, row-major or column-major.
//@ b0 = float 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 116 117 118 119 120 121 122 123 124 125
//@    126 127 128 129 130 131 132 133 134 135 136 137 138 139 140 141 142 143 144 145 146 147
//@ t1 = uint 7 0 5 2 3 4 1 6
//@ u2 => float 107 115 129 145 100 108 116 132 105 113 121 137 102 110 124 140 103 111 128 144 104 112 117 133 101 109
//@    120 136 106 114 125 141
cbuffer CB : register(b0) {
  row_major float2x4 wideRow;    // c0-c1
  column_major float4x2 tallCol; // c2-c3
  row_major float4x2 tallRow;    // c4-c7
  column_major float2x4 wideCol; // c8-c11
};
StructuredBuffer<uint> Order : register(t1);
RWStructuredBuffer<float4> Out : register(u2);

[numthreads(8, 1, 1)]
void main(uint t : SV_GroupIndex) {
  uint two = Order[t] / 4, four = Order[t] % 4;
  Out[t] = float4(wideRow[two][four], tallCol[four][two], tallRow[four][two], wideCol[two][four]);
}
