// The luminance of each texel.

#include "colour.hlsli"

Texture2D<float3> scene : register(t0);
RWTexture2D<float> result : register(u1);

[numthreads(8, 8, 1)]
void main(uint2 texel : SV_DispatchThreadID) {
    result[texel] = luminance(scene[texel]);
}
