// A 16-bit matrix in a structured buffer has two bytes an element, also under a run-time index.
//@ model 6.2
//@ flags -enable-16bit-types
//@ t0 = half 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16
//@ t1 = uint 1 2
//@ u2 => float 11 14 2 16
struct Packed { float16_t2x3 m; float16_t2 tail; };
StructuredBuffer<Packed> In : register(t0);
StructuredBuffer<uint> At : register(t1);
RWStructuredBuffer<float> Out : register(u2);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = In[1].m[0][1];
  Out[1] = In[1].m[At[0]][At[1]];
  Out[2] = In[0].m[At[0]].x;
  Out[3] = In[1].tail.y;
}
