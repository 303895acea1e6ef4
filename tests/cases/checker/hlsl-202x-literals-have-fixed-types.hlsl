// In 202x a literal is an `int` or a `float`, as in C.
//@ flags -HV 202x
//@ u0 => double 0.5 256 1099511627776 0 0.10000000149011612
RWStructuredBuffer<double> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = 0.5;
  Out[1] = 1 << 40;
  Out[2] = 1l << 40;
  Out[3] = 0xffffffff + 1;
  Out[4] = 0.1;
}
