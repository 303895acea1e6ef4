// A cast takes a matrix's elements row by
// row, whatever its majorness. Only the bytes
// that hold them move. The IR picks each one
// from the loaded value, with no temporary.

struct Sprite {
    float2x2 spin;
    float2 shift;
};

struct Flat {
    float v[6];
};

cbuffer Object {
    float4x4 world;
    Sprite sprite;
};

float4 main(float2 uv : TEXCOORD) : SV_Position {
    float2x2 corner = (float2x2)world;
    Flat flat = (Flat)sprite;
    return float4(mul(corner, uv), flat.v[1], flat.v[4]);
}
