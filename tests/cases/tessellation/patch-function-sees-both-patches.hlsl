// Two patches of two points grow to four. The patch function reads every point that the hull shader's threads wrote.
// Vertex i holds i + 1. Output point j of patch p holds 10 * input[j % 2] + j.
//@ stages vertex hull domain pixel
//@ topology patches 2
//@ flags -Zpc
//@ flags -Zpr
//@ draw 2x1 4 => float 66 3 23 6  146 7 32 16
struct Input { float value : VALUE; };
struct Control {
  float value : VALUE;
  uint index : INDEX;
};
struct Constants {
  float outputs : OUTPUTS;
  float edges[4] : SV_TessFactor;
  float2x3 basis : BASIS;
  float inside[2] : SV_InsideTessFactor;
  int inputs : INPUTS;
};
struct Pixel {
  float4 position : SV_Position;
  nointerpolation float4 color : COLOR;
};

Input vertex(uint id : SV_VertexID) { return (Input)(id + 1); }

Constants constants(InputPatch<Input, 2> inputs, uint patch : SV_PrimitiveID, const OutputPatch<Control, 4> outputs) {
  Constants c = { 0, 1, 1, 1, 1, float2x3(1, 2, 3, 6, 5, 4) + 10.0 * patch, 1, 1, inputs[0].value + inputs[1].value };
  for (uint i = 0; i < outputs.Length; i++) c.outputs += outputs[i].value;
  return c;
}

[domain("quad")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(4)]
[patchconstantfunc("constants")]
Control hull(InputPatch<Input, 2> inputs, uint i : SV_OutputControlPointID) {
  Control control = { 10 * inputs[i % 2].value + i, 3 - i };
  return control;
}

[domain("quad")]
Pixel domain(Constants c, float2 uv : SV_DomainLocation, const OutputPatch<Control, 4> points, uint patch : SV_PrimitiveID) {
  Pixel p = { uv.x + patch - 1, uv.y * 2.5 - 1, 0, 1, c.outputs, c.inputs, points[points[patch].index].value, c.basis[1][0] };
  return p;
}

float4 pixel(Pixel p) : SV_Target { return p.color; }
