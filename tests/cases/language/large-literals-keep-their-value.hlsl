// A literal above the greatest `int` is positive in an intrinsic, and an atomic on a byte-address buffer is unsigned.
//@ t0 = int 0 1
//@ u0 => int 31 31 32 1 0xb2d05e00 5 0x80000000 1
//@ u1 = 0xfffffff0 1 => 5 0x80000000
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }
RWByteAddressBuffer Raw : register(u1);

[numthreads(1, 1, 1)]
void main() {
  put(firstbithigh(0x80000000));
  put(firstbithigh(0xffffffff));
  put(countbits(0xffffffff));
  put(min((uint)In[1], 3000000000));
  put(max((uint)In[1], 3000000000));
  Raw.InterlockedMin(0, 5);
  Raw.InterlockedMax(4, 0x80000000);
  put(Raw.Load(0));
  put(Raw.Load(4));
  switch (asuint((float)In[1])) {
    case asuint(1.0f): put(1); break;
    default: put(0);
  }
}
