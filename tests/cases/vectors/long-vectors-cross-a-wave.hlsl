// A wave operation applies to each element.
//@ model 6.9
//@ long vectors
//@ t0 = uint 1 2 3 4 5   1 20 3 40 50
//@ u0 => uint 2 22 6 44 55   1 20 3 40 50   1 0 1 0 0   1 2 3 4 5
typedef vector<uint, 5> Numbers;
StructuredBuffer<Numbers> In : register(t0);
RWStructuredBuffer<Numbers> Out : register(u0);

[shader("compute")]
[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
    Numbers own = In[i];
    Out[0] = WaveActiveSum(own);
    Out[1] = WaveReadLaneAt(own, 1);
    Out[2] = WaveActiveAllEqual(own);
    Numbers before = WavePrefixSum(own);
    if (i == 1)
        Out[3] = before;
}
