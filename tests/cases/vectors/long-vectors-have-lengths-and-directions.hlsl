// The geometric intrinsics take every element into account. DXC's linker, which would let this run
// as DXIL, gets the `dot` of long vectors of floats wrong.
//@ model 6.9
//@ only spirv
//@ t0 = float 1 2 2 0 4   -1.5 0.25 4 9 -0.75   0.6 0 0 0 -0.8   0 0 0 0 1
//@ u0 => float ~0.001 4 5 4 5 0   0.2 0.4 0.4 0 0.8   -9.5 -15.75 -12 9 -32.75   -1 -2 -2 0 -4
//@   0.3 0 0 0 -0.95394   0 0 0 0 0
typedef vector<float, 5> Floats;
StructuredBuffer<Floats> In : register(t0);
RWStructuredBuffer<Floats> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Floats a = In[0];
    Floats b = In[1];
    Out[0] = Floats(dot(a, b), length(a), mul(a, b), distance(a + b, b), 0);
    Out[1] = normalize(a);
    Out[2] = reflect(b, a);
    Out[3] = faceforward(a, a, b);
    Out[4] = refract(In[2], In[3], 0.5);
    Out[5] = refract(In[2], In[3], 2);
}
