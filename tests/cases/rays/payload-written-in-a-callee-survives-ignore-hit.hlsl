// The function that ends the shader has the payload as its `inout` parameter, and never returns to copy it back.
//@ model 6.3
//@ vulkan 1.2
//@ groups 2
//@ generation generate
//@ miss missed
//@ hit _ consider
//@ t0 scene
//@ instance
//@ triangles = float 0 0 1  9 0 1  0 9 1
//@ u0 => 111 11
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<uint> Out : register(u0);
struct Payload { uint digits; };

[shader("raygeneration")]
void generate() {
  RayDesc ray = { float3(1, 1, 0), 0, float3(0, 0, 1), 100 };
  Payload payload = { 1 };
  TraceRay(Scene, 0, 0xff, 0, 0, 0, ray, payload);
  Out[DispatchRaysIndex().x] = payload.digits;
}

void decide(inout Payload payload) {
  payload.digits += 10;
  if (DispatchRaysIndex().x == 0) IgnoreHit();
  AcceptHitAndEndSearch();
}

[shader("anyhit")]
void consider(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) { decide(payload); }

[shader("miss")]
void missed(inout Payload payload) { payload.digits += 100; }
