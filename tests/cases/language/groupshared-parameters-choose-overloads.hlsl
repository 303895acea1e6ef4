// An overload with a groupshared parameter is chosen only for groupshared memory of its type.
//@ flags -HV 202x
//@ u0 => int 1 2 4 5
RWStructuredBuffer<int> Out : register(u0);
groupshared uint cell;

int by_type(groupshared uint value) { return 1; }
int by_type(float value) { return 2; }
int by_memory(groupshared uint value) { return 3; }
int by_memory(inout uint value) { return 4; }
template <class T> int generic(T value) { return 5; }
template <class T> int generic(groupshared T value) { return 6; }

[numthreads(1, 1, 1)]
void main(uint local : SV_GroupIndex) {
  Out[0] = by_type(cell);
  Out[1] = by_type(local);
  Out[2] = by_memory(local);
  Out[3] = generic(local);
}
