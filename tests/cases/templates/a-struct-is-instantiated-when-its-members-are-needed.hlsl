// Naming an instance in an alias or an argument makes nothing, so it may be ill-formed, or be specialized later.
//@ u0 => int 4 2 8
//@ t0 = int 0 1 2 3 4 5 6 7 8 9
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }

template <bool Test, typename A, typename B> struct Either { typedef A type; };
template <typename A, typename B> struct Either<false, A, B> { typedef B type; };
template <typename T> struct OfMember { typename T::member value; };
template <typename T> struct OfSelf { T value; };

template <typename T> struct Version { static const int value = 1; };
typedef Version<int> Named;
template <> struct Version<int> { static const int value = 2; };

template <typename T> struct Later;
typedef Later<double> Early;
template <typename T> struct Later { T value; };

[numthreads(1, 1, 1)]
void main() {
  Either<false, OfMember<int>, OfSelf<int> >::type chosen = { In[4] };
  put(chosen.value);
  put(Named::value);
  put(sizeof(Early));
}
