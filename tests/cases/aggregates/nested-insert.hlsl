// Writing one element of a nested aggregate value changes that element alone, in that copy alone.
//@ t0 = uint64 5 1099511627777 7
//@ u1 => uint64 5 1099511627777 7 1099511627777 7 7 99 7
struct Single { uint64_t cell[1][1]; };
struct Inner { uint64_t pair[2]; uint2 lanes; };
struct Outer { uint tag; Inner inner[2]; };

StructuredBuffer<uint64_t> In : register(t0);
RWStructuredBuffer<uint64_t> Out : register(u1);

Single replace(Single a, uint64_t x) { a.cell[0][0] = x; return a; }
Outer replace(Outer a, uint64_t x) { a.inner[1].pair[0] = x; a.inner[0].lanes.y = 99; return a; }

[numthreads(1, 1, 1)]
void main() {
  Single s = { In[0] };
  Single t = replace(s, In[1]);
  Outer a = (Outer)In[2];
  Outer b = replace(a, In[1]);
  Out[0] = s.cell[0][0];
  Out[1] = t.cell[0][0];
  Out[2] = a.inner[1].pair[0];
  Out[3] = b.inner[1].pair[0];
  Out[4] = b.inner[1].pair[1];
  Out[5] = b.inner[0].lanes.x;
  Out[6] = b.inner[0].lanes.y;
  Out[7] = b.tag;
}
