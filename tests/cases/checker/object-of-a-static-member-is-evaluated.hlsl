// The object before a static method, a static field or an enumerator is unused, but its effects happen.
//@ u0 => int 7 1 3 2 5 3 4 4 1
RWStructuredBuffer<int> Out : register(u0);

struct S {
  static int f() { return 7; }
  static int count;
  enum E { three = 3 };
};
int S::count = 0;

static int calls = 0;
int next() { return calls++; }

[numthreads(1, 1, 1)]
void main() {
  S a[8];
  int i = 0;
  Out[0] = a[i++].f();
  Out[1] = i;
  Out[2] = a[i++].three;
  Out[3] = i;
  a[i += 1].count = 5;
  Out[4] = S::count;
  Out[5] = i;
  (i++, a[0]).f();
  Out[6] = i;
  int sized[a[0].three + 1];
  Out[7] = sizeof(sized) / 4;
  a[next()].f();
  Out[8] = calls;
}
