// An offset counts sixteenths of a pixel, to the right and downwards.
//@ draw 1x1 3 => float ~0.001 0.75 0.25 0.5 0
float4 vertex(uint id : SV_VertexID, out float2 uv : UV) : SV_Position {
  uv = float2(id & 1, id >> 1) * 2;
  return float4(uv * float2(2, -2) + float2(-1, 1), 0, 1);
}

float4 pixel(float4 position : SV_Position, float2 uv : UV) : SV_Target {
  return float4(EvaluateAttributeSnapped(uv, int2(4, -4)), EvaluateAttributeCentroid(uv.x),
                EvaluateAttributeSnapped(uv, int2(0, -8)).y);
}
