// The pairs are written in the order that the input gives, through a function.
//@ model 6.5
//@ vulkan 1.3
//@ stages mesh pixel
//@ t0 = 1 0
//@ draw 1x1 => float 11 21 10 20
StructuredBuffer<uint> Order : register(t0);
struct Pair { float4 first, second; };
struct Vertex { float4 position : SV_Position; Pair pairs[2] : PAIR; };

void set(out Pair pair, uint step) {
  pair.first = 10 + step;
  pair.second = 20 + step;
}

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void mesh(uint i : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
  SetMeshOutputCounts(3, 1);
  corners[i].position = float4(float2(i & 1, i >> 1) * 4 - 1, 0, 1);
  for (uint step = 0; step < 2; step++) set(corners[i].pairs[Order[step]], step);
  triangles[0] = uint3(0, 1, 2);
}

float4 pixel(Vertex v) : SV_Target { return round(float4(v.pairs[0].first.x, v.pairs[0].second.x, v.pairs[1].first.x, v.pairs[1].second.x)); }
