// Bits are counted from the lowest, in the operand's own width.
//@ model 6.2
//@ flags -enable-16bit-types
//@ t0 = uint64 0x0000010000000100 0
//@ u0 => 2 8 40 40 0xffffffff 0xffffffff 16 8 0x0080 0x00800000 0x00800000
StructuredBuffer<uint64_t> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  uint64_t wide = In[0];
  Out[0] = countbits(wide);
  Out[1] = firstbitlow(wide);
  Out[2] = firstbithigh(wide);
  Out[3] = firstbithigh(~(int64_t)wide);
  Out[4] = firstbitlow(In[1]);
  Out[5] = firstbithigh(In[1]);
  Out[6] = countbits((int16_t)(In[1] - 1));
  Out[7] = firstbithigh((int16_t)~wide);
  Out[8] = reversebits((uint16_t)wide);
  Out[9] = (uint)reversebits(wide);
  Out[10] = (uint)(reversebits(wide) >> 32);
}
