// As in DXC, a min-precision scalar counts two bytes by itself or in an array, and four in a vector or a struct.
//@ u0 => 2 6 4 12 8
RWStructuredBuffer<uint> Out : register(u0);
typedef min16uint Three[3];
struct Pair { min16float a, b; };

[numthreads(1, 1, 1)]
void main() {
  Out[0] = sizeof(min16float);
  Out[1] = sizeof(Three);
  Out[2] = sizeof(min16int1);
  Out[3] = sizeof(min16float3);
  Out[4] = sizeof(Pair);
}
