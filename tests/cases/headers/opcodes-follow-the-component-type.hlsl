// The selectors choose the signed, the unsigned or the float instruction.
//@ only spirv
//@ t0 = int -8 2
//@ u0 => int -4 0x7ffffffc 8 -6 -10 -16  float -4 8 -8 4294967296  int -8 -8 -1 0 -1
#include <vk/opcode_selector.h>
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);
using namespace vk::util;

[numthreads(1, 1, 1)]
void main() {
  int a = In[0];
  int b = In[1];
  Out[0] = ArithmeticSelector<int>::Div(a, b);
  Out[1] = ArithmeticSelector<uint>::Div(uint(a), uint(b));
  Out[2] = ArithmeticSelector<int>::Negate(a);
  Out[3] = ArithmeticSelector<int>::Add(a, b);
  Out[4] = ArithmeticSelector<int>::Sub(a, b);
  Out[5] = ArithmeticSelector<int>::Mul(int2(b, a), int2(b, b)).y;

  Out[6] = asuint(ArithmeticSelector<float>::Div(float(a), float(b)));
  Out[7] = asuint(ArithmeticSelector<float>::Negate(float(a)));
  Out[8] = asuint(ConversionSelector<int, float>::Convert<float>(a));
  Out[9] = asuint(ConversionSelector<uint, float>::Convert<float>(uint(a)));

  Out[10] = ConversionSelector<float, int>::Convert<int>(float(a));
  Out[11] = ConversionSelector<int, uint>::Convert<uint>(a);
  // The sign of the target decides how an integer is extended.
  Out[12] = uint(ConversionSelector<int, int64_t>::Convert<int64_t>(a) >> 32);
  Out[13] = uint(ConversionSelector<int, uint64_t>::Convert<uint64_t>(a) >> 32);
  Out[14] = uint(ConversionSelector<uint, int64_t>::Convert<int64_t>(uint(a)) >> 32);
}
