// A pixel shader with each kind of buffer, and with inputs and outputs that are in no register.

struct Light { float3 color; row_major float2x3 basis[2]; };
struct Particle { float3 position; double mass; int2 cells[2][3]; };

cbuffer Scene : register(b1, space2) { float4x4 view; Light sun; Light lamps[3]; min16float fog; };
tbuffer Palette { uint4 colors[4]; };
ConstantBuffer<Light> spots[2];
StructuredBuffer<Particle> particles;
StructuredBuffer<float2x3> transforms;
RWStructuredBuffer<uint2> counted : register(u1);
ByteAddressBuffer bytes;
Texture2DMS<int4, 4> samples;
Texture2D<unorm float4> maps[] : register(t0, space1);
SamplerState linear_filter;

float4 main(centroid float2 uv : TEXCOORD3, nointerpolation uint i : INDEX,
            out float depth : SV_Depth) : SV_Target {
    counted[counted.IncrementCounter()] = colors[i].xy + bytes.Load(0) + samples.Load(0, 1).x;
    depth = view[0][0] + spots[1].color.x + particles[i].position.x + transforms[i][0][0];
    return maps[i].Sample(linear_filter, uv);
}
