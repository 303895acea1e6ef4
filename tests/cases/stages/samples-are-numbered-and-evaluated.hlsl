// Sample 1 lies at x = 7/8, and the mean of the sample numbers is 1.5.
//@ samples 4
//@ draw 1x1 3 => float ~0.001 1.5 0.875 0.5 1
float4 vertex(uint id : SV_VertexID, out float x : X) : SV_Position {
  x = (id & 1) * 2;
  return float4(float2(id & 1, id >> 1) * 4 - 1, 0, 1);
}

float4 pixel(float4 position : SV_Position, float x : X, uint index : SV_SampleIndex) : SV_Target {
  return float4(index, EvaluateAttributeAtSample(x, 1), EvaluateAttributeAtSample(x, index), 1);
}
