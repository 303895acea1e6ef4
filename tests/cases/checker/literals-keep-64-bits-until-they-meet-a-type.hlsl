// Literals alone compute in 64 bits, and a choice between literals takes the type that it is converted to.
//@ t0 = int 1
//@ u0 => double 0.1 0.30000000000000004 4294967295 0.1 256 1099511627776 4294967296
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<double> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = In[0] ? 0.1 : 0.2;
  Out[1] = (In[0] ? 0.1 : 0.5) + 0.2;
  Out[2] = In[0] ? 0xffffffff : 0;
  struct Wide { double fraction; uint64_t whole; };
  Wide wide = {0.1, 0x100000000};
  Out[3] = wide.fraction;
  Out[4] = 1l << 40;
  Out[5] = 1ll << 40;
  Out[6] = wide.whole;
}
