// A template's default argument need not suit every instance.
//@ t0 = int 5
//@ u0 => int 10
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

struct Same { int apply(int x) { return x; } static Same make() { Same same; return same; } };
struct Twice { int apply(int x) { return 2 * x; } };
template <typename Map> int through(int x, Map map = Same::make()) { return map.apply(x); }

[numthreads(1, 1, 1)]
void main() {
  Twice twice;
  Out[0] = through(In[0], twice);
}
