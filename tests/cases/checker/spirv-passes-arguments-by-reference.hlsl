// As in DXC's SPIR-V, an `inout` parameter is its argument, so aliases see each other's writes.
//@ only spirv
//@ t0 = int 0
//@ u0 => int 11 7 7
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

static int global;
groupshared int common;

void both(inout int a, inout int b) { a += 1; b += 10; }
void overGlobal(inout int a) { a = 5; global = 7; }
void overShared(inout int a) { a = 5; common = 7; }

[numthreads(1, 1, 1)]
void main() {
  int x = In[0];
  both(x, x);
  Out[0] = x;
  overGlobal(global);
  Out[1] = global;
  overShared(common);
  Out[2] = common;
}
