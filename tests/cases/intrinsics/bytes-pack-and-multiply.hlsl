// Byte 0 is the lowest.
//@ model 6.6
//@ t0 = 0x04fe0201 0xffffffff
//@ u0 => int 1 2 -2 4 254 0x2c80ff01 0x7f80ff01 0xff000001 125 64637 0 2 2
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  int4 bytes = unpack_s8s32(In[0]);
  for (int i = 0; i < 4; i++) Out[i] = bytes[i];
  Out[4] = unpack_u8u32(In[0]).z;
  int4 wide = int4(bytes.x, -1, -128, 300);
  Out[5] = pack_s8(wide);
  Out[6] = pack_clamp_s8(wide);
  Out[7] = pack_clamp_u8(wide);
  Out[8] = dot4add_i8packed(In[0], In[0], 100);
  Out[9] = dot4add_u8packed(In[0], In[0], 100);
  uint2 sum = AddUint64(uint2(In[1], 1), uint2(1, 0));
  Out[10] = sum.x;
  Out[11] = sum.y;
  Out[12] = msad4(0x00000102, uint2(In[0], 0), 0).x;
}
