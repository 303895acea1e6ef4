// The operand of `__decltype` is not evaluated, and what it calls needs no body.
//@ u0 => int 5 1 1 1 1 1 0 7 2
//@ t0 = int 0 1 2 3 4 5 6 7 8 9
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }

template <typename A, typename B> struct Same { static const bool value = false; };
template <typename A> struct Same<A, A> { static const bool value = true; };
template <typename T> T declval();
template <typename T> struct Void { typedef void type; };
template <typename T, typename = void> struct HasSize { static const bool value = false; };
template <typename T> struct HasSize<T, typename Void<__decltype(declval<T>().size)>::type> {
  static const bool value = true;
};
struct Sized { uint size; static const int limit = 7; };

[numthreads(1, 1, 1)]
void main() {
  float2 half_way = In[5] * 0.5f;
  __decltype(half_way * 2) doubled = half_way * 2;
  put(doubled.y);
  put(Same<__decltype(dot(half_way, half_way)), float>::value);
  const int fixed = In[1];
  put(Same<__decltype(fixed), const int>::value);
  put(Same<__decltype(declval<Sized>().size > 1), bool>::value);
  put(Same<__decltype(Sized::size), uint>::value);
  put(HasSize<Sized>::value);
  put(HasSize<float>::value);
  Sized sized;
  put(__decltype(sized)::limit);
  int count = In[2];
  typedef __decltype(count++) Counter;
  put((Counter)count);
}
