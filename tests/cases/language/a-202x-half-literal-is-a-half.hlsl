// In HLSL 202x the suffix `h` gives a `half`, even where that is stored in 32 bits.
//@ flags -HV 202x
//@ u0 => int 1 2 1
RWStructuredBuffer<int> Out : register(u0);

int pick(half value) { return 1; }
int pick(float value) { return 2; }

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Out[0] = pick(1.0h);
  Out[1] = pick(1.0);
  Out[2] = pick(i ? 1 : 1.0h);
}
