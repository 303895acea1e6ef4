// Deduction sees through vectors, arrays and other templates, and the most specific specialization wins.
//@ t0 = int 2 3
//@ u0 => int 1 2 3 5 3 9 6 12 20 7 1 0 4
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

template <typename T> struct Kind { static const int id = 1; };
template <typename T, int N> struct Kind<vector<T, N> > { static const int id = 2; };
template <> struct Kind<bool> { static const int id = 3; };

template <typename T, int N> T sum(vector<T, N> v) { return dot(v, (vector<T, N>)1); }
template <typename T, uint N> uint count(T items[N]) { return N; }

template <typename T = int, int Scale = 3> struct Box {
  T value;
  T scaled();
  template <int More> T plus() { return value + More; }
};
template <typename T, int Scale> T Box<T, Scale>::scaled() { return value * Scale; }
template <typename T, int Scale> int scaleOf(Box<T, Scale> box) { return Scale; }

template <typename T> T later(T x);
int early(int x) { return later(x); }
template <typename T> T later(T x) { return x + 5; }

template <bool Holds, typename T> struct EnableIf {};
template <typename T> struct EnableIf<true, T> { typedef T type; };
template <typename T> typename EnableIf<sizeof(T) == 4, int>::type isWord(T x) { return 1; }
template <typename T> typename EnableIf<sizeof(T) != 4, int>::type isWord(T x) { return 0; }

template <typename T> using Pair = vector<T, 2>;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = Kind<float>::id;
  Out[1] = Kind<float3>::id;
  Out[2] = Kind<bool>::id;
  Pair<int> pair = int2(In[0], In[1]);
  Out[3] = sum(pair);
  float three[3] = {1, 2, 3};
  Out[4] = count(three);
  Box<> plain = {In[1]};
  Out[5] = plain.scaled();
  Box<uint, 6> six = {In[0]};
  Out[6] = scaleOf(six);
  Out[7] = six.scaled();
  Out[8] = six.plus<18>();
  Out[9] = early(In[0]);
  Out[10] = isWord(In[0]);
  Out[11] = isWord(pair);
  Out[12] = sizeof(Box<>);
}
