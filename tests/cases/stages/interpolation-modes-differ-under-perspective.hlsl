// The corners have w of 1, 3 and 1, and values of 0, 8 and 0. The centre has weights of 1/2, 1/4 and 1/4 on the screen,
// so with perspective the second corner weighs (1/12) / (10/12). A flat value is the first corner's.
//@ draw 1x1 3 => float ~0.001 0.8 2 5 0.8
struct Varyings {
  float4 position : SV_Position;
  float plain : PLAIN;
  noperspective float screen : SCREEN;
  nointerpolation float flat : FLAT;
  linear centroid float inside : INSIDE;
};

Varyings vertex(uint id : SV_VertexID) {
  float value = id == 1 ? 8 : 0;
  Varyings v = { float4(float2(id & 1, id >> 1) * 4 - 1, 0, 1) * (id == 1 ? 3 : 1), value, value, 5 + id, value };
  return v;
}

float4 pixel(Varyings v) : SV_Target { return float4(v.plain, v.screen, v.flat, v.inside); }
