// A `[noinline]` function takes derivatives, and samples with them.
//@ t0 texture float 2x2 = float 1 2 3 4
//@ s0 point
//@ draw 2x2 3 => float 3 5 1 0  3 5 2 0  3 5 3 0  3 5 4 0
Texture2D<float> Image : register(t0);
SamplerState Nearest : register(s0);

[noinline] float2 slopes(float height) { return float2(ddx(height), ddy(height)); }
[noinline] float texel(float2 uv) { return Image.Sample(Nearest, uv); }

float4 vertex(uint id : SV_VertexID) : SV_Position {
    return float4(id == 2 ? 3 : -1, id == 1 ? 3 : -1, 0, 1);
}

float4 pixel(float4 position : SV_Position) : SV_Target {
    return float4(slopes(3 * position.x + 5 * position.y), texel(position.xy / 2), 0);
}
