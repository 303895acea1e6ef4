// A template sees the names that stand before it. A later function is found only through the namespace of an
// argument's type, in a call that depends on the parameters.
//@ u0 => int 1 1 2 1 2 1 10 1
RWStructuredBuffer<int> Out : register(u0);

struct S { int x; };
int scalar(float x) { return 1; }
int wide(float2 x) { return 1; }
template <typename T> int own(T x) { return 1; }
static const int amount = 10;

template <typename T> int fixed_scalar(T a) { return scalar(1); }
template <typename T> int given_scalar(T a) { return scalar(a); }
template <typename T> int given_vector(T a) { T copy = a; return wide(copy); }
template <typename T> int fixed_vector(T a) { int2 local = 1; return wide(local); }
template <typename T> int given_struct(T a) { return own(a); }
template <typename T> int fixed_struct(T a, S s) { return own(s); }
namespace N { template <typename T> int shadowed(T a) { return amount; } }
template <typename T> struct Box { int get() { return scalar(1); } };

int scalar(int x) { return 2; }
int wide(int2 x) { return 2; }
int own(S s) { return 2; }
namespace N { static const int amount = 20; }

[numthreads(1, 1, 1)]
void main() {
  S s = { 0 };
  Box<int> box;
  Out[0] = fixed_scalar(0);
  Out[1] = given_scalar(s.x);
  Out[2] = given_vector(int2(1, 2));
  Out[3] = fixed_vector(0);
  Out[4] = given_struct(s);
  Out[5] = fixed_struct(0, s);
  Out[6] = N::shadowed(0);
  Out[7] = box.get();
}
