// The right pixel fails the test, so it does not run. The left one has stored its depth before it is discarded.
//@ draw 2x1 3 => float 0*8
//@ depth = float 1 0 => float 0.5 0
//@ u0 = 0 0 => 1 0
RWStructuredBuffer<uint> Ran : register(u0);

float4 vertex(uint id : SV_VertexID) : SV_Position { return float4(float2(id & 1, id >> 1) * 4 - 1, 0.5, 1); }

[earlydepthstencil]
float4 pixel(float4 position : SV_Position) : SV_Target {
  Ran[uint(position.x)] = 1;
  clip(position.x - 1);
  return 1;
}
