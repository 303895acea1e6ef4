// Comparing matrices gives a bool matrix. In a buffer each bool takes 4 bytes,
// any non-zero word reads as true, and true is written as 1.
//@ t0 = float 1 8 3 9 7 2 5
//@ t1 = int 1 6 0 0 -1 0
//@ u2 => int 1 0 1 0 0 1
//@ u3 => int 1 2 0 1 2 0 1 0 1
struct Mask {
  row_major bool2x3 on;
};
StructuredBuffer<float> In : register(t0);
StructuredBuffer<Mask> Given : register(t1);
RWStructuredBuffer<Mask> Made : register(u2);
RWStructuredBuffer<int3> Out : register(u3);

[numthreads(1, 1, 1)]
void main() {
  float2x3 m = {In[0], In[1], In[2], In[3], In[4], In[5]};
  bool2x3 big = m > In[6];
  Made[0].on = !big;
  int2x3 count = (int2x3)big + (int2x3)Given[0].on;
  Out[0] = count[0];
  Out[1] = count[1];
  Out[2] = int3(any(big), all(big), all(big[1].xy));
}
