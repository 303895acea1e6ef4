// Thread i writes triangle 2 - i, which covers that column.
//@ model 6.5
//@ vulkan 1.3
//@ stages mesh pixel
//@ flags -Zpc
//@ flags -Zpr
//@ draw 3x1 => float 0 20 4 30  1 21 104 31  2 22 204 32
struct Vertex {
  float4 position : SV_Position;
  nointerpolation float column : COLUMN;
};
struct Primitive {
  uint tag : TAG;
  nointerpolation float2x3 basis : BASIS;
  uint id : SV_PrimitiveID;
};

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void mesh(uint thread : SV_GroupIndex, out vertices Vertex corners[9], out indices uint3 triangles[3], out primitives Primitive faces[3]) {
  SetMeshOutputCounts(9, 3);
  uint column = 2 - thread;
  for (uint i = 0; i < 3; i++) {
    corners[3 * thread + i].position = float4((column + i * 0.5) / 1.5 - 1, i == 1 ? 1 : -1, 0, 1);
    corners[3 * thread + i].column = column;
  }
  triangles[column] = 3 * thread + uint3(0, 1, 2);
  Primitive face = { 20 + column, float2x3(1, 2, 3, 4, 5, 6) + 100.0 * column, 30 + column };
  faces[column] = face;
}

float4 pixel(Vertex v, uint tag : TAG, nointerpolation float2x3 basis : BASIS, uint id : SV_PrimitiveID) : SV_Target {
  return float4(v.column, tag, basis[1][0], id);
}
