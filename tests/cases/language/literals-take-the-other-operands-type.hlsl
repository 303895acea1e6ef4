// An unsuffixed literal adapts to the other operand; shifted by a variable it is a 32-bit int.
// Shift counts use their low five bits, and integer literals divide as integers.
//@ t0 = int 31 34 6
//@ u1 => int -1 1 12 0 1 18 21 9 31 30 40
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  int top = In[0], over = In[1], six = In[2];
  uint u = six;
  float f = six;
  Out[0] = (1 << top) >> top;
  Out[1] = (1u << top) >> top;
  Out[2] = 3 << over;
  Out[3] = -1 < u;
  Out[4] = -1 < six;
  Out[5] = f * (7 / 2);
  Out[6] = f * (7 / 2.0);
  Out[7] = (six > 9 ? 0.25 : (six > 3 ? 1.5 : 2.5)) * f;
  int2 pair = six == 0 ? 9 : int2(six, top);
  Out[8] = pair.y;
  Out[9] = six + 010 + 0x10;
  Out[10] = dot(2.5.xx, float2(f, 1.e1));
}
