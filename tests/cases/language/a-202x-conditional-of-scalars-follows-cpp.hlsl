// In HLSL 202x the wider of two integers gives the type, and a vector condition its first element.
//@ flags -HV 202x
//@ t0 = int 0 1 -8
//@ u0 => int 2 1 1
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  bool2 flags = bool2(In[0], In[1]);
  Out[0] = flags ? 1 : 2;
  Out[1] = flags.yx ? 1 : 2;
  Out[2] = (flags.x ? (uint)In[1] : (int64_t)In[2]) < 0;
}
