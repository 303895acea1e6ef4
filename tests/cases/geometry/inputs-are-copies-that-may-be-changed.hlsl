// The shader writes its own input, and appends it with a conversion from a derived struct.
//@ stages vertex geometry pixel
//@ topology lines
//@ draw 2x1 2 => float 1 0 5 0  11 1 5 0
struct Dot {
  float4 position : SV_Position;
  nointerpolation float4 color : COLOR;
};
struct Vertex : Dot { uint other : OTHER; };

Vertex vertex(uint id : SV_VertexID) {
  Vertex v = { id - 0.5, 0, 0, 1, 1, id, 0, 0, 1 - id };
  return v;
}

[maxvertexcount(2)]
void geometry(line Vertex ends[2], inout PointStream<Dot> dots) {
  ends[ends[0].other].color.x += 10;
  for (uint i = 0; i < 2; i++) {
    ends[i].color[ends[0].other + 1] = 5;
    dots.Append(ends[i]);
  }
}

float4 pixel(Dot dot) : SV_Target { return dot.color; }
