// What hlslc allows beyond DXC must not make a specialization or an overload viable.
//@ u0 => int 1 0   1 0   1 0 0   1 0   1 0 1   0   2   1 2
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }

template <class T> T declval() {}
template <class T> struct Void { using type = void; };
template <bool B, class T = void> struct EnableIf {};
template <class T> struct EnableIf<true, T> { using type = T; };

#define IS_VALID(Name, expression) \
  template <class T, class = void> struct Name { static const int value = 0; }; \
  template <class T> struct Name<T, typename Void<__decltype(expression)>::type> { \
    static const int value = 1; \
  };

template <class T> void takeThree(vector<T, 3> v) {}
void fill(out int value) { value = 0; }
struct Field { int x; void get(out int value) { value = x; } };
struct Static { static const int x = 1; static int get() { return x; } };

IS_VALID(HasThree, takeThree(declval<T>()))
IS_VALID(FromZero, T(0))
IS_VALID(HasStaticX, T::x)
IS_VALID(HasX, declval<T>().x)
IS_VALID(MethodFills, declval<T>().get(declval<int>()))
IS_VALID(FunctionFills, fill(declval<T>()))
IS_VALID(HasStaticGet, T::get)

// An element of an array is no constant to DXC.
static const int sizes[2] = { 2, 3 };
template <int N> struct Sized {};
template <int I, class T> struct Fits { static const int value = 0; };
template <int I> struct Fits<I, Sized<sizes[I]> > { static const int value = 1; };

// Substitution stops at the result, before it would instantiate Broken<int>.
template <class T> struct Broken { using type = typename T::missing; };
template <class T> typename EnableIf<sizeof(T) == 8, int>::type pick(T a, typename Broken<T>::type b) { return 1; }
template <class T> int pick(T a, int b) { return 2; }

template <int N> typename EnableIf<(N > 1), int>::type byValue() { return 1; }
template <int N> typename EnableIf<!(N > 1), int>::type byValue() { return 2; }

[numthreads(1, 1, 1)]
void main() {
  put(HasThree<int3>::value);
  put(HasThree<int4>::value);
  put(FromZero<int>::value);
  put(FromZero<int2>::value);
  put(HasStaticX<Static>::value);
  put(HasStaticX<Field>::value);
  put(HasStaticX<int>::value);
  put(HasX<int2>::value);
  put(HasX<int>::value);
  put(MethodFills<Field>::value);
  put(FunctionFills<int>::value);
  put(HasStaticGet<Static>::value);
  put(Fits<0, Sized<2> >::value);
  put(pick((int)1, (int)1));
  put(byValue<2>());
  put(byValue<1>());
}
