// One loop has a `continue` and a `return` inside a switch, and a `break` after it.
// dxil-spirv can structure such a loop only if those jumps stop at the end of the switch.
//@ flags -O3
//@ flags -Od
//@ t0 = uint 0 1 2 3
//@ u0 => uint 111 2 34 100
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

uint walk(uint kind) {
  uint digits = 0;
  for (uint i = 0; i < In[3]; i++) {
    switch (kind) {
    case 0:
      digits = digits * 10 + 1;
      continue;
    case 2:
      digits = digits * 10 + 3 + i;
      break;
    case 3:
      return 100;
    default:
      digits = 2;
    }
    if (digits % 2 == 0) break;
  }
  return digits;
}

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) { Out[thread] = walk(In[thread]); }
