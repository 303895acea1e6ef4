// Three hits are reported: one beyond the ray's end, one that the any-hit shader ignores for its attributes, and one that
// stays. `ReportHit` says which were accepted.
//@ model 6.3
//@ vulkan 1.2
//@ flags -Zpc
//@ flags -Zpr
//@ generation generate
//@ hit closest consider intersect
//@ t0 scene
//@ instance
//@ boxes = float 0 0 1  2 2 9
//@ u0 => float 0 0 1   5 9 2 3 1
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float> Out : register(u0);
struct Payload { float values[5]; };
struct Surface {
  float2x2 frame;
  bool is_solid;
};

[shader("raygeneration")]
void generate() {
  RayDesc ray = { float3(1, 1, 0), 0, float3(0, 0, 1), 100 };
  Payload payload = (Payload)0;
  TraceRay(Scene, 0, 0xff, 0, 0, 0, ray, payload);
  for (uint i = 0; i < 5; i++) Out[3 + i] = payload.values[i];
}

[shader("intersection")]
void intersect() {
  Surface surface = { 1, 2, 3, 4, true };
  Out[0] = ReportHit(200, 7, surface);
  surface.is_solid = false;
  Out[1] = ReportHit(3, 8, surface);
  surface.is_solid = true;
  Out[2] = ReportHit(5, 9, surface);
}

[shader("anyhit")]
void consider(inout Payload payload, Surface surface) {
  if (!surface.is_solid) IgnoreHit();
}

[shader("closesthit")]
void closest(inout Payload payload, Surface surface) {
  Payload found = { RayTCurrent(), HitKind(), surface.frame[0][1], surface.frame[1][0], surface.is_solid };
  payload = found;
}
