// Edges are clamped to 1 to 63. An inside factor below 3 falls back to the unscaled mean of its edges, and then to
// the other axis, each up to 3.
//@ t0 = float 0.5 4 10 100
//@ u1 => float 1 4 10 63  3 10  2.5 3  1 1
//@ stages vertex hull domain pixel
//@ topology patches 1
//@ draw 1x1 1 => float 0*4
StructuredBuffer<float4> In : register(t0);
RWStructuredBuffer<float> Out : register(u1);
struct Control { float4 position : SV_Position; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };

Factors factors() {
  float4 edges;
  float2 inside, unrounded;
  Process2DQuadTessFactorsMin(In[0], float2(0.5, 7), edges, inside, unrounded);
  for (uint i = 0; i < 4; i++) Out[i] = edges[i];
  Out[4] = inside.x;
  Out[5] = unrounded.y;
  ProcessQuadTessFactorsAvg(In[0].xyxy, 0.5, edges, inside, unrounded);
  Out[6] = inside.y;
  ProcessTriTessFactorsMax(In[0].xyz, 0.25, edges.xyz, inside.x, unrounded.x);
  Out[7] = inside.x;
  ProcessIsolineTessFactors(In[0].x, In[0].x, inside.x, inside.y);
  Out[8] = inside.x;
  Out[9] = inside.y;
  return (Factors)0;
}

Control vertex() { return (Control)0; }

[domain("tri")]
[partitioning("fractional_odd")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(1)]
[patchconstantfunc("factors")]
Control hull(InputPatch<Control, 1> points) { return points[0]; }

[domain("tri")]
Control domain(Factors f, OutputPatch<Control, 1> points) { return points[0]; }

float4 pixel() : SV_Target { return 1; }
