// Whether `(n) - 1` is a cast and `n < 2` a comparison depends on what `n` means just there.
//@ u0 => int 4 -1 6 4 4 -1   2 -1 2 6   -4 8   1 1 1
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }

namespace types { typedef int n; }
namespace values { static const int n = 3; }
struct HasValue { static const int n = 5; };
struct HasType { using n = int; };
typedef HasValue ValueAlias;
using TypeAlias = HasType;
interface Callable { int call(); };

// A method sees the members after it, and those of every base.
struct LaterField { int call() { return (n) - 1; } int n; };
struct LaterType { int call() { return (m) - 1; } using m = int; };
struct LaterTemplate { int call() { return twice<3>(); } template <int N> int twice() { return 2 * N; } };
struct AliasedBase : ValueAlias { int call() { return (n) - 1; } };
struct TwoBases : HasValue, Callable { int call() { return (n) - 1; } };
struct Outside : HasType { int operator()(); };
int Outside::operator()() { return (n) - 1; }

int usingDeclaration() { using values::n; return (n) - 1; }
int usingTypes() { using namespace types; return (n) - 1; }
int usingValues() { using namespace values; return (n) - 1; }
int localEnumerator() { enum { n = 7 }; return (n) - 1; }

template <class T> struct size {};
template <bool B> struct Truth { static const int value = B; };
template <class T> int dependentMember() { return Truth<T::size < 2>::value; }
struct Small { static const int size = 1; };
struct Counted { int size; };
struct Parameter {
  int call(int later) { return later < 2; }
  template <int N> struct later {};
};

[numthreads(1, 1, 1)]
void main() {
  LaterField field = { 5 };
  LaterType type;
  LaterTemplate later;
  AliasedBase aliased;
  TwoBases two;
  Outside outside;
  put(field.call());
  put(type.call());
  put(later.call());
  put(aliased.call());
  put(two.call());
  put(outside());

  put(usingDeclaration());
  put(usingTypes());
  put(usingValues());
  put(localEnumerator());
  put(2 * (TypeAlias::n) - 1.5 * 2);
  put(2 * (ValueAlias::n) - 1 * 2);

  Counted counted = { 1 };
  Parameter parameter;
  put(dependentMember<Small>());
  put(counted.size < 2 && 3 > (1));
  put(parameter.call(1));
}
