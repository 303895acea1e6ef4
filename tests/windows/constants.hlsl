// Calls whose results the compiler works out. Each system's C library rounds some of them its own way, and a large angle
// most of all, so this gives the same bytes everywhere only if folding uses none of those libraries.

RWStructuredBuffer<float4> floats;
RWStructuredBuffer<double> doubles;

[numthreads(1, 1, 1)]
void main() {
    [unroll]
    for (int i = 0; i < 40; i++) {
        float x = (i + 1) / 41.0f;
        float angle = x * exp2(3.0f * i);
        floats[4 * i] = float4(sin(angle), cos(angle), tan(angle), atan2(x, 0.3f));
        floats[4 * i + 1] = float4(asin(x), acos(x), atan(x), pow(x, 2.2f));
        floats[4 * i + 2] = float4(sinh(x), cosh(x), tanh(x), fmod(angle, x));
        floats[4 * i + 3] = float4(exp(x), exp2(x), log(x), log2(x));

        double third = (i + 1) / 3.0L;
        doubles[i] = fma(third, third, -(third * third));
    }
}
