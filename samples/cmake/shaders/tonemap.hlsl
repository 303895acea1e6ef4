// Reinhard's operator.

#include "colour.hlsli"
#include "screen.hlsli"

Texture2D<float3> scene : register(t0);
SamplerState nearest : register(s1);

float4 main(ScreenPoint pixel) : SV_Target {
    float3 colour = scene.Sample(nearest, pixel.uv) * EXPOSURE;
    return float4(colour / (1 + luminance(colour)), 1);
}
