// Globals are initialized in the order of their declarations, and a static local when it is first reached.
//@ t0 = int 3 50
//@ u0 => int 3 4 2 51 52 0 7 8
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

static int calls;
int next() { return In[0] + calls++; }
static int first = next();
static int second = next();
static int untouched[2];

int ticket(int start) {
  static int last = start;
  return ++last;
}

struct Table { static const int steps[2]; int step(int i) { return steps[i]; } };
const int Table::steps[2] = {7, 8};

[numthreads(1, 1, 1)]
void main() {
  Out[0] = first;
  Out[1] = second;
  Out[2] = calls;
  Out[3] = ticket(In[1]);
  Out[4] = ticket(0);
  Out[5] = untouched[In[0] & 1];
  Table table;
  Out[6] = table.step(0);
  Out[7] = Table::steps[In[0] & 1];
}
