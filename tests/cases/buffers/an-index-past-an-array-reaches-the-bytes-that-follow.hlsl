// Shaders declare `items[1]` for an array whose length only the application knows. Unrolling changes nothing.
//@ t0 = int 3 10 20 30
//@ u0 => int 10 20 30
struct List { int count; int items[1]; int rest[2]; };
StructuredBuffer<List> Lists : register(t0);
RWStructuredBuffer<int> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  [unroll] for (uint i = 0; i < 3; i++) Out[i] = Lists[0].items[i];
}
