// A metallic-roughness material under a few point lights, with the GGX microfacet model.
//
//     hlslc -T ps_6_0 -spirv samples/material.hlsl -Fo material.spv

#define MAX_LIGHTS 8

static const float PI = 3.14159265;

struct Light {
    float3 position;
    float radius;
    float3 color;
    float intensity;
};

cbuffer Scene : register(b0) {
    float3 eye;
    uint lightCount;
    Light lights[MAX_LIGHTS];
};

Texture2D<float4> albedoMap : register(t1);
Texture2D<float2> metalRoughnessMap : register(t2);
SamplerState trilinear : register(s3);

struct Material {
    float3 albedo;
    float metalness;
    float roughness;

    // How much light from `toLight` leaves towards `toEye`.
    float3 reflectance(float3 normal, float3 toEye, float3 toLight) {
        float3 halfway = normalize(toEye + toLight);
        float facingLight = saturate(dot(normal, toLight));
        float facingEye = saturate(dot(normal, toEye));
        float facingHalfway = saturate(dot(normal, halfway));

        float alpha = roughness * roughness;
        float slope = facingHalfway * facingHalfway * (alpha * alpha - 1) + 1;
        float distribution = alpha * alpha / (PI * slope * slope);
        float visibility = 0.5 / max(lerp(2 * facingLight * facingEye, facingLight + facingEye, alpha), 1e-4);

        float3 headOn = lerp(0.04, albedo, metalness);
        float3 fresnel = headOn + (1 - headOn) * pow(1 - saturate(dot(toEye, halfway)), 5);
        float3 diffuse = albedo * (1 - metalness) / PI;
        return (diffuse * (1 - fresnel) + distribution * visibility * fresnel) * facingLight;
    }
};

// Inverse-square, faded so that it reaches zero at the light's radius.
float falloff(Light light, float range) {
    float window = saturate(1 - pow(range / light.radius, 4));
    return light.intensity * window * window / (range * range + 1);
}

float4 main(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0) : SV_Target {
    float4 albedo = albedoMap.Sample(trilinear, uv);
    clip(albedo.a - 0.5);
    Material material = { albedo.rgb, metalRoughnessMap.Sample(trilinear, uv) };

    float3 toEye = normalize(eye - position);
    float3 color = 0;
    for (uint i = 0; i < lightCount; i++) {
        float3 offset = lights[i].position - position;
        float range = length(offset);
        if (range >= lights[i].radius) {
            continue;
        }
        float3 arriving = lights[i].color * falloff(lights[i], range);
        color += arriving * material.reflectance(normalize(normal), toEye, offset / range);
    }
    return float4(color, 1);
}
