// By default a column of floats is padded to a vector's alignment, but one of integers lies as in Direct3D.
//@ only spirv
//@ t0 = uint 1
//@ u0 = int 0 1 2 3 4 5 6 7 float 8 9 10 11 12 13 14 15 int 0*8 float 0*8
//@    => int 0 1 2 3 4 -5 6 7 float 8 9 10 11 12 13 14 15 int 13 2 4 6 8 10 12 _ float 8 9 10 _ 12 13 14 _
struct S { int first; column_major int3x2 whole; column_major float3x2 real; };
StructuredBuffer<uint> At : register(t0);
RWStructuredBuffer<S> List : register(u0);

[numthreads(1, 1, 1)]
void main() {
  S s = List[0];
  s.first = s.real[1][1];
  s.whole *= 2;
  List[1] = s;
  List[0].whole[At[0]][At[0]] = -List[0].whole[At[0]].y;
}
