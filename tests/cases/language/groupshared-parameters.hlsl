// A groupshared parameter is the memory itself, so two of them may be one.
//@ u0 => int 12 12
RWStructuredBuffer<int> Out : register(u0);
groupshared int cells[2];

int add_twice(groupshared int first, groupshared int second) {
  first += 1;
  second += 10;
  return first;
}
int pass_on(groupshared int all[2]) { return add_twice(all[1], all[1]); }

[numthreads(1, 1, 1)]
void main() {
  cells[1] = 1;
  Out[0] = pass_on(cells);
  Out[1] = cells[1];
}
