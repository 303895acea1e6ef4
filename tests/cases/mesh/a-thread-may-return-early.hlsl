// What a thread wrote before it returned is kept. The corners run clockwise, so this is a front face.
//@ model 6.5
//@ vulkan 1.3
//@ stages mesh pixel
//@ draw 1x1 => float 5 6 7 1
struct Vertex {
  float4 position : SV_Position;
  nointerpolation float3 color : COLOR;
};

Vertex make(uint i) {
  Vertex v;
  v.position = float4(float2(i >> 1, i & 1) * 4 - 1, 0, 1);
  v.color = float3(5, 6, 7);
  return v;
}

[outputtopology("triangle")]
[numthreads(4, 1, 1)]
void mesh(uint i : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
  SetMeshOutputCounts(3, 1);
  if (i == 3) {
    triangles[0] = uint3(0, 1, 2);
    return;
  }
  corners[i] = make(i);
}

float4 pixel(Vertex v, bool front : SV_IsFrontFace) : SV_Target { return float4(v.color, front); }
