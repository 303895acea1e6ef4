// Up to HLSL 2021, a cast from one number fills each storage unit, and a cast to one number reads the first unit.
//@ u0 => int 9 3 7 0x07300009 9 0 9 9 -2 -1 5 1 9 1 2 3
//@ t0 = int 0 1 2 3 4 5 6 7 8 9
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }

struct Handle { uint slot : 20; uint kind : 4; uint age : 8; };
struct Two { uint low : 4; uint high : 28; uint next : 8; float weight; };
struct Signed { int low : 4; int high : 28; };
struct Wide { uint64_t low : 32; uint64_t high : 32; };
struct Outer { Handle handles[2]; };

[numthreads(1, 1, 1)]
void main() {
  Handle handle = (Handle)(0x07300000 + In[9]);
  put(handle.slot); put(handle.kind); put(handle.age);
  put((uint)handle);
  Two two = (Two)In[9];
  put(two.low); put(two.high); put(two.next); put(two.weight);
  Signed negative = (Signed)-In[2];
  put(negative.low); put(negative.high);
  Wide wide = (Wide)0x100000005;
  put(wide.low); put((uint64_t)wide >> 32);
  put(((Outer)In[9]).handles[1].slot);
  Handle several = (Handle)int3(In[1], In[2], In[3]);
  put(several.slot); put(several.kind); put(several.age);
}
