// Aliased arguments are copies, written back from left to right. An assignment's right side comes first.
//@ only dxil
//@ t0 = int 0
//@ u0 => int 10 5 5 0 1 2 3 2 1 5
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

static int global;
groupshared int common;
static int calls;

void both(inout int a, inout int b) { a += 1; b += 10; }
void overGlobal(inout int a) { a = 5; global = 7; }
void overShared(inout int a) { a = 5; common = 7; }
int next() { return ++calls; }
void fraction(out float x) { x = 3.75; }
void reversed(out int2 x) { x = int2(1, 2); }

[numthreads(1, 1, 1)]
void main() {
  int x = In[0];
  both(x, x);
  Out[0] = x;
  overGlobal(global);
  Out[1] = global;
  overShared(common);
  Out[2] = common;
  int items[3] = {0, 0, 0};
  items[next()] = next();
  Out[3] = items[1];
  Out[4] = items[2];
  Out[5] = calls;
  fraction(x);
  Out[6] = x;
  int2 pair;
  reversed(pair.yx);
  Out[7] = pair.x;
  Out[8] = pair.y;
  (++x += 1)++;
  Out[9] = --x;
}
