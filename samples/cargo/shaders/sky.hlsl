#include <palette.hlsli>

float4 main(float2 uv : TEXCOORD) : SV_Target {
    return float4(lerp(ZENITH, HORIZON, uv.y), 1);
}
