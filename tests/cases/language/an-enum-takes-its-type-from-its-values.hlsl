// An enum with no base is unsigned unless a value is negative, and has 64 bits if one needs them. Beside a literal or
// an `int`, one of 32 bits is an `int`.
//@ u0 => int 3 1 -2 1 1 1 2 4 8 8 1 0 1
//@ t0 = int 0 1 2 3 4 5 6 7 8 9
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }

enum Filter { Nearest, Linear, Cubic, Anisotropic };
enum Offset { Back = -2, Forward = 1 };
enum { Invalid = 0xFFFFFFFF };
enum Wide { Big = 0x100000000ull, Bigger = Big * 2 };
enum Mixed { Low = -1, High = 0x80000000 };
struct Sampling { Filter filter : 2; };
struct Stepping { Offset offset : 2; };

[numthreads(1, 1, 1)]
void main() {
  Sampling sampling = { (Filter)In[3] };
  put(sampling.filter);
  put(sampling.filter == Anisotropic);
  Stepping stepping = { (Offset)-In[2] };
  put(stepping.offset);
  put((float)Invalid > 0);
  put((uint64_t)(uint)-In[1] == Invalid);
  put((uint64_t)Big >> 32);
  put((uint64_t)Bigger >> 32);
  put(sizeof(Filter));
  put(sizeof(Wide));
  put(sizeof(Mixed));
  put((Filter)In[0] - 1 < 0);
  put(Invalid > In[1]);
  put(Invalid > (uint)In[1]);
}
