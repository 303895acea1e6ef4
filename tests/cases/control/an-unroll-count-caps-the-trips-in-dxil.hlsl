// `[unroll(N)]` stops a loop after N trips, whether or not its end is known.
//@ only dxil
//@ t0 = int 1 10 2
//@ u0 => int 4 4 2
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }

int trips(int end) {
  int count = 0;
  [unroll(4)] for (int i = 0; i < end; i++) count += In[0];
  return count;
}

[numthreads(1, 1, 1)]
void main() {
  put(trips(10));
  put(trips(In[1]));
  put(trips(In[2]));
}
