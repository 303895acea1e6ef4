// Walls stand at 1, 2 and 3. Each hit traces on with the payload that it was given, and the last ray misses. A second
// payload of the same type, a local and a static all outlive the inner rays, and each shader's static starts afresh.
//@ model 6.3
//@ vulkan 1.2
//@ flags -Zpc
//@ flags -Zpr -Od
//@ generation generate
//@ miss missed
//@ hit closest
//@ t0 scene
//@ instance mask 1
//@ triangles opaque = float 0 0 1  9 0 1  0 9 1
//@ instance mask 2
//@ triangles opaque = float 0 0 2  0 9 2  9 0 2
//@ instance mask 4
//@ triangles opaque = float 0 0 3  9 0 3  0 9 3
//@ u0 => float 3 321 15  1 7 3 4  0 0 0  1 7 3 4  6
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float> Out : register(u0);
struct Payload {
  uint depth;
  float2 notes;
  float2x2 frame;
};
static float visits = 5;

void trace(float from, inout Payload payload) {
  RayDesc ray = { float3(1, 1, 0), from, float3(0, 0, 1), 100 };
  TraceRay(Scene, 0, 0xff, 0, 0, 0, ray, payload);
}

[shader("raygeneration")]
void generate() {
  visits++;
  Payload payloads[2] = { 0, 0, 0, 1, 2, 3, 4, 0, 0, 0, 1, 2, 3, 4 };
  for (uint i = 0; i < 2; i++) trace(50 * i, payloads[i]);
  float flat[14] = (float[14])payloads;
  for (uint j = 0; j < 14; j++) Out[j] = flat[j];
  Out[14] = visits;
}

[shader("closesthit")]
void closest(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
  float t = RayTCurrent();
  payload.depth++;
  payload.notes.y += visits++;
  trace(t + 0.5, payload);
  payload.notes.x = payload.notes.x * 10 + t;
}

[shader("miss")]
void missed(inout Payload payload) { payload.frame[0][1] += visits; }
