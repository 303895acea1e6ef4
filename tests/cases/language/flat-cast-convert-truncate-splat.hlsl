// An elementwise cast converts each scalar by value, drops surplus source scalars,
// and copies a lone scalar, evaluated once, into every field.
//@ t0 = float 2.75 -3.5 4.0 -5.0
//@ u1 => float 2 -3.5 4 -5 1 2.75 -3 4 2.75 2 1 1
struct Left { float2 f; int i[2]; bool b; };
struct Right { int x; float3 y; uint z; };
struct Short { float p; int2 q; };
StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float4> Out : register(u1);

static int calls = 0;
float take() { return In[calls++]; }

[numthreads(1, 1, 1)]
void main() {
  Left l = {In[0], In[1], (int)In[2], (int)In[3], In[0] > 0};
  Right r = (Right)l;
  Out[0] = float4(r.x, r.y);
  Short s = (Short)float4(In[0], In[1], In[2], In[3]);
  Out[1] = float4(r.z, s.p, s.q);
  Left same = (Left)take();
  Out[2] = float4(same.f.y, same.i[1], same.b, calls);
}
