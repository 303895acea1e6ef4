// Ray 0 meets an opaque box and ray 1 another that is not. Ray 2 gives up at its box, and ray 3 meets nothing.
//@ model 6.5
//@ vulkan 1.2
//@ t0 scene
//@ instance
//@ boxes opaque = float 0 0 1  1 1 9
//@ boxes = float 1 0 1  2 1 9   2 0 1  3 1 9
//@ u0 => float 1 0 2 3   1 1 2 4   1 1 0 -1   -1 -1 0 -1
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float4> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  RayDesc ray = { float3(i + 0.5, 0.5, 0), 0, float3(0, 0, 1), 100 };
  RayQuery<RAY_FLAG_NONE> query;
  query.TraceRayInline(Scene, 0, 0xff, ray);
  float2 candidate = -1;
  while (query.Proceed()) {
    candidate = float2(query.CandidateType() == CANDIDATE_PROCEDURAL_PRIMITIVE, query.CandidateProceduralPrimitiveNonOpaque());
    if (i == 2) query.Abort();
    else query.CommitProceduralPrimitiveHit(3 + i);
  }
  uint status = query.CommittedStatus();
  Out[i] = float4(candidate, status, status == COMMITTED_PROCEDURAL_PRIMITIVE_HIT ? query.CommittedRayT() : -1);
}
