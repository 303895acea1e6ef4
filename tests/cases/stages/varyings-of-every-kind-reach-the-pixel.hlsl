// Matrices, arrays, integers and booleans pass between stages. A discarded pixel keeps its zeros.
//@ draw 2x2 3 => float 0.5 0.5 32 1  1.5 0.5 32 1  0.5 1.5 32 1  0*4
struct Varyings {
  float4 position : SV_Position;
  nointerpolation float2x3 basis : BASIS;
  // Whole rows: lavapipe loses an element of an array that shares its rows with another, as DXIL would pack `float[2]`.
  nointerpolation float4 list[2] : LIST;
  int count : COUNT;
  bool2 flags : FLAGS;
};

Varyings vertex(uint id : SV_VertexID) {
  Varyings v = { float2(id & 1, id >> 1) * 4 - 1, 0, 1, 1, 2, 3, 4, 5, 6, 10.0.xxxx, 20.0.xxxx, 8, false, true };
  return v;
}

float4 pixel(Varyings v) : SV_Target {
  if (v.position.x > 1 && v.position.y > 1) discard;
  return float4(v.position.xy, v.basis[1][0] + v.list[v.count - 7].z + v.count, v.flags.y && !v.flags.x);
}
