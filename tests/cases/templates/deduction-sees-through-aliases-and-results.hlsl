// An alias is the type that it names, a resource gives its element, and an explicit specialization may take its
// arguments from its result.
//@ u0 => int 3 6 1 0 2 0 100 200 4 1 0
//@ t0 = int 0 1 2 3 4 5 6 7 8 9
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }

template <typename T> using Pair = vector<T, 2>;
template <typename T> using Same = T;
template <typename T, int N> using Row = T[N];
template <typename T> using Input = StructuredBuffer<T>;
template <typename A, typename B = int> struct Both {};
template <typename B> using Flipped = Both<float, B>;

template <typename T> T third(Input<T> from) { return from[3]; }
template <typename T> T second(Pair<Same<T> > pair) { return pair.y; }
template <typename T> struct Kind { static const int value = 0; };
template <typename T> struct Kind<Pair<T> > { static const int value = 1; };
template <typename T> struct Kind<Flipped<T> > { static const int value = 2; };
template <typename T, int N> struct Kind<Row<T, N> > { static const int value = N; };
template <typename T> struct IsUnsized { static const int value = 0; };
template <typename T> struct IsUnsized<T[]> { static const int value = 1; };

template <typename T> T largest();
template <> int largest() { return 100; }
template <> float2 largest() { return 200; }

[numthreads(1, 1, 1)]
void main() {
  put(third(In));
  put(second(int2(In[5], In[6])));
  put(Kind<int2>::value);
  put(Kind<int3>::value);
  put(Kind<Both<float> >::value);
  put(Kind<Both<int> >::value);
  put(largest<int>());
  put(largest<float2>().y);
  put(Kind<float[4]>::value);
  put(IsUnsized<int[]>::value);
  put(IsUnsized<int[2]>::value);
}
