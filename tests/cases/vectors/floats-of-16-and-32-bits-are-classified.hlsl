// Shader model 6.9 has an op for each of these tests, in both widths. The inputs are 1, infinity,
// NaN and 0. dxil-spirv lacks the op for `isnormal`.
//@ model 6.9
//@ flags -enable-16bit-types
//@ t0 = float 1 0x7f800000 nan 0   half 1 0x7c00 nan 0
//@ u0 => uint 0 0 1 0   0 1 0 0   1 0 0 1   0 0 1 0   0 1 0 0   1 0 0 1
ByteAddressBuffer In : register(t0);
RWStructuredBuffer<uint4> Out : register(u0);

template <typename T> void classify(uint first, T value) {
    Out[first] = (uint4)isnan(value);
    Out[first + 1] = (uint4)isinf(value);
    Out[first + 2] = (uint4)isfinite(value);
}

[numthreads(1, 1, 1)]
void main() {
    classify(0, (float2x2)In.Load<float4>(0));
    classify(3, In.Load<half4>(16));
}
