// Members and elements can be taken, in a chain, straight from a call's aggregate result.
//@ t0 = uint 3 6 1
//@ u1 => uint 30 36 12 9 44
struct Cell { float2x3 m; int id; };
struct Record { uint first; uint second; uint tail[8]; Cell cells[2]; };

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

Record make(uint base) {
  Record r = (Record)0;
  r.first = base;
  r.second = base + 1;
  for (uint k = 0; k < 8; k++)
    r.tail[k] = base * 10 + k;
  r.cells[1].m = float2x3(1, 2, 3, 4, 5, 6) * base;
  r.cells[1].id = base + 40;
  return r;
}

[numthreads(1, 1, 1)]
void main() {
  Out[0] = make(In[0]).tail[0];
  Out[1] = make(In[0]).tail[In[1]];
  Out[2] = make(In[0]).cells[1].m[1][0];
  Out[3] = make(In[0]).cells[In[2]].m._m02;
  Out[4] = make(make(In[0]).second).cells[1].id;
}
