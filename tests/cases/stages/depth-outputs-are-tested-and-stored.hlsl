// The shader's depths are 0.25, 0.5 and 0.75, and the last fails against 0.625.
//@ flags -DDEPTH=SV_Depth -DZ=0.875
//@ flags -DDEPTH=SV_DepthLessEqual -DZ=0.875
//@ flags -DDEPTH=SV_DepthGreaterEqual -DZ=0.125
//@ draw 3x1 3 => float 1*8 0*4
//@ depth = float 0.625*3 => float 0.25 0.5 0.625
float4 vertex(uint id : SV_VertexID) : SV_Position { return float4(float2(id & 1, id >> 1) * 4 - 1, Z, 1); }

float4 pixel(noperspective centroid float4 position : SV_Position, out float depth : DEPTH) : SV_Target {
  depth = ceil(position.x) / 4;
  return 1;
}
