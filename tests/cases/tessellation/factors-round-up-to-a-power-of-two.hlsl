// The mean of 1, 4 and 10 is 5, and half of that rounds up to 4.
//@ only dxil
//@ t0 = float 0.5 4 10 0
//@ u1 => float 1 4 16 4 ~0.001 2.5
//@ stages vertex hull domain pixel
//@ topology patches 1
//@ draw 1x1 1 => float 0*4
StructuredBuffer<float4> In : register(t0);
RWStructuredBuffer<float> Out : register(u1);
struct Control { float4 position : SV_Position; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };

Factors factors() {
  float3 edges;
  float inside, unrounded;
  ProcessTriTessFactorsAvg(In[0].xyz, 0.5, edges, inside, unrounded);
  for (uint i = 0; i < 3; i++) Out[i] = edges[i];
  Out[3] = inside;
  Out[4] = unrounded;
  return (Factors)0;
}

Control vertex() { return (Control)0; }

[domain("tri")]
[partitioning("pow2")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(1)]
[patchconstantfunc("factors")]
Control hull(InputPatch<Control, 1> points) { return points[0]; }

[domain("tri")]
Control domain(Factors f, OutputPatch<Control, 1> points) { return points[0]; }

float4 pixel() : SV_Target { return 1; }
