// An increment gives the count before it and a decrement the count after it.
//@ t0 = float 0*9
//@ t1 = uint 0*5
//@ u0 = uint 0*3 => uint 7 8 0
//@ counter => 2
//@ u1 => int 0 1 -1 3 12 20
//@ counter => 2
//@ u2 = uint 0
//@ counter => int -1
StructuredBuffer<float3> Points : register(t0);
ByteAddressBuffer Bytes : register(t1);
AppendStructuredBuffer<uint> List : register(u0);
RWStructuredBuffer<uint> Out : register(u1);
RWStructuredBuffer<uint> Down : register(u2);

[numthreads(1, 1, 1)]
void main() {
  List.Append(7);
  List.Append(8);
  Out[0] = Out.IncrementCounter();
  Out[1] = Out.IncrementCounter();
  Out[2] = Down.DecrementCounter();
  Points.GetDimensions(Out[3], Out[4]);
  Bytes.GetDimensions(Out[5]);
}
