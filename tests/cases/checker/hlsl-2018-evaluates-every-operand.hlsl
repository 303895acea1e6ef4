// Before 2021, logic works on each element without short circuits, and a loop's variable outlives it.
//@ flags -HV 2018
//@ flags -HV 2016
//@ t0 = int 0 3
//@ u0 => int 3 0 1 7 3 3 2 3
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

static int calls;
bool counted() { return ++calls; }
struct First { int a; };
struct Second { int b; };

[numthreads(1, 1, 1)]
void main() {
  bool unused = In[0] && counted();
  unused = In[1] ? counted() : counted();
  Out[0] = calls;
  int2 v = int2(In[0], In[1]);
  bool2 both = v && 1;
  Out[1] = both.x;
  Out[2] = both.y;
  int2 chosen = v ? v : 7;
  Out[3] = chosen.x;
  Out[4] = chosen.y;
  for (int i = 0; i < In[1]; i++) {}
  Out[5] = i;
  for (int i = 0; i < 2; i++) {}
  Out[6] = i;
  First first = {In[1]};
  Second second = first;
  Out[7] = second.b;
}
