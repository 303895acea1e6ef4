// A 16-bit store leaves the other half of its word alone, and 64-bit values lie low word first.
//@ model 6.6
//@ flags -enable-16bit-types
//@ t0 = uint16 1 2 3 4 double 1.5 2.5 3.5
//@ u0 = uint16 9*8 uint64 0*3 0xffffffff => uint16 9 1 2 3 9 2 3 4 double 3 5 7 uint64 0x100000002
ByteAddressBuffer In : register(t0);
RWByteAddressBuffer Out : register(u0);

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Out.Store<uint16_t>(2 + 2 * i, In.Load<uint16_t>(2 * i));
  if (i == 0) {
    Out.Store<uint16_t3>(10, In.Load<uint16_t3>(2));
    Out.Store<double3>(16, In.Load<double3>(8) * 2);
  }
  uint64_t before;
  Out.InterlockedAdd64(40, 1ull, before);
}
