// What goes to the second stream neither reaches the picture nor disturbs the first.
//@ stages vertex geometry pixel
//@ topology points
//@ draw 3x1 1 => float 1*4 0*4 3*4
struct Dot {
  float4 position : SV_Position;
  float4 color : COLOR;
};
struct Aside { float4 note : NOTE; };

float vertex(uint id : SV_VertexID) : SEED { return id + 1; }

[maxvertexcount(3)]
void geometry(point float seed[1] : SEED, inout PointStream<Dot> dots, inout PointStream<Aside> asides) {
  Dot dot = { -0.66, 0, 0, 1, seed[0].xxxx };
  dots.Append(dot);
  asides.Append((Aside)float4(0, 0, 0, 1));
  asides.RestartStrip();
  dot.position.x = 0.66;
  dot.color *= 3;
  dots.Append(dot);
}

float4 pixel(Dot dot) : SV_Target { return dot.color; }
