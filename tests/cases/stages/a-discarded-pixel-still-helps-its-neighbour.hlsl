// The left pixels are discarded, but go on as helpers through the loop, so the derivative on the right holds.
// What they would store is not stored.
//@ u1 = 0*4 => 0 1 0 1
//@ draw 2x2 3 => float 0*4 2 0 0 1  0*4 2 0 0 1
RWStructuredBuffer<uint> Seen : register(u1);

float4 vertex(uint id : SV_VertexID) : SV_Position { return float4(float2(id & 1, id >> 1) * 4 - 1, 0, 1); }

float4 pixel(float4 at : SV_Position) : SV_Target {
  if (at.x < 1) discard;
  Seen[(uint)at.y * 2 + (uint)at.x] = 1;
  float sums[2] = { 0, 0 };
  [loop] for (int i = 0; i < at.x * 2; i++) sums[i & 1] += 1;
  return float4(ddx_fine(sums[0] + sums[1]), 0, 0, 1);
}
