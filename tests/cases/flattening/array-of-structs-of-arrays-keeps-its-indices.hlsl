// Each element is written once with a number made of its indices, so a wrong stride at any level shows.
//@ t0 = 3 2
//@ u0 => 2101 1011 212 102  2101 1011 212 102
struct Inner { uint2 pairs[2]; };
struct Outer { Inner inner[2]; uint triple[3]; bool flag; };
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint4> Out : register(u0);

groupshared Outer shared_items[3];

#define FILL(items) \
    for (uint i = 0; i < In[0]; i++) { \
        for (uint j = 0; j < In[1] * 4; j++) \
            items[i].inner[j / 4].pairs[j / 2 % 2][j % 2] = i * 1000 + j / 4 * 100 + j / 2 % 2 * 10 + j % 2; \
        for (uint k = 0; k < In[0]; k++) \
            items[i].triple[k] = i * 100 + (i - 1) * 10 + k; \
        items[i].flag = i; \
    }
#define READ(items) \
    uint4(items[2].inner[1].pairs[0].y, items[1].inner[0].pairs[In[1] - 1].y, \
          items[In[1]].triple[2], items[1].triple[In[1]] * items[1].flag + items[0].flag)

[numthreads(1, 1, 1)]
void main() {
    Outer local[3];
    { FILL(local) }
    { FILL(shared_items) }
    Out[0] = READ(local);
    Out[1] = READ(shared_items);
}
