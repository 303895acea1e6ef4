// Thread j writes component j of each position and colour, and row j of a matrix. The payload is one element of an array.
// DXIL cannot choose the component of an output at run time.
//@ only spirv
//@ model 6.5
//@ vulkan 1.3
//@ stages amplification mesh pixel
//@ flags -Zpc
//@ flags -Zpr
//@ draw 1x1 => float 73 84 95 106
struct Payload { float4 values; };
groupshared Payload payloads[2];

[numthreads(8, 1, 1)]
void amplification(uint i : SV_GroupIndex, uint group : SV_GroupID) {
  payloads[i / 4].values[i % 4] = i;
  DispatchMesh(1, 1, 1, payloads[1 - group]);
}

struct Vertex {
  float4 position : SV_Position;
  nointerpolation float4 color : COLOR;
  nointerpolation float4x4 basis : BASIS;
};

[outputtopology("triangle")]
[numthreads(4, 1, 1)]
void mesh(uint j : SV_GroupIndex, in payload Payload p, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
  SetMeshOutputCounts(3, 1);
  for (uint i = 0; i < 3; i++) {
    corners[i].position[j] = float4(float2(i & 1, i >> 1) * 4 - 1, 0, 1)[j];
    corners[i].color[j] = p.values[j] - 1;
    corners[i].basis[j] = float4(0, 70 + 10 * j, 0, 0);
  }
  triangles[0] = uint3(0, 1, 2);
}

float4 pixel(Vertex v) : SV_Target { return v.color + v.basis._12_22_32_42; }
