// The members before an array do not shift its elements, in local, static or groupshared memory.
//@ t0 = 1 2
//@ u0 => 1 2 7 4 5 6 9  1 2 7 4 5 6 9  1 2 7 4 5 6 9
struct Holder { uint first; uint2 items[2]; uint middle; uint last[1]; };
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<Holder> Out : register(u0);

static Holder kept;
groupshared Holder shared_holder;

#define FILL(h) \
    h.first = 1; h.items[0] = uint2(2, 3); h.items[In[0]] = uint2(4, 5); h.middle = 6; h.last[In[0] - 1] = 9; \
    h.items[In[1] - 2][In[0]] = 7

[numthreads(1, 1, 1)]
void main() {
    Holder local;
    FILL(local);
    FILL(kept);
    FILL(shared_holder);
    Out[0] = local;
    Out[1] = kept;
    Out[2] = shared_holder;
}
