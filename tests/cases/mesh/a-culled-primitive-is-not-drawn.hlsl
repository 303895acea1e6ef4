// Triangle i covers column i, and the middle one is culled.
//@ model 6.5
//@ vulkan 1.3
//@ stages mesh pixel
//@ draw 3x1 => float 1*4 0*4 1*4
struct Vertex { float4 position : SV_Position; };
struct Primitive { bool culled : SV_CullPrimitive; };

[outputtopology("triangle")]
[numthreads(9, 1, 1)]
void mesh(uint i : SV_GroupIndex, out vertices Vertex corners[9], out indices uint3 triangles[3], out primitives Primitive faces[3]) {
  SetMeshOutputCounts(9, 3);
  corners[i].position = float4((i / 3 + i % 3 * 0.5) / 1.5 - 1, i % 3 == 1 ? 1 : -1, 0, 1);
  if (i < 3) triangles[i] = 3 * i + uint3(0, 1, 2);
  // Constants, because a computed value crashes lavapipe.
  faces[0].culled = false;
  faces[1].culled = true;
  faces[2].culled = false;
}

float4 pixel() : SV_Target { return 1; }
