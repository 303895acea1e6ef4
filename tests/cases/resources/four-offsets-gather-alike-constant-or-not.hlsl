// Component n is that of a gather at offset n. Without offsets, the components are texels 4, 5, 1 and 0.
//@ t0 texture float 4x4 = float 0 1 2 3  4 5 6 7  8 9 10 11  12 13 14 15
//@ s0 point
//@ b0 = 1
//@ u0 => float 5 9 11 2  5 9 11 2
Texture2D<float> Picture : register(t0);
SamplerState Point : register(s0);
cbuffer Settings : register(b0) { int one; };
RWStructuredBuffer<float4> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = Picture.GatherRed(Point, 0.25, int2(1, 0), int2(0, 1), int2(2, 2), int2(2, 0));
  Out[1] = Picture.GatherRed(Point, 0.25, int2(one, 0), int2(0, one), 2 * one, int2(2 * one, 0));
}
