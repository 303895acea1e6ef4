// The triangle covers the left half of the pixel, which holds samples 0 and 2. The shader keeps one sample of four.
// Its centroid lies inside the triangle, though the centre does not.
//@ samples 4
//@ draw 1x1 3 => float 1.25 0.25 0 0.25
float4 vertex(uint id : SV_VertexID, out float x : X, centroid out float inside : INSIDE) : SV_Position {
  float2 at = float2(-0.1 - (id & 1) * 8.0, (id >> 1) * 8.0 - 2);
  x = inside = at.x;
  return float4(at, 0, 1);
}

float4 pixel(float4 position : SV_Position, float x : X, centroid float inside : INSIDE, uint covered : SV_Coverage,
             out uint kept : SV_Coverage) : SV_Target {
  kept = covered & ~1;
  return float4(covered, inside < -0.1, x < -0.1, 1);
}
