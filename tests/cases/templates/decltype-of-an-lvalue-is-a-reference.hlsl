// `__decltype` of an lvalue other than a name is a reference, which is a template argument of its own.
//@ u0 => int 1 2 3 4   1 3 1 1 3 1 2 4   1 1   0 1   7
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }

static int cells[2];
static const int table[2] = { 1, 2 };

template <class T> struct Id { static const int value = 0; };
template <> struct Id<int> { static const int value = 1; };
template <> struct Id<const int> { static const int value = 2; };
template <> struct Id<__decltype(cells[0])> { static const int value = 3; };
template <> struct Id<__decltype(table[0])> { static const int value = 4; };

// There are no arrays of references.
template <class T> struct Void { using type = void; };
template <class T, class = void> struct IsReference { static const int value = 1; };
template <class T> struct IsReference<T, typename Void<T[1]>::type> { static const int value = 0; };

struct Pair { int first; int2 second; static const int count = 2; };
static const int constant = 5;

template <int N> void parameters(inout int both) {
  put(Id<__decltype(N)>::value);
  put(IsReference<__decltype(both)>::value);
}
int add(int left, __decltype(left) right) { return left + right; }

[numthreads(1, 1, 1)]
void main() {
  int local = 0;
  Pair pair = (Pair)0;
  put(Id<__decltype(local)>::value);
  put(Id<__decltype(constant)>::value);
  put(Id<__decltype((local))>::value);
  put(Id<__decltype((constant))>::value);

  put(Id<__decltype(pair.first)>::value);
  put(Id<__decltype(pair.second.x)>::value);
  put(Id<__decltype(local + 1)>::value);
  put(Id<__decltype(local++)>::value);
  put(Id<__decltype(++local)>::value);
  put(Id<__decltype(add(1, 2))>::value);
  put(Id<__decltype(Pair::count)>::value);
  put(Id<__decltype(pair.count)>::value);

  parameters<1>(local);
  put(IsReference<int>::value);
  put(IsReference<__decltype(cells[1])>::value);
  put(add(3, 4.5));
}
