// The first plane keeps x > 0 and the second keeps y > 0, so the top right pixel is left.
//@ only dxil
//@ b0 = float 1 0 0 0  0 1 0 0
//@ draw 2x2 3 => float 0*4 1*4 0*8
cbuffer Planes : register(b0) { float4 right, top; };

[clipplanes(right, top)]
float4 vertex(uint id : SV_VertexID) : SV_Position { return float4(float2(id & 1, id >> 1) * 4 - 1, 0, 1); }

float4 pixel() : SV_Target { return 1; }
