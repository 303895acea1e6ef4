// Each of three stages adds its own digit to the matrix and the array. The hull shader has early returns.
//@ stages vertex hull domain geometry pixel
//@ topology patches 3
//@ flags -Zpc
//@ flags -Zpr
//@ flags -Od
//@ draw 1x1 3 => float 3213 3214 3219 1
struct Control {
  float4 position : SV_Position;
  nointerpolation float3x2 basis : BASIS;
  nointerpolation float4 list[2] : LIST;
  bool4 flags : FLAGS;
};
struct Factors {
  float edges[3] : SV_TessFactor;
  float inside : SV_InsideTessFactor;
};

Control add(Control c, float digit) {
  c.basis += digit;
  c.list[c.flags.y] += digit;
  return c;
}

Control vertex(uint id : SV_VertexID) {
  Control c = { float2(id & 1, id >> 1) * 4 - 1, 0, 1, 1, 2, 3, 4, 5, 6, 8.0.xxxx, 9.0.xxxx, false, true, false, false };
  return c;
}

Factors factors() { return (Factors)1; }

[domain("tri")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("factors")]
Control hull(InputPatch<Control, 3> points, uint i : SV_OutputControlPointID) {
  if (i == 0) return add(points[1], 10);
  for (uint other = 0; other < 3; other++) {
    if (other == (i + 1) % 3) return add(points[other], 10);
  }
  return (Control)0;
}

Control nearest(OutputPatch<Control, 3> points, float3 uvw) { return points[uint(uvw.y + 2 * uvw.z + 0.5)]; }

[domain("tri")]
Control domain(Factors f, float3 uvw : SV_DomainLocation, OutputPatch<Control, 3> points) {
  return add(nearest(points, uvw), 200);
}

[maxvertexcount(3)]
void geometry(triangle Control corners[3], inout TriangleStream<Control> strip) {
  for (uint i = 0; i < 3; i++) strip.Append(add(corners[i], 3000));
}

float4 pixel(Control c) : SV_Target { return float4(c.basis[1], c.list[1].z, c.flags.y); }
