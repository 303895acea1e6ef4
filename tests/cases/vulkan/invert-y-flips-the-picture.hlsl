// The top row would have y = 0.5 without the flag.
//@ only spirv
//@ flags -fvk-invert-y
//@ draw 1x2 3 => float ~0.0001 -0.5*4 0.5*4
float4 vertex(uint id : SV_VertexID, out float y : Y) : SV_Position {
  float2 at = float2(id & 1, id >> 1) * 4 - 1;
  y = at.y;
  return float4(at, 0, 1);
}

float4 pixel(float y : Y) : SV_Target { return y; }
