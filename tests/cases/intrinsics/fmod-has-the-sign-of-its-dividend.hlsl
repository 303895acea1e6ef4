// 0.9 is just short of nine times 0.1, yet their quotient rounds to 9. SPIR-V leaves that to the driver.
//@ only dxil
//@ t0 = float 0.9 0.1 -7.5 2
//@ u0 => float 1 -1.5 1.5
StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = fmod(In[0], In[1]) >= 0;
  Out[1] = fmod(In[2], In[3]);
  Out[2] = fmod(-In[2], In[3]);
}
