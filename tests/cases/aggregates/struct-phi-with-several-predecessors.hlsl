// A nested struct starts as zeros, and reaches the end of a switch in a loop along four edges.
//@ t0 = uint 0 1 2 3 1 5
//@ u0 => float 1 20 40 -2 5
struct Inner { float2 sum; int last; };
struct State { uint zeros; Inner inner; uint trips; };
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  State s = (State)0;
  for (uint i = 0; i < In[5]; i++) {
    switch (In[i]) {
      case 0: s.zeros++; break;
      case 1: s.inner.sum += float2(10, 20); break;
      case 2: s.inner.last = -(int)i; break;
    }
    s.trips++;
  }
  Out[0] = s.zeros;
  Out[1] = s.inner.sum.x;
  Out[2] = s.inner.sum.y;
  Out[3] = s.inner.last;
  Out[4] = s.trips;
}
