// HLSL 2021: templates, specialisation, overloaded operators, bit-fields and short-circuit logic.
//@ t0 = int 2 3 5 4
//@ u1 => int 6 27 4 -3 1 2 6
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

namespace math {
  template <typename T, int N> struct Ring {
    T items[N];
    T operator[](int i) { return items[i % N]; }
    Ring operator+(Ring other) {
      Ring sum;
      for (int i = 0; i < N; i++) sum.items[i] = items[i] + other.items[i];
      return sum;
    }
  };
  template <int N> int power(int x) { return x * power<N - 1>(x); }
  template <> int power<0>(int x) { return 1; }
}
enum class Mode : uint { Off, Low, High };
struct Bits { uint low : 4; int middle : 5; uint rest : 23; };
static int calls;
bool counted(bool result) { calls++; return result; }

[numthreads(1, 1, 1)]
void main() {
  math::Ring<int, 3> ring = { In[0], In[1], In[2] };
  math::Ring<int, 3> doubled = ring + ring;
  Out[0] = doubled[In[3]];
  Out[1] = math::power<3>(In[1]);
  Bits bits = (Bits)0;
  bits.low = 18 + In[0];
  bits.middle = -In[1];
  Out[2] = bits.low;
  Out[3] = bits.middle;
  Out[4] = (counted(In[0] > 5) && counted(true)) || counted(true);
  Out[5] = calls;
  Out[6] = (uint)Mode::High + sizeof(Bits);
}
