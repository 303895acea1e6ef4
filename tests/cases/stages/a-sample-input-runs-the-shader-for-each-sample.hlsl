// The standard four samples lie at x = 3/8, 7/8, 1/8 and 5/8. The mean of their squares is 21/64; the centre's is 16/64.
//@ samples 4
//@ draw 1x1 3 => float ~0.001 0.328125 0.25 0.328125 1
struct Varyings {
  float4 position : SV_Position;
  sample float x : X;
  float centre : CENTRE;
  noperspective sample float screen : SCREEN;
};

Varyings vertex(uint id : SV_VertexID) {
  float2 at = float2(id & 1, id >> 1) * 2;
  Varyings v = { at * 2 - 1, 0, 1, at.xxx };
  return v;
}

float4 pixel(Varyings v) : SV_Target {
  float centre = EvaluateAttributeSnapped(v.centre, 0);
  return float4(v.x * v.x, centre * centre, v.screen * v.screen, 1);
}
