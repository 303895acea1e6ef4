// The hull shader moves the vertex shader's clip distance from the second place to the first. The left pixel is clipped.
//@ stages vertex hull domain pixel
//@ topology patches 3
//@ draw 2x1 3 => float ~0.001 0*4  0.5 3 7 1
struct Control {
  float4 position : SV_Position;
  float2 clip : SV_ClipDistance;
  float cull : SV_CullDistance;
};
struct Factors {
  float edges[3] : SV_TessFactor;
  float inside : SV_InsideTessFactor;
};

Control vertex(uint id : SV_VertexID) {
  float2 at = float2(id & 1, id >> 1) * 4 - 1;
  Control c = { at, 0, 1, 3, at.x, 7 };
  return c;
}

Factors factors() { return (Factors)1; }

[domain("tri")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("factors")]
Control hull(InputPatch<Control, 3> points, uint i : SV_OutputControlPointID) {
  Control c = points[i];
  c.clip = c.clip.yx;
  return c;
}

[domain("tri")]
Control domain(Factors f, float3 uvw : SV_DomainLocation, OutputPatch<Control, 3> points) {
  return points[uint(uvw.y + 2 * uvw.z + 0.5)];
}

float4 pixel(Control c) : SV_Target { return float4(c.clip, c.cull, 1); }
