// Edge i is the one where coordinate i is 0, and is cut in i + 2. Bit n is set for a point n twelfths along it.
// A triangle has one inside factor, which is not an array.
//@ stages vertex hull domain pixel
//@ topology patches 3
//@ draw 1x1 3
//@ u0 = 0*5 => 0x1041 0x1111 0x1249 5 9
RWStructuredBuffer<uint> Seen : register(u0);
struct Control { float4 position : SV_Position; };

Control vertex(uint id : SV_VertexID) { return (Control)float4(id + 2, 0, 0, 1); }

void factors(InputPatch<Control, 3> points, out float edges[3] : SV_TessFactor, out float inside : SV_InsideTessFactor,
             out uint extra : EXTRA) {
  for (uint i = 0; i < 3; i++) edges[i] = points[i].position.x;
  inside = 5;
  extra = 9;
}

[domain("tri")]
[partitioning("integer")]
[outputtopology("triangle_ccw")]
[outputcontrolpoints(3)]
[patchconstantfunc("factors")]
Control hull(InputPatch<Control, 3> points, uint i : SV_OutputControlPointID) { return points[i]; }

[domain("tri")]
float4 domain(float edges[3] : SV_TessFactor, float inside : SV_InsideTessFactor, uint extra : EXTRA,
              float3 uvw : SV_DomainLocation, OutputPatch<Control, 3> points) : SV_Position {
  uint3 at = round(uvw * 12);
  for (uint i = 0; i < 3; i++) {
    if (at[i] == 0) InterlockedOr(Seen[i], 1u << at[(i + 1) % 3]);
  }
  Seen[3] = inside;
  Seen[4] = extra;
  return points[0].position;
}

float4 pixel() : SV_Target { return 1; }
