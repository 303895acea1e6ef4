// A case label has its selector's width and sign, and values flow along a fallthrough.
//@ model 6.2
//@ flags -enable-16bit-types
//@ t0 = int -2 5 7 0
//@ u0 => int 111 110 100 1000  1 2 0 0  3 0 4 0
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  int x = 0, narrow = 0, wide = 0;
  switch (In[i]) {
    case -2: x += 1;
    case 4: case 5: x += 10;
    default: x += 100; break;
    case 0: x += 1000;
  }
  switch ((int16_t)In[i]) {
    case -2: narrow = 1; break;
    case 5: narrow = 2; break;
  }
  switch ((int64_t)In[i] << 32) {
    case -2ll * 0x100000000ll: wide = 3; break;
    case 0x700000000ll: wide = 4; break;
  }
  Out[i] = x;
  Out[4 + i] = narrow;
  Out[8 + i] = wide;
}
