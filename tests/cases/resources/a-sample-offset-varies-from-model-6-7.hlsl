// Vulkan takes only constant offsets here.
//@ only dxil
//@ model 6.7
//@ t0 texture float 4x1 = float 10 11 12 13
//@ s0 point
//@ b0 = int 1 -2 0
//@ u0 => float 13 10 12
Texture2D<float> Picture : register(t0);
SamplerState Point : register(s0);
cbuffer Settings : register(b0) { int3 offsets; };
RWStructuredBuffer<float> Out : register(u0);

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) { Out[i] = Picture.SampleLevel(Point, float2(0.625, 0.5), 0, int2(offsets[i], 0)); }
