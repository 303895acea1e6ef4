// Bit n is set for a point n twelfths along. The edges are u = 0, v = 0, u = 1 and v = 1, and then the inside in u and v.
//@ stages vertex hull domain pixel
//@ topology patches 1
//@ draw 1x1 1
//@ u0 = 0*12 => 0x1001 0x1041 0x1111 0x1249 0x40 0x110  1 2 3 4 2 3
RWStructuredBuffer<uint> Seen : register(u0);
struct Control { float one : ONE; };
struct Factors {
  float edges[4] : SV_TessFactor;
  float inside[2] : SV_InsideTessFactor;
};

Control vertex(uint id : SV_VertexID) { return (Control)(id + 1); }

Factors factors(InputPatch<Control, 1> points) {
  Factors f = { 0, 0, 0, 0, 2, 3 };
  for (uint i = 0; i < 4; i++) f.edges[i] = points[0].one + i;
  return f;
}

[domain("quad")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(1)]
[patchconstantfunc("factors")]
[maxtessfactor(16)]
Control hull(InputPatch<Control, 1> points, uint i : SV_OutputControlPointID) { return points[0]; }

[domain("quad")]
float4 domain(Factors f, float2 uv : SV_DomainLocation, OutputPatch<Control, 1> points) : SV_Position {
  uint2 at = round(uv * 12), bit = 1u << at;
  if (at.x == 0) InterlockedOr(Seen[0], bit.y);
  if (at.y == 0) InterlockedOr(Seen[1], bit.x);
  if (at.x == 12) InterlockedOr(Seen[2], bit.y);
  if (at.y == 12) InterlockedOr(Seen[3], bit.x);
  if (all(at % 12 != 0)) {
    InterlockedOr(Seen[4], bit.x);
    InterlockedOr(Seen[5], bit.y);
  }
  for (uint i = 0; i < 4; i++) Seen[6 + i] = f.edges[i];
  Seen[10] = f.inside[0];
  Seen[11] = f.inside[1];
  return float4(uv, 0, 1);
}

float4 pixel() : SV_Target { return 1; }
