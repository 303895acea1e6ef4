// The order of the members does not matter.
//@ draw 2x1 3 => float 1*8 | 2*8 | 3*8
//@ stencil => byte 40 41
struct Outputs {
  float4 last : SV_Target2;
  uint reference : SV_StencilRef;
  float4 first[2] : SV_Target;
};

float4 vertex(uint id : SV_VertexID) : SV_Position { return float4(float2(id & 1, id >> 1) * 4 - 1, 0, 1); }

Outputs pixel(float4 position : SV_Position) {
  Outputs outputs = { 3.0.xxxx, 40 + uint(position.x), 1.0.xxxx, 2.0.xxxx };
  return outputs;
}
