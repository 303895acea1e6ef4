// A member that is defined outside belongs to the primary template or the partial specialization whose arguments it names,
// however it spells them, and an explicit specialization of the member wins whichever comes first.
//@ u0 => int 1 2 3 4 10 20 30 7 99
//@ t0 = int 0 1 2 3 4 5 6 7 8 9
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }

template <typename T> using Three = vector<T, 3>;
template <typename T> struct Lanes { static int count(); static const int weight; };
template <typename T> struct Lanes<vector<T, 2> > { static int count(); static const int weight; };
template <typename T> struct Lanes<vector<T, 3> > { static int count(); static const int weight; };
template <typename T, int N> struct Lanes<T[N]> { static int count(); };
int early() { return Lanes<int2>::count(); }

template <> int Lanes<bool>::count() { return 7; }
template <> const int Lanes<bool>::weight = 99;
template <typename U> int Lanes<Three<U> >::count() { return 3; }
template <typename U> int Lanes<U>::count() { return 1; }
template <typename U> int Lanes<vector<U, 1 + 1> >::count() { return 2; }
template <typename E, int Length> int Lanes<E[Length]>::count() { return Length; }
template <typename T> const int Lanes<T>::weight = 10;
template <typename T> const int Lanes<vector<T, 2> >::weight = 20;
template <typename T> const int Lanes<vector<T, 3> >::weight = 30;

[numthreads(1, 1, 1)]
void main() {
  put(Lanes<float>::count());
  put(early());
  put(Lanes<float3>::count());
  put(Lanes<float[4]>::count());
  put(Lanes<float>::weight);
  put(Lanes<int2>::weight);
  put(Lanes<uint3>::weight);
  put(Lanes<bool>::count());
  put(Lanes<bool>::weight);
}
