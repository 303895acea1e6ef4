// Whether `(n) - 1` is a cast and `n < 1` opens arguments goes by the declaration of `n` that is in sight.
//@ u0 => int 2 1 -1 4 4 1 6 3 1 2
//@ t0 = int 0 1 2 3 4 5 6 7 8 9
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }

static const int n = 3;
namespace values { static const int size = 0; enum { Mode = 7 }; }
namespace types {
  typedef int n;
  struct Mode {};
  template <int N> struct size { static const int value = N; };
  int negated() { return (n) - 1; }
}
struct Field { int Mode; int less(); };
int Field::less() { return (Mode) - 1; }
namespace types { int reopened() { return size<4>::value; } }
template <typename T> int is_small() { return T::size < 1; }
struct Empty { static const int size = 0; };
namespace values { int mode() { return (Mode) - 1; } }
int local_type() { typedef float cursor; return (cursor) + 3; }

[numthreads(1, 1, 1)]
void main() {
  put((n) - 1);
  put(values::size < 1);
  put(types::negated());
  Field field = { In[5] };
  put(field.less());
  put(types::reopened());
  put(is_small<Empty>());
  put(values::mode());
  put(local_type());
  put(values::size < 1 && n > 2);
  put((cursor) - 7);
}
