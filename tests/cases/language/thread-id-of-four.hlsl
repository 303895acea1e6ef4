// A thread's id may be declared with a fourth component, which is zero.
//@ u0 => uint 0 0 0 0 1 0 0 0
RWStructuredBuffer<uint4> Out : register(u0);

[numthreads(2, 1, 1)]
void main(uint4 id : SV_DispatchThreadID) {
  Out[id.x] = id;
}
