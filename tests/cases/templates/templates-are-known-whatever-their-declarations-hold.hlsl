// Long headers, parentheses in a result and `typename` in expressions do not hide a template.
//@ u0 => int 3 4 1 2 6 5 8 3 3 2 1
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }

template <bool B, class T = void> struct EnableIf {};
template <class T> struct EnableIf<true, T> { using type = T; };

#define TIMES8(x) x && x && x && x && x && x && x && x
#define LONG_TEST(T) TIMES8(TIMES8(sizeof(T) > 0))
template <int N, typename EnableIf<(LONG_TEST(N)), bool>::type = true> int longHeader() { return N; }
template <int N> __decltype(N) fromDecltype() { return N; }
template <int N, bool IsSmall = N < 3> struct Compares { static const int value = IsSmall; };
template <int N> static const int table[2] = { N, N + 1 };

struct Traits { using scalar = int; };
template <class T> int constructs(typename T::scalar first = typename T::scalar(2.5)) {
  return first + typename T::scalar(4.5);
}
template <class R, class C> R choose(C condition, R a, R b) { return condition ? a : b; }
template <class T = int[2]> struct Bytes { static const int value = sizeof(T); };

template <class T> struct Form { static const int value = 0; };
template <class T> struct Form<const T> { static const int value = 1; };
template <class T, int N> struct Form<T[N]> { static const int value = 2; };
template <class T, int N> struct Form<const T[N]> { static const int value = 3; };

struct Base {
  int get(int x) { return 1; }
  int operator()(int x) { return 2; }
};
struct Derived : Base {
  using Base::get;
  using Base::operator();
  int get(int x) { return 3; }
  int operator()(int x, int y) { return 4; }
};

[numthreads(1, 1, 1)]
void main() {
  put(longHeader<3>());
  put(fromDecltype<4>());
  put(Compares<2>::value);
  put(table<1>[1]);
  put(constructs<Traits>());
  put(choose<int, bool>(bool(cursor), 5, 0));
  put(Bytes<>::value);
  put(Form<const int[2]>::value);
  Derived derived;
  put(derived.get(1));
  put(derived(1));
  put(derived.::Base::get(1));
}
