// Two amplification groups each launch 1 x 2 mesh groups, which draw one pixel each from a payload that four threads filled.
//@ model 6.5
//@ vulkan 1.3
//@ stages amplification mesh pixel
//@ groups 2
//@ flags -Zpc
//@ flags -Zpr
//@ draw 2x2 => float 1 2 0 0.5  11 2 1 0.5  9 5 1 0.5  19 5 0 0.5
struct Part {
  float2x3 basis;
  bool odd[2];
};
struct Payload {
  uint column;
  float3 offset;
  int squares[4];
  Part part;
};
groupshared Payload shared_payload;

[numthreads(4, 1, 1)]
void amplification(uint thread : SV_GroupIndex, uint3 group : SV_GroupID) {
  shared_payload.squares[thread] = thread * thread + 10 * group.x;
  if (thread < 2) shared_payload.part.odd[thread] = (thread + group.x) & 1;
  if (thread == 3) {
    shared_payload.column = group.x;
    shared_payload.offset = float3(0.125, 0.25, 0.5);
    shared_payload.part.basis = float2x3(1, 2, 3, 4, 5, 6);
  }
  DispatchMesh(1, 2, 1, shared_payload);
}

struct Vertex {
  float4 position : SV_Position;
  nointerpolation float4 color : COLOR;
};

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void mesh(uint i : SV_GroupThreadID, uint3 group : SV_GroupID, in payload Payload p, out vertices Vertex corners[3],
          out indices uint3 triangles[1]) {
  SetMeshOutputCounts(3, 1);
  uint row = group.y;
  Part part = p.part;
  Vertex v = { p.column + i * 0.5 - 1, float(i == 1) - row, 0, 1, p.squares[2 * row + 1], part.basis[row][1], part.odd[row], p.offset.z };
  corners[i] = v;
  triangles[0] = uint3(0, 1, 2);
}

float4 pixel(Vertex v) : SV_Target { return v.color; }
