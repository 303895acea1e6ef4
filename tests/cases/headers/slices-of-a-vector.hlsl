// `slice` takes a count, or a first element and a count.
//@ t0 = 1 2 3 4
//@ u0 => 1 2  2 3 4  4
#include <vector_utils>
StructuredBuffer<uint4> In : register(t0);
RWByteAddressBuffer Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  uint4 whole = In[0];
  Out.Store2(0, hlsl::slice<2>(whole));
  Out.Store3(8, hlsl::slice<1, 3>(whole));
  Out.Store(20, hlsl::slice<3, 1>(whole).x);
}
