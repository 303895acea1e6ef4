// `continue` goes to a `for`'s step and to a `do`'s test, also when those branch themselves.
//@ t0 = uint 6
//@ u0 => uint 9 6 12 4 7
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

uint next(uint i) {
  if (i == 1) return 3;
  return i + 1;
}

[numthreads(1, 1, 1)]
void main() {
  uint n = In[0], odd = 0, i = 0, even = 0, skipped = 0;
  for (uint k = 0; k < n; k++) {
    if (k % 2 == 0) continue;
    odd += k;
  }
  do {
    if (++i % 2) continue;
    even += i;
  } while (i < n);
  for (uint m = 0; m < n; m = next(m)) {
    if (m == 3) continue;
    if (m == 5) break;
    skipped += m & 6;
  }
  uint once = 0;
  while (true) { once = n + 1; break; }
  Out[0] = odd;
  Out[1] = i;
  Out[2] = even;
  Out[3] = skipped;
  Out[4] = once;
}
