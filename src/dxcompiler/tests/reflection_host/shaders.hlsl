// Entry points of several stages, for the tests of reflection.

struct Light {
    float3 direction;
    uint kind : 3;
    uint shadow : 5;
    struct { float2 near_far; } range;
};

cbuffer Frame : register(b1) {
    Light lights[2];
    row_major float3x2 turn;
    float3x2 idle;
    double3 far_away[2];
};
tbuffer Table : register(t4) { float4 first; float2 second; };

struct Particle { float2x3 spin; bool alive; double age; };
StructuredBuffer<Particle> particles : register(t0);
AppendStructuredBuffer<uint> found : register(u2);
Texture2D<float2> maps[] : register(t0, space1);
SamplerComparisonState shadows : register(s3);

[shader("pixel")]
[earlydepthstencil]
float3 shade(float4 position : SV_Position, float2 uv[2] : TEXCOORD3) : SV_Target1 {
    found.Append(particles[0].alive);
    float lit = maps[1].SampleCmpLevelZero(shadows, uv[1].yy, second.x);
    return lit * lights[1].direction * turn[0].x;
}

[shader("compute")]
[numthreads(8, 4, 2)]
void count(uint index : SV_GroupIndex) {
    found.Append(WaveActiveSum(index));
}

struct Vertex { float4 position : SV_Position; };

[shader("geometry")]
[maxvertexcount(5)]
[instance(2)]
void widen(line Vertex ends[2], inout TriangleStream<Vertex> strip) {
    strip.Append(ends[0]);
}

struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };

Factors factors() { return (Factors)1; }

[shader("hull")]
[domain("tri")]
[partitioning("fractional_odd")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("factors")]
Vertex subdivide(InputPatch<Vertex, 4> patch, uint index : SV_OutputControlPointID) {
    return patch[index];
}
