// Each element of an array is a query of its own, and a method sees its struct's. Walls stand at 1 and 2.
//@ model 6.5
//@ vulkan 1.2
//@ t0 scene
//@ instance mask 1
//@ triangles opaque = float 0 0 1  9 0 1  0 9 1
//@ instance mask 2
//@ triangles opaque = float 0 0 2  9 0 2  0 9 2
//@ u0 => float 1 2 12   2 1 11
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float3> Out : register(u0);

struct Probe {
  float bias;
  RayQuery<RAY_FLAG_FORCE_OPAQUE> query;

  void trace(uint mask) {
    RayDesc ray = { float3(1, 1, 0), 0, float3(0, 0, 1), 100 };
    query.TraceRayInline(Scene, 0, mask, ray);
    query.Proceed();
  }
  float distance() { return bias + query.CommittedRayT(); }
};

[numthreads(2, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  RayDesc ray = { float3(1, 1, 0), 0, float3(0, 0, 1), 100 };
  RayQuery<RAY_FLAG_NONE> queries[2];
  for (uint i = 0; i < 2; i++) {
    queries[i].TraceRayInline(Scene, 0, 1 + i, ray);
    queries[i].Proceed();
  }
  Probe probe;
  probe.bias = 10;
  probe.trace(2 - thread);
  Out[thread] = float3(queries[thread].CommittedRayT(), queries[1 - thread].CommittedRayT(), probe.distance());
}
