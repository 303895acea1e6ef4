// An elementwise cast reads a matrix row by row. -Zpc changes only where each element lies in the buffer.
//@ flags -Zpc
//@ t0 = float 1 2 3 4 uint 5 6 7 0 9 float 11 12 13 14 15 16
//@ u1 => float 1 3 2 4 1 4 3 6 5 6 7 0 0 1 0 0 11 13 15 12 11 13 12 14
struct Source { float2x2 square; int3x1 column; bool1x2 flags; float2x3 wide; };
struct Six { int2 head; float tail[4]; };

StructuredBuffer<Source> In : register(t0);
RWStructuredBuffer<float4> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = (float4)In[0].square;
  Out[1] = (int4)(In[0].square * 1.5);
  Out[2] = float4((int3)In[0].column, 0);
  Out[3] = float4((bool2)In[0].flags, 0, 0);
  Six six = (Six)In[0].wide;
  Out[4] = float4(six.head, six.tail[0], six.tail[1]);
  Out[5] = (float4)(float2x2)In[0].wide;
}
