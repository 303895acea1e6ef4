// In a Direct3D constant buffer (A), each
// element of an array starts a 16-byte
// register, so four floats take 52 bytes.
// The scalar layout (B) packs them as C does.
//
// Try `float4 weights` in place of the array.

cbuffer Blur {
    float weights[4];
    float2 direction;
};

Texture2D image;
SamplerState bilinear;

float4 main(float2 uv : TEXCOORD) : SV_Target {
    float4 sum = 0;
    for (int i = 0; i < 4; i++) {
        float2 at = uv + i * direction;
        sum += weights[i] * image.Sample(bilinear, at);
    }
    return sum;
}
