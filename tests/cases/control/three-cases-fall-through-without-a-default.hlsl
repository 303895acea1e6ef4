// Each case adds its digit and all the later ones.
//@ u0 => 0 321 320 300 0 321
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(6, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint low = 0, high = 0;
  switch (i) {
  case 1: case 5: low = 1;
  case 2: high = 20;
  case 3: low += 300;
  }
  Out[i] = low + high;
}
