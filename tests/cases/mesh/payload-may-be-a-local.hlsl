// The payload need not be in groupshared memory.
//@ model 6.5
//@ vulkan 1.3
//@ stages amplification mesh pixel
//@ b0 = 3
//@ draw 1x1 => float 3 4 5 6
cbuffer Settings : register(b0) { uint first; };
struct Payload { uint4 values; };

[numthreads(1, 1, 1)]
void amplification() {
  Payload local = { first + uint4(0, 1, 2, 3) };
  DispatchMesh(1, 1, 1, local);
}

struct Vertex {
  float4 position : SV_Position;
  uint4 color : COLOR;
};

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void mesh(uint i : SV_GroupIndex, in payload Payload p, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
  SetMeshOutputCounts(3, 1);
  corners[i].position = float4(float2(i & 1, i >> 1) * 4 - 1, 0, 1);
  corners[i].color = p.values;
  triangles[0] = uint3(0, 1, 2);
}

float4 pixel(Vertex v) : SV_Target { return v.color; }
