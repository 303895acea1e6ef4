// A function may end in an `if` that holds labels, if every branch of it returns.
//@ t0 = 0 0  0 1  0 2  1 0  2 0  3 0  9 0
//@ u0 => 30 10 20 10 20 30 30
StructuredBuffer<uint2> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

uint pick(uint label, uint test) {
    switch (label) {
    case 0:
        if (test != 0) {
            if (test == 1) {
    case 1:
                return 10;
            } else {
    case 2:
                return 20;
            }
        } else if (true) {
    default:
            return 30;
        }
    }
}

[numthreads(7, 1, 1)]
void main(uint i : SV_GroupIndex) { Out[i] = pick(In[i].x, In[i].y); }
