// An intrinsic on numbers takes a `bool` as a `float`. One on bits takes a `min16uint` as an `int`.
//@ t0 = 1
//@ u0 => float 0.5 0.5 0.5 -1
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    bool truth = In[0];
    Out[0] = abs(truth) / 2;
    Out[1] = max(truth, !truth) / 2;
    Out[2] = WaveActiveSum(truth) / 2;
    Out[3] = reversebits(min16uint(In[0])) >> 31;
}
