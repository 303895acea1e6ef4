// A struct of vectors and scalars of several types, zeroed and then updated field by field in a loop.
//@ t0 = uint 5
//@ u1 => int 10 15 10 5 31 62
struct State { double total; int4 counts; uint steps; float3 position; };

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  State s = (State)0;
  [loop] for (uint k = 0; k < In[0]; k++) {
    s.total += (double)k;
    s.counts += int4(1, 2, 3, k);
    s.steps++;
    s.position = s.position * 2 + float3(1, 0, 2);
  }
  Out[0] = (int)s.total;
  Out[1] = s.counts.z;
  Out[2] = s.counts.w;
  Out[3] = s.steps;
  Out[4] = s.position.x;
  Out[5] = s.position.z;
}
