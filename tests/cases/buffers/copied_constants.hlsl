// A copy of a constant buffer's array, and a cast of it to scalars, hold its values whichever element is asked for.
//@ b0 = 10 11 12 13 20 21 22 23 30 31 32 33 40 41 42 43
//@ u0 => 11 31 10 7 21 41 13 31 11 31 22 7
cbuffer Tables : register(b0) { uint4 first[2], second[2]; }
RWStructuredBuffer<uint4> Out : register(u0);

static uint4 chosen[2];
static const uint scalars[8] = (uint[8])first;

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint4 result;
  chosen = first;
  result.x = chosen[i & 1].y;
  chosen = second;
  result.y = chosen[i & 1].y;
  result.z = scalars[3 * i];
  chosen[i & 1].y = 7;
  result.w = chosen[0].y;
  Out[i] = result;
}
