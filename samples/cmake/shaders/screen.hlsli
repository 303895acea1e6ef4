#pragma once

struct ScreenPoint {
    float4 position : SV_Position;
    float2 uv : TEXCOORD;
};
