// A hit group's index is the instance's, plus the ray's, plus the stride times the geometry's. Each record has its own
// constants, and a callable shader may call another with data of another type.
//@ model 6.3
//@ vulkan 1.2
//@ groups 3x1x1
//@ generation generate = float 0 0 0 0 0.5
//@ miss missed = float 0 0 0 0 1
//@ miss missed = float 0 0 0 0 2
//@ hit closest = float 0 0 0 0 10
//@ hit closest = float 0 0 0 0 11
//@ hit closest = float 0 0 0 0 12
//@ hit closest = float 0 0 0 0 13
//@ hit closest = float 0 0 0 0 14
//@ callable scale = float 1 2 3 0 0
//@ callable relay = float 0 0 0 0 100
//@ t0 scene
//@ instance hit_group 1
//@ triangles opaque = float 0 0 1  1 0 1  0 1 1
//@ triangles opaque = float 1 0 1  2 0 1  1 1 1
//@ u0 => float 12.5 25 37.5  114.5 229 343.5  2.5 2.5 2.5
RaytracingAccelerationStructure Scene : register(t0);
RWByteAddressBuffer Out : register(u0);
struct Constants {
  float4 factors;
  float term;
};
[[vk::shader_record_ext]] ConstantBuffer<Constants> Record : register(b0, space1);
struct Payload { float3 value; };
struct Wrapped {
  uint next;
  Payload inner;
};

[shader("raygeneration")]
void generate() {
  uint i = DispatchRaysIndex().x;
  RayDesc ray = { float3(i + 0.25, 0.25, 0), 0, float3(0, 0, 1), 100 };
  Payload payload = { Record.term.xxx };
  TraceRay(Scene, 0, 0xff, 1, 2, 1, ray, payload);
  Out.Store3(12 * i, asuint(payload.value));
}

[shader("miss")]
void missed(inout Payload payload) { payload.value += Record.term; }

[shader("closesthit")]
void closest(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
  payload.value += Record.term;
  if (DispatchRaysIndex().x == 0) {
    CallShader(0, payload);
  } else {
    Wrapped wrapped = { 0, payload };
    CallShader(1, wrapped);
    payload = wrapped.inner;
  }
}

[shader("callable")]
void scale(inout Payload data) { data.value *= Record.factors.xyz; }

[shader("callable")]
void relay(inout Wrapped data) {
  data.inner.value += Record.term;
  CallShader(data.next, data.inner);
}
