// A member that is a struct with no name takes its bytes, so the members after it lie where the host has them.
//@ t0 = int 0 1
//@ t1 = int 1 2 3  4 5 6
//@ u0 => int 12 6
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }
struct Item { struct { int x, y; }; int weight; };
StructuredBuffer<Item> Items : register(t1);

[numthreads(1, 1, 1)]
void main() {
  put(sizeof(Item));
  put(Items[In[1]].weight);
}
