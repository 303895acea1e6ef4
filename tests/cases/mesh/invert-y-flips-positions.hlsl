// The triangle is written to cover the top pixel.
//@ model 6.5
//@ vulkan 1.3
//@ only spirv
//@ flags -fvk-invert-y
//@ stages mesh pixel
//@ draw 1x2 => float 0*4 1*4
struct Vertex { float4 position : SV_Position; };

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void mesh(uint i : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
  SetMeshOutputCounts(3, 1);
  corners[i].position = float4(i - 1.0, i == 1, 0, 1);
  triangles[0] = uint3(0, 1, 2);
}

float4 pixel() : SV_Target { return 1; }
