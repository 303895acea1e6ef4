// Instance i goes to layer 2 - i.
//@ draw 1x1x3 3x2 => float 0*4 1*4 2*4
//@ vulkan 1.2
float4 vertex(uint id : SV_VertexID, uint instance : SV_InstanceID, out uint layer : SV_RenderTargetArrayIndex) : SV_Position {
  layer = 2 - instance;
  return float4(float2(id & 1, id >> 1) * 4 - 1, 0, 1);
}

float4 pixel(float4 position : SV_Position, uint layer : SV_RenderTargetArrayIndex) : SV_Target { return layer; }
