// A static member is set where it is defined, not where its struct declares it. A method changes even a const object.
//@ t0 = int 4
//@ u0 => int 5 50 13 40
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }
struct Limits { static const int count; static int scaled; };
static const int base = In[0];
const int Limits::count = base + 1;
static int factor = 10;
static int Limits::scaled = Limits::count * factor;

struct Sequence { int state; int next() { return state = state * 3 + 1; } };

[numthreads(1, 1, 1)]
void main() {
  put(Limits::count);
  put(Limits::scaled);
  const Sequence sequence = { In[0] };
  put(sequence.next());
  put(sequence.next());
}
