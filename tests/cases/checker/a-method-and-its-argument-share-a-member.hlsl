// A local that only one argument names is passed itself on both targets, even if it is a part of the object.
//@ t0 = int 1
//@ u0 => int 4
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);
struct Counter { int count; void restart(inout int target) { target = 3; count += 1; } };

[numthreads(1, 1, 1)]
void main() {
  Counter counter = { In[0] };
  counter.restart(counter.count);
  Out[0] = counter.count;
}
