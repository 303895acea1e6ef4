// Each of four threads writes one component and one array element of every vertex, and must leave the others alone.
//@ model 6.5
//@ vulkan 1.3
//@ stages mesh pixel
//@ flags -O3
//@ flags -Od
//@ draw 1x1 => float 41 32 23 14
struct Vertex {
  float4 position : SV_Position;
  nointerpolation float4 color : COLOR;
  nointerpolation float4 list[4] : LIST;
};
groupshared float shared_values[4];

[outputtopology("triangle")]
[numthreads(2, 2, 1)]
void mesh(uint thread : SV_GroupIndex, out indices uint3 triangles[2], out vertices Vertex corners[4]) {
  shared_values[thread] = thread + 1;
  GroupMemoryBarrierWithGroupSync();
  // Fewer than the arrays hold.
  SetMeshOutputCounts(shared_values[2], shared_values[0]);
  for (uint i = 0; i < 3; i++) {
    if (thread == 0) corners[i].color.x = 1;
    if (thread == 1) corners[i].color.zy = float2(3, 2);
    if (thread == 2) corners[i].color.w = 4;
    if (thread == 3) corners[i].position = float4(float2(i & 1, i >> 1) * 4 - 1, 0, 1);
    corners[i].list[thread] = 10 * shared_values[3 - thread];
  }
  if (thread == 0) triangles[0] = uint3(0, 1, 2);
}

float4 pixel(Vertex v) : SV_Target { return v.color + float4(v.list[0].x, v.list[1].y, v.list[2].z, v.list[3].w); }
