// Three instances run on each of two primitives of six vertices. Instance i reads vertices 2i and 2i + 1.
//@ stages vertex geometry pixel
//@ topology adjacent-triangles
//@ flags -Zpc
//@ flags -Zpr
//@ draw 3x2 12 => float 0 11 0 105  2 13 1 305  4 15 2 505   6 17 10 705  8 19 11 905  10 21 12 1105
struct Inner {
  float2x3 basis : BASIS;
  float4 pair[2] : PAIR;
};
struct Vertex {
  uint id : ID;
  Inner inner;
};
struct Dot {
  float4 position : SV_Position;
  nointerpolation float4 color : COLOR;
};

Vertex vertex(uint id : SV_VertexID) {
  Vertex v = { id, float2x3(0, 1, 2, 3, 5, 4) + 100.0 * id, (float4)id, (float4)(id + 10) };
  return v;
}

[instance(3)]
[maxvertexcount(1)]
void geometry(triangleadj Vertex v[6], uint primitive : SV_PrimitiveID, uint i : SV_GSInstanceID, inout PointStream<Dot> dots) {
  Dot dot;
  dot.position = float4((i + 0.5) / 1.5 - 1, 0.5 - primitive, 0, 1);
  Vertex odd = v[2 * i + 1];
  dot.color = float4(v[2 * i].id, odd.inner.pair[odd.id & 1].w, primitive * 10 + i, v[2 * i + 1].inner.basis[1][1]);
  dots.Append(dot);
}

float4 pixel(Dot dot) : SV_Target { return dot.color; }
