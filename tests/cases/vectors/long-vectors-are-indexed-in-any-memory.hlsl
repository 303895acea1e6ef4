// A run-time index reads and writes one element of a local, a static, a table, groupshared memory
// or a buffer.
//@ model 6.9
//@ long vectors
//@ flags -O3
//@ flags -Od
//@ t0 = int 4 1
//@ u0 = int 0*42 => int 0 1 4 9 -1 25   0 1 4 9 6 25   7 7 7 7 8 7   1 1 1 1 3 1
//@   11 2 1 4 32 0   0 0 0 0 5 0   7 8 9 10 11 12
typedef vector<int, 6> Ints;
struct Pair { int tag; Ints values; };

StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<Ints> Out : register(u0);
static const Ints table[2] = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 };
static Pair pairs[2];
groupshared Ints counts;
groupshared vector<bool, 6> flags[2];

[shader("compute")]
[numthreads(1, 1, 1)]
void main() {
    int four = In[0];
    int one = In[1];

    Ints squares;
    for (int i = 0; i < four + 2; i++)
        squares[i] = i * i;
    Ints copy = squares;
    squares[four] = -1;
    copy[4] = 6;
    Out[0] = squares;
    Out[1] = copy;

    pairs[one].values = 7;
    pairs[one].values[four]++;
    Out[2] = pairs[1].values;

    counts = 1;
    flags[one] = squares > 3;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(counts[four], 2);
    GroupMemoryBarrierWithGroupSync();
    Out[3] = counts;

    Out[4] = Ints(table[one][four], table[0][one], flags[1][four + 1], copy[one + 1],
                  (copy + 26)[four], pairs[0].values[one]);
    Out[5][four] = 5;
    Out[6] = table[one];
}
