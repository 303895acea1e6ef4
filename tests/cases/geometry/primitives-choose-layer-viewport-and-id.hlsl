// The first triangle goes to the right viewport of layer 0, and the second to the left one of layer 1.
//@ stages vertex geometry pixel
//@ topology lines
//@ viewports 2
//@ draw 2x1x2 2 => float 0*4  0 1 40 1   1 0 41 1  0*4
struct Corner {
  float4 position : SV_Position;
  uint layer : SV_RenderTargetArrayIndex;
  uint viewport : SV_ViewportArrayIndex;
  uint primitive : SV_PrimitiveID;
};

uint vertex(uint id : SV_VertexID) : ID { return id; }

[maxvertexcount(6)]
void geometry(line uint ids[2] : ID, inout TriangleStream<Corner> strip) {
  for (uint i = 0; i < 2; i++) {
    for (uint j = 0; j < 3; j++) {
      Corner corner = { j - 1.0, j == 1 ? 1 : -1, 0, 1, ids[i], 1 - ids[i], 40 + ids[i] };
      strip.Append(corner);
    }
    strip.RestartStrip();
  }
}

float4 pixel(Corner corner) : SV_Target { return float4(corner.layer, corner.viewport, corner.primitive, 1); }
