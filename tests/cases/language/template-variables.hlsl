// Variable templates specialize as structs do, and a static member may be defined outside its template, even after
// the struct is first used.
//@ u0 => float 0 1 2 2.5 9
RWStructuredBuffer<float> Out : register(u0);

template <typename A, typename B> static const bool is_same = false;
template <typename T> static const bool is_same<T, T> = true;

template <typename T> struct Table { static const T entries[2]; };
static Table<int> early;
template <typename T> const T Table<T>::entries[2] = { 1, 2.5 };

[numthreads(1, 1, 1)]
void main() {
  Out[0] = is_same<int, bool>;
  Out[1] = is_same<int, int>;
  Out[2] = Table<int>::entries[1];
  Out[3] = Table<float>::entries[1];
  auto half_of = 4.5;
  const auto both = float2(half_of, half_of);
  Out[4] = both.x + both.y;
}
