// One triangle that covers the screen.

#include "screen.hlsli"

ScreenPoint main(uint vertex : SV_VertexID) {
    ScreenPoint corner;
    corner.uv = float2(vertex & 1, vertex >> 1) * 2;
    corner.position = float4(corner.uv * float2(2, -2) + float2(-1, 1), 0, 1);
    return corner;
}
