// The line from the second to the third vertex is not drawn, nor is anything after the `return`.
//@ stages vertex geometry pixel
//@ topology adjacent-lines
//@ draw 6x1 4 => float 1*4 0*4 1*8 0*8
struct End { float4 position : SV_Position; };

End vertex(uint id : SV_VertexID) {
  static const float columns[4] = { 0, 1, 2, 4 };
  End end = { columns[id] / 3 - 1, 0, 0, 1 };
  return end;
}

[maxvertexcount(6)]
void geometry(lineadj End ends[4], inout LineStream<End> strip) {
  for (uint i = 0; i < 4; i++) {
    strip.Append(ends[i]);
    if (i == 1) strip.RestartStrip();
    if (ends[i].position.x > 0) return;
  }
  strip.Append((End)float4(1, 0, 0, 1));
}

float4 pixel() : SV_Target { return 1; }
