// The second instance takes (x, y, z) to (10 - 2y, 20 + 4x, 30 + 8z). In its space the ray starts at (0.25, 0.5, 0) and
// meets the back of the third triangle of the second geometry. The any-hit and the closest-hit shader say the same.
//@ model 6.5
//@ vulkan 1.2
//@ flags -Zpc
//@ flags -Zpr
//@ generation generate
//@ hit _
//@ hit _
//@ hit _
//@ hit closest consider
//@ t0 scene
//@ instance mask 2
//@ triangles = float 0 0 1  9 0 1  0 9 1
//@ instance id 77 mask 1 hit_group 3 = float 0 -2 0 10  4 0 0 20  0 0 8 30
//@ triangles = float 50 0 1  51 0 1  50 1 1
//@ triangles = float 50 0 1  51 0 1  50 1 1   60 0 1  61 0 1  60 1 1   0 0 1  1 0 1  0 1 1
//@ u0 => float ~0.0001
//@   1 77 1 2  255 2 0.5 4  0.25 0.5  9 21 30  0 0 2  0.25 0.5 0  0 0 0.25
//@   0 -2 0 10  4 0 0 20  0 0 8 30     0 4 0  -2 0 0  0 0 8  10 20 30
//@   0 0.25 0 -5  -0.5 0 0 5  0 0 0.125 -3.75     0 -0.5 0  0.25 0 0  0 0 0.125  -5 5 -3.75   9 21 38  9 21 38
//@   1 77 1 2  255 2 0.5 4  0.25 0.5  9 21 30  0 0 2  0.25 0.5 0  0 0 0.25
//@   0 -2 0 10  4 0 0 20  0 0 8 30     0 4 0  -2 0 0  0 0 8  10 20 30
//@   0 0.25 0 -5  -0.5 0 0 5  0 0 0.125 -3.75     0 -0.5 0  0.25 0 0  0 0 0.125  -5 5 -3.75   9 21 38  9 21 38
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float> Out : register(u0);
struct Cursor { uint at; };

template <int N> void put(inout Cursor cursor, vector<float, N> values) {
  for (int i = 0; i < N; i++) Out[cursor.at++] = values[i];
}

template <int R, int C> void put_rows(inout Cursor cursor, matrix<float, R, C> values) {
  for (int row = 0; row < R; row++) put(cursor, values[row]);
}

void describe(inout Cursor cursor, float2 barycentrics) {
  put(cursor, float4(InstanceIndex(), InstanceID(), GeometryIndex(), PrimitiveIndex()));
  put(cursor, float4(HitKind(), RayFlags(), RayTMin(), RayTCurrent()));
  put(cursor, barycentrics);
  put(cursor, WorldRayOrigin());
  put(cursor, WorldRayDirection());
  put(cursor, ObjectRayOrigin());
  put(cursor, ObjectRayDirection());
  put_rows(cursor, ObjectToWorld3x4());
  put_rows(cursor, ObjectToWorld4x3());
  put_rows(cursor, WorldToObject3x4());
  put_rows(cursor, WorldToObject4x3());
  float4 hit = float4(ObjectRayOrigin() + RayTCurrent() * ObjectRayDirection(), 1);
  put(cursor, mul(ObjectToWorld(), hit));
  put(cursor, mul(hit, ObjectToWorld4x3()));
}

[shader("raygeneration")]
void generate() {
  RayDesc ray = { float3(9, 21, 30), 0.5, float3(0, 0, 2), 100 };
  Cursor cursor = { 0 };
  TraceRay(Scene, RAY_FLAG_FORCE_NON_OPAQUE, 1, 0, 0, 0, ray, cursor);
}

[shader("anyhit")]
void consider(inout Cursor cursor, BuiltInTriangleIntersectionAttributes hit) { describe(cursor, hit.barycentrics); }

[shader("closesthit")]
void closest(inout Cursor cursor, BuiltInTriangleIntersectionAttributes hit) { describe(cursor, hit.barycentrics); }
