// A named component of a row of a matrix in an array is an ordinary l-value,
// the last component included, and can be passed to an inout parameter.
//@ t0 = int 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115
//@ u1 => int 100 101 51 103 104 105 106 162 108 109 110 55 163 113 114 115
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int4> Out : register(u1);

void moveHalf(inout int from, inout int to) {
  from /= 2;
  to += from;
}

[numthreads(1, 1, 1)]
void main() {
  int2x4 stack[2];
  for (int i = 0; i < 16; ++i)
    stack[i / 8][i / 4 % 2][i % 4] = In[i];
  moveHalf(stack[1][0].w, stack[0][1].w);
  moveHalf(stack[0][0].b, stack[1][1].r);
  for (int r = 0; r < 4; ++r)
    Out[r] = stack[r / 2][r % 2];
}
