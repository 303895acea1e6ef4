// The second instance takes (x, y, z) to (10 - 2y, 20 + 4x, 30 + 8z). In its space the ray starts at (0.25, 0.5, 0) and
// meets the third triangle of the second geometry. The corners run anticlockwise as the ray sees them in Direct3D's
// left-handed terms, so it is a back face.
//@ model 6.5
//@ vulkan 1.2
//@ flags -Zpc
//@ flags -Zpr
//@ t0 scene
//@ instance mask 2
//@ triangles = float 0 0 1  9 0 1  0 9 1
//@ instance id 77 mask 1 hit_group 3 = float 0 -2 0 10  4 0 0 20  0 0 8 30
//@ triangles = float 50 0 1  51 0 1  50 1 1
//@ triangles = float 50 0 1  51 0 1  50 1 1   60 0 1  61 0 1  60 1 1   0 0 1  1 0 1  0 1 1
//@ u0 => float ~0.0001
//@   0  4 1 77 3 1 2  0.25 0.5 0  0.25 0.5 0  0 0 0.25
//@   0 -2 0 10  4 0 0 20  0 0 8 30     0 4 0  -2 0 0  0 0 8  10 20 30
//@   0 0.25 0 -5  -0.5 0 0 5  0 0 0.125 -3.75     0 -0.5 0  0.25 0 0  0 0 0.125  -5 5 -3.75
//@   1  4 1 77 3 1 2  0.25 0.5 0  0.25 0.5 0  0 0 0.25
//@   0 -2 0 10  4 0 0 20  0 0 8 30     0 4 0  -2 0 0  0 0 8  10 20 30
//@   0 0.25 0 -5  -0.5 0 0 5  0 0 0.125 -3.75     0 -0.5 0  0.25 0 0  0 0 0.125  -5 5 -3.75
//@   10 0.5  9 21 30  0 0 2
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float> Out : register(u0);
static uint count;

template <int N> void put(vector<float, N> values) {
  for (int i = 0; i < N; i++) Out[count++] = values[i];
}

template <int R, int C> void put_rows(matrix<float, R, C> values) {
  for (int row = 0; row < R; row++) put(values[row]);
}

#define DESCRIBE(Hit, kind, t)                                                                              \
  put(float4(kind, t, query.Hit##InstanceIndex(), query.Hit##InstanceID()));                                \
  put(float3(query.Hit##InstanceContributionToHitGroupIndex(), query.Hit##GeometryIndex(), query.Hit##PrimitiveIndex())); \
  put(float3(query.Hit##TriangleBarycentrics(), query.Hit##TriangleFrontFace()));                           \
  put(query.Hit##ObjectRayOrigin());                                                                        \
  put(query.Hit##ObjectRayDirection());                                                                     \
  put_rows(query.Hit##ObjectToWorld3x4());                                                                  \
  put_rows(query.Hit##ObjectToWorld4x3());                                                                  \
  put_rows(query.Hit##WorldToObject3x4());                                                                  \
  put_rows(query.Hit##WorldToObject4x3())

[numthreads(1, 1, 1)]
void main() {
  RayDesc ray = { float3(9, 21, 30), 0.5, float3(0, 0, 2), 100 };
  // The template's flags and the call's add up.
  RayQuery<RAY_FLAG_FORCE_NON_OPAQUE> query;
  query.TraceRayInline(Scene, RAY_FLAG_SKIP_CLOSEST_HIT_SHADER, 1, ray);
  while (query.Proceed()) {
    DESCRIBE(Candidate, query.CandidateType(), query.CandidateTriangleRayT());
    query.CommitNonOpaqueTriangleHit();
  }
  DESCRIBE(Committed, query.CommittedStatus(), query.CommittedRayT());
  put(float2(query.RayFlags(), query.RayTMin()));
  put(query.WorldRayOrigin());
  put(query.WorldRayDirection());
}
