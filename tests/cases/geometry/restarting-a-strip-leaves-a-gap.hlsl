// Two strips of two triangles cover the outer columns. Joined, they would cover the middle one too.
//@ stages vertex geometry pixel
//@ topology points
//@ draw 3x1 1 => float 1 7 0 1  0*4  2 7 0 1
struct Corner {
  float4 position : SV_Position;
  nointerpolation float2 tag : TAG;
};

float vertex(uint id : SV_VertexID) : SEED { return 7 + id; }

void column(inout TriangleStream<Corner> strip, Corner corner, float left) {
  // Only the position changes: each `Append` writes the whole vertex again.
  for (uint i = 0; i < 4; i++) {
    corner.position = float4(left + (i & 1) * 0.6, (i >> 1) * 2.5 - 1, 0, 1);
    strip.Append(corner);
  }
  strip.RestartStrip();
}

[maxvertexcount(8)]
void geometry(point float seed[1] : SEED, inout TriangleStream<Corner> strip) {
  Corner corner = { 0, 0, 0, 1, 1, seed[0] };
  column(strip, corner, -1);
  corner.tag.x++;
  column(strip, corner, 0.4);
}

float4 pixel(Corner corner) : SV_Target { return float4(corner.tag, 0, 1); }
