// C++'s partial ordering: a specialization wins if the others match all that it matches.
//@ u0 => int 0 1 2 3 4 5 6 7 1 2 3
//@ t0 = int 0 1 2 3 4 5 6 7 8 9
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }

template <typename A, typename B> struct Pick { static const int value = 0; };
template <typename A> struct Pick<A, A> { static const int value = 1; };
template <typename A, int N> struct Pick<vector<A, N>, vector<A, N> > { static const int value = 2; };
template <typename A> struct Pick<vector<A, 2>, vector<A, 2> > { static const int value = 3; };
template <typename A, typename B> struct Pick<const A, B> { static const int value = 4; };
template <typename A, typename B, int N> struct Pick<A[N], B> { static const int value = 5; };
template <typename A, typename B, int N, int M> struct Pick<A[N][M], B> { static const int value = 6; };
template <> struct Pick<bool2, bool2> { static const int value = 7; };

template <typename A, typename B> int choose(A a, B b) { return 1; }
template <typename A> int choose(A a, A b) { return 2; }
template <typename A, int N> int choose(vector<A, N> a, vector<A, N> b) { return 3; }

[numthreads(1, 1, 1)]
void main() {
  put(Pick<int, float>::value);
  put(Pick<int, int>::value);
  put(Pick<int3, int3>::value);
  put(Pick<int2, int2>::value);
  put(Pick<const int, float>::value);
  put(Pick<int[2], float>::value);
  put(Pick<int[2][3], float>::value);
  put(Pick<bool2, bool2>::value);
  put(choose(In[0], 1.0f));
  put(choose(In[0], In[1]));
  put(choose(int2(1, 2), int2(3, 4)));
}
