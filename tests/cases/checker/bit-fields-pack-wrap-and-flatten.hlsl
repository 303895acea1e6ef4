// Bit-fields share a unit while they fit, wrap to their width, and count as one scalar each in a list.
//@ t0 = int 19 -3
//@ u0 = 0*2 => 0x000003d3 0x00000013
//@ u1 => int 3 -3 1 3 8
struct Bits { uint low : 4; int signed_ : 5; bool flag : 1; uint wide : 30; };
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<Bits> Packed : register(u0);
RWStructuredBuffer<int> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Bits bits = {In[0], In[1], In[0], In[0]};
  Packed[0] = bits;
  int4 flat = (int4)bits;
  Out[0] = flat.x;
  Out[1] = flat.y;
  Out[2] = flat.z;
  Out[3] = bits.low = In[0];
  Out[4] = sizeof(Bits);
}
