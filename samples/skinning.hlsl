// Linear blend skinning: each vertex follows up to four bones.
//
//     hlslc -T vs_6_0 samples/skinning.hlsl -Fo skinning.dxil

cbuffer Camera : register(b0) {
    float4x4 viewProjection;
};

// Three rows are enough for a rotation and a translation. `row_major` keeps each bone in 48 bytes, row by row.
struct Bone {
    row_major float3x4 pose;
};

StructuredBuffer<Bone> bones : register(t1);

struct Vertex {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
    uint4 joints : BLENDINDICES;
    float4 weights : BLENDWEIGHT;
};

struct Surface {
    float4 clipPosition : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};

float3x4 blendedPose(uint4 joints, float4 weights) {
    float3x4 pose = 0;
    [unroll]
    for (int i = 0; i < 4; i++) {
        pose += bones[joints[i]].pose * weights[i];
    }
    return pose;
}

Surface main(Vertex vertex) {
    float3x4 pose = blendedPose(vertex.joints, vertex.weights);

    Surface surface;
    surface.position = mul(pose, float4(vertex.position, 1));
    // The cast keeps the upper left corner, so a direction turns but does not move.
    surface.normal = normalize(mul((float3x3)pose, vertex.normal));
    surface.clipPosition = mul(viewProjection, float4(surface.position, 1));
    surface.uv = vertex.uv;
    return surface;
}
