// A label inside plain braces belongs to the switch round them.
//@ u0 => int 11 10 100 1000
RWStructuredBuffer<int> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  int sum = 0;
  switch (i) {
    case 0: {
      sum += 1;
      case 1: int step = 10; sum += step; break;
    }
    { case 2: int step = 100; sum += step; break; }
    default: sum = 1000;
  }
  Out[i] = sum;
}
