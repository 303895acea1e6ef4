// A `[noinline]` function shares statics, groupshared memory and resources with its caller.
//@ t0 = 5
//@ t1 = 40
//@ u0 => 5 15 16 40 7 8 2 20 21 45 6
StructuredBuffer<uint> In : register(t0);
StructuredBuffer<uint> Other : register(t1);
RWStructuredBuffer<uint> Out : register(u0);

static uint total = In[0];
static uint factor = 2;
groupshared uint mailbox, reply, hits;

[noinline] void add(uint x) { total += factor * x; }
[noinline] uint readTotal() { return total; }
[noinline] uint readBuffer() { return Other[0]; }
[noinline] uint answer() { reply = mailbox + 1; return mailbox; }
[noinline] uint count() { static uint calls; return ++calls; }
[noinline] void bump(uint i) { Out[i + 1] = Out[i] + 1; Out[i] = 20; }
// These two are inlined: one takes a resource, and the other is given shared memory.
[noinline] uint sum(StructuredBuffer<uint> a, StructuredBuffer<uint> b) { return a[0] + b[0]; }
[noinline] void hit(inout uint target) { InterlockedAdd(target, 1); }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = total;
    add(In[0]);
    Out[1] = total++;
    Out[2] = readTotal();
    Out[3] = readBuffer();

    mailbox = 7;
    Out[4] = answer();
    Out[5] = reply;
    count();
    Out[6] = count();

    Out[7] = 10 * factor;
    bump(7);
    Out[9] = sum(In, Other);
    hits = In[0];
    hit(hits);
    Out[10] = hits;
}
