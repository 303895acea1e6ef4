// Sampling, gathering, comparing and loading read the texels that Direct3D names.
//@ t0 texture float 2x2x2 = float 1 2 3 4 9
//@ t1 texture depth 2x2 = float 0.1 0.3 0.5 0.7
//@ s0 point
//@ s1 linear
//@ s2 point less
//@ u0 => float 2.5 9 2 9  3 4 2 1  1 1 0 0  0 1 4 9  1 1 2 0
Texture2D<float> Colour : register(t0);
Texture2D<float> Depth : register(t1);
SamplerState Nearest : register(s0);
SamplerState Smooth : register(s1);
SamplerComparisonState Less : register(s2);
RWStructuredBuffer<float4> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = float4(Colour.SampleLevel(Smooth, 0.5, 0), Colour.SampleLevel(Nearest, 0.5, 1),
                  Colour.SampleLevel(Nearest, 0.25, 0, int2(1, 0)), Colour.SampleGrad(Nearest, 0.25, float2(1, 0), float2(0, 1)));
  Out[1] = Colour.Gather(Smooth, 0.5);
  Out[2] = Depth.GatherCmp(Less, 0.5, 0.4);
  Out[3] = float4(Depth.SampleCmpLevelZero(Less, 0.25, 0.4), Depth.SampleCmpLevelZero(Less, 0.75, 0.4),
                  Colour.Load(0, int2(1, 1)), Colour.mips[1][uint2(0, 0)]);
  uint width, height, levels;
  Colour.GetDimensions(1, width, height, levels);
  Out[4] = float4(width, height, levels, 0);
}
