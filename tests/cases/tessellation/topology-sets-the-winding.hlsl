// With u to the right and v downwards, as Direct3D draws the domain, `triangle_cw` gives front faces.
//@ stages vertex hull domain pixel
//@ topology patches 1
//@ flags -DTOPOLOGY="triangle_cw" -DFRONT=true
//@ flags -DTOPOLOGY="triangle_ccw" -DFRONT=false
//@ draw 1x1 1 => float 1*4
struct Control { float unused : UNUSED; };
struct Factors {
  float edges[4] : SV_TessFactor;
  float inside[2] : SV_InsideTessFactor;
};

Control vertex() { return (Control)0; }

Factors factors() { return (Factors)1; }

[domain("quad")]
[partitioning("integer")]
[outputtopology(TOPOLOGY)]
[outputcontrolpoints(1)]
[patchconstantfunc("factors")]
Control hull(InputPatch<Control, 1> points) { return points[0]; }

[domain("quad")]
float4 domain(Factors f, float2 uv : SV_DomainLocation, OutputPatch<Control, 1> points) : SV_Position {
  return float4(uv.x * 3 - 1, 1 - uv.y * 2, 0, 1);
}

float4 pixel(bool front : SV_IsFrontFace) : SV_Target { return front == FRONT ? 1 : 2; }
