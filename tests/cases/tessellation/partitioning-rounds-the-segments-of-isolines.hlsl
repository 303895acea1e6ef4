// The first factor counts lines, and the second, which is rounded up by the partitioning, counts their segments.
// Each point is drawn once, and counts itself.
//@ stages vertex hull domain pixel
//@ topology patches 1
//@ flags -DMODE="integer" -DFACTOR=2.5 -DSEGMENTS=3
//@ flags -DMODE="integer" -DFACTOR=2 -DSEGMENTS=2
//@ flags -DMODE="fractional_odd" -DFACTOR=2 -DSEGMENTS=3
//@ flags -DMODE="fractional_even" -DFACTOR=3 -DSEGMENTS=4
//@ draw 1x1 1
//@ u0 = 0 0 => 100 100
RWStructuredBuffer<uint> Counts : register(u0);
struct Control { float unused : UNUSED; };
struct Factors { float lines[2] : SV_TessFactor; };

Control vertex() { return (Control)0; }

Factors factors() {
  Factors f = { 2, FACTOR };
  return f;
}

[domain("isoline")]
[partitioning(MODE)]
[outputtopology("point")]
[outputcontrolpoints(1)]
[patchconstantfunc("factors")]
Control hull(InputPatch<Control, 1> points, uint i : SV_OutputControlPointID) { return points[0]; }

[domain("isoline")]
float4 domain(Factors f, float2 uv : SV_DomainLocation, OutputPatch<Control, 1> points, out uint row : ROW) : SV_Position {
  row = uv.y * 2;
  return float4(0, 0, 0, 1);
}

float4 pixel(float4 position : SV_Position, uint row : ROW) : SV_Target {
  // The sum is 100 when there is one more point than there are segments.
  uint before;
  InterlockedAdd(Counts[row], 1, before);
  if (before == SEGMENTS) InterlockedAdd(Counts[row], 99 - SEGMENTS);
  return 1;
}
