// A break, a continue and a return from branches inside one switch, inside two loops, each bring their own value.
//@ t0 = 2 3
//@ u0 => 1206 1236 1212 77
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

uint walk(uint lane) {
    uint sum = 0;
    for (uint outer = 0; outer < In[0]; outer++) {
        for (uint inner = 0; inner < In[1]; inner++) {
            switch (lane) {
            case 0:
                if (In[0] > 0) {
                    if (inner < 3) { sum += 1; break; }
                    sum += 5000;
                }
                sum += 7000;
                break;
            case 1:
                sum += 4;
            case 2:
                if (inner < In[1]) sum += 2;
                break;
            default:
                if (inner == 0) { sum += 30; continue; }
                if (outer == 0) return sum + 47;
                sum += 9000;
            }
            sum += 100;
        }
        sum += 300;
    }
    return sum;
}

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) { Out[lane] = walk(lane); }
