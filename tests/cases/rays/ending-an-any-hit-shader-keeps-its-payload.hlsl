// Ray 0 ignores the hit and misses, ray 1 ends the search, and ray 2 returns. Each keeps what it wrote until then, also
// when it leaves from inside a loop. Every stage adds its own digit.
//@ model 6.3
//@ vulkan 1.2
//@ flags -O3
//@ flags -Od
//@ groups 3
//@ generation generate
//@ miss missed
//@ hit closest consider
//@ t0 scene
//@ instance
//@ triangles = float 0 0 1  9 0 1  0 9 1
//@ u0 => 20011 1 0 0   3021 1 1 0   3431 1 1 1
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<uint4> Out : register(u0);
struct Payload {
  uint digits;
  uint marks[3];
};

[shader("raygeneration")]
void generate() {
  RayDesc ray = { float3(1, 1, 0), 0, float3(0, 0, 1), 100 };
  Payload payload = { 1, 0, 0, 0 };
  TraceRay(Scene, 0, 0xff, 0, 0, 0, ray, payload);
  Out[DispatchRaysIndex().x] = (uint4)payload;
}

void leave(uint ray) {
  if (ray == 0) IgnoreHit();
  if (ray == 1) AcceptHitAndEndSearch();
}

[shader("anyhit")]
void consider(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
  uint ray = DispatchRaysIndex().x;
  for (uint i = 0; i < DispatchRaysDimensions().x; i++) {
    payload.digits += 10;
    payload.marks[i] = 1;
    if (i == ray) leave(ray);
  }
  payload.digits += 400;
}

[shader("closesthit")]
void closest(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) { payload.digits += 3000; }

[shader("miss")]
void missed(inout Payload payload) { payload.digits += 20000; }
