// The application stores this matrix row by
// row. By default (A), the shader takes its
// first four floats for a column, and sees it
// transposed. B is compiled with -Zpr.
//
// Write `row_major` before `float4x4`, and
// the two agree.

cbuffer Object {
    float4x4 world;
};

float4 main(float3 p : POSITION) : SV_Position {
    return mul(world, float4(p, 1));
}
