// A method changes its own object, a derived struct passes as its base, and a call looks in its arguments' namespaces.
//@ t0 = int 4
//@ u0 => int 6 106 16 4 32 11 3 9
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

namespace shapes {
struct Base {
  int size;
  static const int limit = 3;
  void grow() { size++; }
  int report() { return size; }
};
struct Derived : Base {
  int extra;
  int report() { return Base::report() + extra; }
};
int doubled(Base base) { return 2 * base.size; }
int abs(int x) { return 11; }
}

void growByTen(inout shapes::Base base) { base.size += 10; }

enum Level { Low = 1, High = Low + 8 };

[numthreads(1, 1, 1)]
void main() {
  shapes::Derived derived = {In[0], 100};
  const shapes::Derived before = derived;
  derived.grow();
  derived.grow();
  Out[0] = derived.size;
  Out[1] = derived.report();
  growByTen(derived);
  Out[2] = derived.shapes::Base::report();
  Out[3] = before.size;
  Out[4] = doubled(derived);
  Out[5] = shapes::abs(-1);
  using namespace shapes;
  Out[6] = Base::limit;
  Level flags = Low | High;
  Out[7] = flags;
}
