// `#pragma pack_matrix` orders the elements of a structured buffer, unless they have a keyword.
//@ t0 = float 1 2 3 4
//@ t1 = float 1 2 3 4
//@ u0 => float 2 3
#pragma pack_matrix(row_major)
StructuredBuffer<float2x2> ByRows : register(t0);
StructuredBuffer<column_major float2x2> ByColumns : register(t1);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = ByRows[0]._m01;
    Out[1] = ByColumns[0]._m01;
}
