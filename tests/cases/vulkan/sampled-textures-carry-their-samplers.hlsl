// The first texture is filtered and has a second level, the second is not filtered, and the third compares.
//@ only spirv
//@ t0 texture float 2x2x2 linear = float 1 2 3 4  9
//@ t1 texture float 2x2 point = float 1 2 3 4
//@ t2 texture depth 2x1 point less = float 0.25 0.75
//@ u0 => float 2.5 9 2 4   3 4 2 1   2 2 2 3   0 1 3 9
vk::SampledTexture2D<float> Smooth : register(t0);
vk::SampledTexture2D<float> Sharp : register(t1);
vk::SampledTexture2D<float> Shadow : register(t2);
RWStructuredBuffer<float4> Out : register(u0);

float at(vk::SampledTexture2D<float> picture, float2 uv, float level) { return picture.SampleLevel(uv, level); }

[numthreads(1, 1, 1)]
void main() {
  Out[0] = float4(at(Smooth, 0.5, 0), at(Smooth, 0.5, 1), at(Sharp, float2(0.6, 0.4), 0), Sharp.SampleLevel(0.25, 0, int2(1, 1)));
  Out[1] = Sharp.Gather(0.5);
  uint width, height, levels;
  Smooth.GetDimensions(0, width, height, levels);
  Out[2] = float4(width, height, levels, Sharp[uint2(0, 1)]);
  Out[3] = float4(Shadow.SampleCmpLevelZero(0.25, 0.5), Shadow.SampleCmpLevelZero(0.75, 0.5), Smooth.Load(int3(0, 1, 0)),
                  Smooth.SampleGrad(0.5, float2(1, 0), float2(0, 1)));
}
