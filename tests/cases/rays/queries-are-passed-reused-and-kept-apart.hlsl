// Three walls stand at 1, 2 and 3, each with its own mask, and only the second faces the ray.
// A query that is passed to a function is the caller's own, with or without `inout`.
//@ model 6.5
//@ vulkan 1.2
//@ flags -O3
//@ flags -Od
//@ t0 scene
//@ instance mask 1
//@ triangles opaque = float 0 0 1  9 0 1  0 9 1
//@ instance mask 2
//@ triangles opaque = float 0 0 2  0 9 2  9 0 2
//@ instance mask 4
//@ triangles opaque = float 0 0 3  9 0 3  0 9 3
//@ u0 => float 1 2 3  3 2  2 3 -1
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float> Out : register(u0);
typedef RayQuery<RAY_FLAG_FORCE_OPAQUE> Query;

void start(inout Query query, RaytracingAccelerationStructure scene, uint flags, uint mask, float from = 0) {
  RayDesc ray = { float3(1, 1, 0), from, float3(0, 0, 1), 100 };
  query.TraceRayInline(scene, flags, mask, ray);
}

float finish(Query query) {
  query.Proceed();
  return query.CommittedStatus() == COMMITTED_TRIANGLE_HIT ? query.CommittedRayT() : -1;
}

[numthreads(1, 1, 1)]
void main() {
  Query first, second;
  for (uint i = 0; i < 3; i++) {
    start(first, Scene, 0, 1 << i);
    Out[i] = finish(first);
  }
  start(first, Scene, 0, 4);
  start(second, Scene, RAY_FLAG_CULL_BACK_FACING_TRIANGLES, 0xff);
  finish(second);
  Out[3] = finish(first);
  Out[4] = second.CommittedRayT();
  for (uint j = 0; j < 3; j++) {
    Query inner;
    start(inner, Scene, 0, 0xff, j + 1.5);
    Out[5 + j] = finish(inner);
  }
}
