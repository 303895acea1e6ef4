// In HLSL 202x a bit-field is an element like any other, even in a cast from or to one number.
//@ flags -HV 202x
//@ u0 => int 19 3 19 19
//@ t0 = int 0 1 2 3 4 5 6 7 8 9
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }

struct Handle { uint slot : 20; uint kind : 4; uint age : 8; };

[numthreads(1, 1, 1)]
void main() {
  Handle handle = (Handle)(In[3] + 16);
  put(handle.slot); put(handle.kind); put(handle.age);
  put((uint)handle);
}
