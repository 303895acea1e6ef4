// Direct3D gives a pixel the w that the vertices had. Vulkan gives its reciprocal unless it is asked not to.
//@ flags -fvk-use-dx-position-w
//@ draw 1x1 3 => float ~0.0001 0.5 0.5 0.25 4
float4 vertex(uint id : SV_VertexID) : SV_Position { return float4(float2(id & 1, id >> 1) * 4 - 1, 0.25, 1) * 4; }
float4 pixel(float4 position : SV_Position) : SV_Target { return position; }
