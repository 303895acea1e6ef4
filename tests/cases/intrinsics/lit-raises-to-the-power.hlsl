// The specular term is a power, and is zero when either dot product is negative. DXC's SPIR-V multiplies instead.
//@ t0 = float 0.25 0.5 3   -1 0.5 3   0.25 -0.5 2
//@ u0 => float ~0.0001 1 0.25 0.125 1   1 0 0 1   1 0.25 0 1
StructuredBuffer<float3> In : register(t0);
RWStructuredBuffer<float4> Out : register(u0);

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) { Out[i] = lit(In[i].x, In[i].y, In[i].z); }
