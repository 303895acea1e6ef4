// A return, a break and a continue each go to their own place from inside a switch inside two loops.
//@ flags -O3
//@ flags -Od
//@ t0 = uint 0 1 2 3 4 3
//@ u0 => uint 1334 606 6 20 666
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

uint walk(uint mode, uint n) {
  uint sum = 0;
  for (uint i = 0; i < n - 1; i++) {
    for (uint j = 0; j < n; j++) {
      sum += 1;
      switch (mode) {
        case 0: if (i == 1) return 1000 + sum; break;
        case 2: continue;
        case 1: sum += 100; continue;
        case 3: sum += 9; break;
      }
      if (mode == 3) break;
      sum += 110;
    }
  }
  return sum;
}

[numthreads(5, 1, 1)]
void main(uint i : SV_GroupIndex) { Out[i] = walk(In[i], In[5]); }
