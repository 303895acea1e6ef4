// Empty cases do what the default does, here leave the loop. The one other case is the only way round it.
//@ flags -O3
//@ flags -Od
//@ groups 4
//@ t0 = uint 0 1 2 3
//@ u0 => uint 8 0 0 0
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main(uint3 id : SV_GroupID) {
  uint total = 0;
  for (uint i = 0; i < 2; i++) {
    switch (In[id.x]) {
    case 0:
      total = total * 7 + 1;
      continue;
    case 3: {}
    }
    break;
  }
  Out[id.x] = total;
}
