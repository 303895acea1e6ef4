// A base, bit-fields, `bool`, 16- and 64-bit numbers and matrices of both orders come back from a miss shader that
// indexes them at run time. The payload may be a static, or an element of a buffer.
//@ model 6.6
//@ vulkan 1.2
//@ flags -enable-16bit-types
//@ generation generate
//@ miss change
//@ miss double_it
//@ t0 scene
//@ instance
//@ triangles opaque = float 0 0 1  1 0 1  0 1 1
//@ u0 => float 8 3 21 1 0 2.5 3 60 5 1 60 5
//@ u1 = 21 => 42
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float> Out : register(u0);
struct Base { uint index; };
RWStructuredBuffer<Base> Stored : register(u1);
struct Payload : Base {
  uint low : 4;
  uint high : 8;
  bool2 flags;
  half small;
  uint64_t wide;
  row_major float2x3 rows;
  column_major float2x3 columns;
};
static Payload kept;

[shader("raygeneration")]
void generate() {
  RayDesc ray = { float3(5, 5, 0), 0, float3(0, 0, 1), 100 };
  kept.index = 1;
  kept.low = 3;
  kept.high = 20;
  kept.flags = true;
  kept.small = 1.5;
  kept.wide = 0x1ffffffffull;
  kept.rows = kept.columns = float2x3(1, 2, 3, 4, 5, 6);
  TraceRay(Scene, 0, 0xff, 0, 0, 0, ray, kept);
  float all[12] = { kept.index, kept.low, kept.high, kept.flags, kept.small, kept.wide >> 32, kept.rows[1].zy,
                    kept.columns[0][0], kept.columns[1].zy };
  for (uint i = 0; i < 12; i++) Out[i] = all[i];
  TraceRay(Scene, 0, 0xff, 0, 0, 1, ray, Stored[0]);
}

[shader("miss")]
void change(inout Payload p) {
  p.high++;
  p.flags[p.index] = false;
  p.small += 1;
  p.wide += 0x100000001ull;
  p.rows[p.index][p.index + 1] *= 10;
  p.columns[p.index][p.index + 1] *= 10;
  p.index = 8;
}

[shader("miss")]
void double_it(inout Base p) { p.index *= 2; }
