// The second distance is negative on the left and the third at the bottom, so one pixel is left.
//@ draw 2x2 3 => float 0*4 1*4 0*8
struct Clipped {
  float4 position : SV_Position;
  float last : SV_ClipDistance1;
  float2 first : SV_ClipDistance0;
};

Clipped vertex(uint id : SV_VertexID) {
  float2 at = float2(id & 1, id >> 1) * 4 - 1;
  Clipped v = { at, 0, 1, at.y, 1, at.x };
  return v;
}

float4 pixel() : SV_Target { return 1; }
