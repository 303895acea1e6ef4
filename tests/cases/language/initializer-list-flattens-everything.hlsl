// An initializer list is one flat run of scalars: inner braces mean nothing, matrices go
// row by row, base members come first, empty structs take none, and calls run once.
//@ t0 = int 100 101 102 103 104 105 106 107 108 109 110 111
//@ u1 => int 109 110 100 101 102 103 1 103 104 105 106 107 108 111 109 110
struct Nothing {};
struct Base { int2 head; };
struct Whole : Base {
  Nothing gap;
  int2x2 m;
  int3 rows[2];
};
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int4> Out : register(u1);

static int calls = 0;
int3 triple() { ++calls; return int3(In[6], In[7], In[8]); }

[numthreads(1, 1, 1)]
void main() {
  int2x3 seed = {{In[0]}, {In[1], In[2], In[3]}, In[4], In[5]};
  int pair[2] = {In[9], In[10]};
  Whole v = {pair, {seed, triple()}, In[11]};
  int2 unsized[] = {v.rows, v.head};
  Out[0] = int4(v.head, v.m[0]);
  Out[1] = int4(v.m[1], calls, seed[1][0]);
  Out[2] = int4(unsized[0], unsized[1]);
  Out[3] = int4(unsized[2], unsized[3]);
}
