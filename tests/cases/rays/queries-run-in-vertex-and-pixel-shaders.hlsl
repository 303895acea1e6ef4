// The vertex shader finds the wall at 3, and the pixel shaders those at 1 and 2.
//@ model 6.5
//@ vulkan 1.2
//@ t0 scene
//@ instance mask 1
//@ triangles opaque = float 0 0 1  9 0 1  0 9 1
//@ instance mask 2
//@ triangles opaque = float 0 0 2  0 9 2  9 0 2
//@ instance mask 4
//@ triangles opaque = float 0 0 3  9 0 3  0 9 3
//@ draw 2x1 3 => float 3 1 0 1  3 2 0 1
RaytracingAccelerationStructure Scene : register(t0);

float wall(uint mask) {
  RayDesc ray = { float3(1, 1, 0), 0, float3(0, 0, 1), 100 };
  RayQuery<RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES | RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH> query;
  query.TraceRayInline(Scene, 0, mask, ray);
  query.Proceed();
  return query.CommittedRayT();
}

float4 vertex(uint id : SV_VertexID, nointerpolation out float far : FAR) : SV_Position {
  far = wall(4);
  return float4(float2(id & 1, id >> 1) * 4 - 1, 0, 1);
}

float4 pixel(float4 position : SV_Position, nointerpolation float far : FAR) : SV_Target {
  return float4(far, wall(ceil(position.x)), 0, 1);
}
