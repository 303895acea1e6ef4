// Integer matrices in a structured buffer are column-major by default, like float ones,
// and support mul, transpose and elementwise arithmetic.
//@ t0 = int 0 0 0 0 0 0 1 -2 3 40 50 -60
//@ t1 = int 7 2
//@ u2 => int -1 38 -4 48 1 -62
//@ u3 => int 87 86 -99 3 -60 40
StructuredBuffer<int3x2> Src : register(t0);
StructuredBuffer<int2> Weights : register(t1);
RWStructuredBuffer<int2x3> Dst : register(u2);
RWStructuredBuffer<int3> Out : register(u3);

[numthreads(1, 1, 1)]
void main() {
  int3x2 m = Src[1];
  Dst[0] = transpose(m) - Weights[0].y;
  Out[0] = mul(m, Weights[0]);
  Out[1] = int3(Src[1][2], Src[1]._m01);
}
