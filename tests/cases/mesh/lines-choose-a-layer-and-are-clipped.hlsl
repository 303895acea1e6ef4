// Line i lies across layer 1 - i. A clip distance keeps the left half of the first and the right half of the second.
//@ model 6.5
//@ vulkan 1.3
//@ stages mesh pixel
//@ draw 2x1x2 => float 0*4 1*4  2*4 0*4
struct Vertex {
  float4 position : SV_Position;
  float2 clip : SV_ClipDistance;
};
struct Primitive { uint layer : SV_RenderTargetArrayIndex; };

Vertex end(float x, float side) {
  Vertex v = { x, 0, 0, 1, 1, x * side };
  return v;
}

[outputtopology("line")]
[numthreads(2, 1, 1)]
void mesh(uint i : SV_DispatchThreadID, out vertices Vertex ends[4], out indices uint2 lines[2], out primitives Primitive parts[2]) {
  SetMeshOutputCounts(4, 2);
  ends[i] = end(-1, i * 2.0 - 1);
  ends[i + 2] = end(1, i * 2.0 - 1);
  lines[i] = uint2(i, i + 2);
  parts[i].layer = 1 - i;
}

float4 pixel(uint layer : SV_RenderTargetArrayIndex) : SV_Target { return layer + 1; }
