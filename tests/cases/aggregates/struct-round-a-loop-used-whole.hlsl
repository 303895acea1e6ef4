// A struct carried round a loop is also stored whole, inside the loop and after it, and swapped with another.
//@ t0 = uint 3
//@ u1 => float 0 0 0 0 0 0 0 0 100 100 100 100 100 100 100 100 1 2 3 4 -1 -1 -1 -1 101 102 103 104 99 99 99 99
struct Pair { float4 a; float4 b; };

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<Pair> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Pair p = (Pair)0, q = (Pair)100;
  [loop] for (uint k = 0; k < In[0]; k++) {
    Out[k] = p;
    p.a += float4(1, 2, 3, 4);
    p.b -= 1;
    Pair old = p;
    p = q;
    q = old;
  }
  Out[In[0]] = p;
}
