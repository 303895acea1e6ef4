// Payload access qualifiers change no value that they allow to be read. The launch is 2 x 1 x 2.
//@ model 6.7
//@ vulkan 1.3
//@ groups 2x1x2
//@ generation generate
//@ miss missed
//@ hit closest
//@ t0 scene
//@ instance
//@ triangles opaque = float 0 0 1  1 0 1  0 1 1
//@ u0 => 10 212 11 213  12 212 13 215
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<uint2> Out : register(u0);
struct [raypayload] Payload {
  uint question : write(caller) : read(closesthit, miss);
  uint2 answer : write(closesthit, miss) : read(caller);
};

[shader("raygeneration")]
void generate() {
  uint3 at = DispatchRaysIndex();
  RayDesc ray = { float3(at.x + 0.25, 0.25, 0), 0, float3(0, 0, 1), 100 };
  Payload payload;
  payload.question = at.x + 2 * at.z;
  TraceRay(Scene, 0, 0xff, 0, 0, 0, ray, payload);
  Out[at.x + 2 * at.z] = payload.answer;
}

[shader("closesthit")]
void closest(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
  payload.answer = uint2(10 + payload.question, dot(DispatchRaysDimensions(), uint3(100, 10, 1)));
}

[shader("miss")]
void missed(inout Payload payload) { payload.answer = uint2(10, 212) + payload.question; }
