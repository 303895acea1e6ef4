// The traits answer for scalars alone, and `enable_if` chooses an overload by them.
//@ u0 => 1 1 1 0 0  1 1 0 0 1  10 20 30
#include <enable_if>
#include <type_traits>
RWStructuredBuffer<uint> Out : register(u0);

template <typename T>
typename hlsl::enable_if<hlsl::is_signed<T>::value, uint>::type kind(T value) { return 10 * value; }

template <typename T>
typename hlsl::enable_if<!hlsl::is_signed<T>::value, uint>::type kind(T value) { return 20 * value; }

[numthreads(1, 1, 1)]
void main() {
  Out[0] = hlsl::is_arithmetic<int>::value;
  Out[1] = hlsl::is_arithmetic<uint64_t>::value;
  Out[2] = hlsl::is_arithmetic<half>::value;
  Out[3] = hlsl::is_arithmetic<bool>::value;
  Out[4] = hlsl::is_arithmetic<float2>::value;

  Out[5] = hlsl::is_signed<int>::value;
  Out[6] = hlsl::is_signed<double>::value;
  Out[7] = hlsl::is_signed<uint>::value;
  Out[8] = hlsl::is_signed<uint64_t>::value;
  Out[9] = hlsl::is_signed<uint2>::value;

  Out[10] = kind(int(1));
  Out[11] = kind(1u);
  Out[12] = kind(3.0f);
}
