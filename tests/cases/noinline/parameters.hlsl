// A `[noinline]` function gets and gives every kind of value, and may be a method or a template.
//@ t0 = 3
//@ u0 => 6 7  9 4 5  12 18  1 0  10 13  36  3 8
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

struct Pair {
    uint first;
    uint rest[2];
    [noinline] uint grow(uint by) { first += by; return first; }
};

[noinline] void split(uint2 x, out uint twice, inout uint next) { twice = 2 * x.x; next += x.y; }
[noinline] Pair make(uint x) { Pair pair = { x * x, x + 1, x + 2 }; return pair; }
[noinline] uint2 column(uint2x2 m, uint i) { return uint2(m[0][i], m[1][i]); }
[noinline] bool2 odd(bool flip, uint2 v) { return ((v & 1) != 0) != flip; }
template <typename T> [noinline] T square(T x) { return x * x; }
[noinline] uint nested(uint x) { if (x == 0) return 1; return square(2 * x); }
[noinline] void setFirst(out uint2 v, uint x) { v = uint2(x, 8); }

[numthreads(1, 1, 1)]
void main() {
    uint x = In[0];
    uint twice, next = 4;
    split(x, twice, next);
    Out[0] = twice;
    Out[1] = next;

    Pair pair = make(x);
    Out[2] = pair.first;
    Out[3] = pair.rest[0];
    Out[4] = pair.rest[1];

    uint2 picked = column(uint2x2(1, 4, 2, 6) * x, x - 2);
    Out[5] = picked.x;
    Out[6] = picked.y;

    bool2 odds = odd(x > 1, uint2(x + 1, x));
    Out[7] = odds.x;
    Out[8] = odds.y;

    for (uint i = 1; i <= x; i += 2)
        Out[9 + i / 2] = pair.grow(i);
    Out[11] = nested(x);

    uint2 table[4];
    setFirst(table[x], x);
    Out[12] = table[x].x;
    Out[13] = table[x].y;
}
