// dxil-spirv takes the view from a buffer of vkd3d-proton's, which the runner lacks.
//@ only spirv
//@ model 6.1
//@ views
//@ draw 1x1x2 3 => float 10 0 0 1  11 1 0 1
float4 vertex(uint id : SV_VertexID, uint view : SV_ViewID, out uint tag : TAG) : SV_Position {
  tag = 10 + view;
  return float4(float2(id & 1, id >> 1) * 4 - 1, 0, 1);
}

float4 pixel(uint tag : TAG, uint view : SV_ViewID) : SV_Target { return float4(tag, view, 0, 1); }
