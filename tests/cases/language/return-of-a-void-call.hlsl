// `return f();` in a void function calls f, copies its outputs back, and then leaves.
//@ t0 = int 7 4
//@ u1 => int 7 1007
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

void add(inout int sum, int amount) { sum += amount; }
void addIfOdd(inout int sum, int amount) {
  if (amount & 1)
    return add(sum, amount);
  sum += 1000;
}

[numthreads(1, 1, 1)]
void main() {
  int sum = 0;
  addIfOdd(sum, In[0]);
  Out[0] = sum;
  addIfOdd(sum, In[1]);
  Out[1] = sum;
}
