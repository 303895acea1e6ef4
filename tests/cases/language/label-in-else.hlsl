// A jump into the first branch skips the `else`, and a jump into the `else` skips the first branch.
//@ u0 => int 13 23 13 23
RWStructuredBuffer<int> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  int trace = 0;
  switch (i) {
    default:
      if (i == 0) {
        case 2: trace = trace * 10 + 1;
      } else {
        case 3: trace = trace * 10 + 2;
      }
      trace = trace * 10 + 3;
  }
  Out[i] = trace;
}
