// The first instance has one corner with a positive distance and is drawn whole. The second has none.
//@ draw 2x1 3x2 => float 1*8
struct Varyings {
  float4 position : SV_Position;
  float2 cull : SV_CullDistance;
  float clip : SV_ClipDistance;
  uint instance : INSTANCE;
};

Varyings vertex(uint id : SV_VertexID, uint instance : SV_InstanceID) {
  Varyings v = { float2(id & 1, id >> 1) * 4 - 1, 0, 1, 1, id + instance == 0 ? 0.01 : -1, 1, instance };
  return v;
}

float4 pixel(Varyings v) : SV_Target { return v.instance + 1; }
