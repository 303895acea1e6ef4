// The geometry shader swaps the sign of the last clip distance, so the left pixel is the one that stays.
//@ stages vertex geometry pixel
//@ draw 2x1 3 => float ~0.001 2 3 0.5 4  0*4
struct Vertex {
  float4 position : SV_Position;
  float side : SV_ClipDistance1;
  float2 first : SV_ClipDistance0;
  float cull : SV_CullDistance;
};

Vertex vertex(uint id : SV_VertexID) {
  float2 at = float2(id & 1, id >> 1) * 4 - 1;
  Vertex v = { at, 0, 1, at.x, 3, 2, -4 };
  return v;
}

[maxvertexcount(3)]
void geometry(triangle Vertex corners[3], inout TriangleStream<Vertex> strip) {
  for (uint i = 0; i < 3; i++) {
    Vertex v = { corners[i].position, -corners[i].side, corners[i].first.yx, -corners[i].cull };
    strip.Append(v);
  }
}

float4 pixel(Vertex v) : SV_Target { return float4(v.first, v.side, v.cull); }
