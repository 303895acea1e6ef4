// Direct3D runs the patch function as a shader of its own, so it does not see what the hull shader did to a static.
//@ only dxil
//@ stages vertex hull domain pixel
//@ topology patches 1
//@ b0 = float 5
//@ draw 1x1 1 => float 6 15 0 0
cbuffer Settings : register(b0) { float start; };
static float total = start;
struct Control { float total : TOTAL; };
struct Factors {
  float edges[3] : SV_TessFactor;
  float inside : SV_InsideTessFactor;
  float total : PATCH_TOTAL;
};

Control vertex() { return (Control)1; }

Factors factors() {
  total += 10;
  Factors f = { 1, 1, 1, 1, total };
  return f;
}

[domain("tri")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(1)]
[patchconstantfunc("factors")]
Control hull(InputPatch<Control, 1> points, uint i : SV_OutputControlPointID) {
  total += points[0].total;
  return (Control)total;
}

[domain("tri")]
float4 domain(Factors f, float3 uvw : SV_DomainLocation, OutputPatch<Control, 1> points,
              nointerpolation out float2 totals : TOTALS) : SV_Position {
  totals = float2(points[0].total, f.total);
  return float4(uvw.xy * 5 - 1, 0, 1);
}

float4 pixel(float4 position : SV_Position, nointerpolation float2 totals : TOTALS) : SV_Target { return float4(totals, 0, 0); }
