// Cases fall through in source order, into and out of a default in the middle;
// in a loop, break leaves only the switch and continue starts the next trip.
//@ t0 = int -2 -1 0 1 2 3 4 9
//@ u1 => int 44220 1220 2200 20400 40220 662 664 660
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

[numthreads(8, 1, 1)]
void main(uint t : SV_GroupIndex) {
  int acc = 0;
  for (int k = In[t]; k < In[t] + 2; ++k) {
    switch (k) {
    case 4:
      acc += 1;
    default:
      acc += 10;
    case 1:
      acc += 100;
      break;
    case 0:
    case -2:
      acc += 1000;
      if (k == 0)
        continue;
    case 2:
      acc += 10000;
    }
    acc *= 2;
  }
  Out[t] = acc;
}
