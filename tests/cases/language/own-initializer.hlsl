// A variable is in scope in its own initializer, which may assign to it.
//@ u0 => int 3 7
RWStructuredBuffer<int> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  int twice = twice = 3;
  int sum = (sum = 4) + twice;
  Out[0] = twice;
  Out[1] = sum;
}
