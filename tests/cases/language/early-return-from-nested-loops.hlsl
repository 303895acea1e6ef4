// A return inside nested loops ends the function at once: nothing after it runs,
// and inout and out parameters are still copied back.
//@ t0 = int 4 7 1 8 -1 9 2 6 5
//@ t1 = int 4 8 9 5
//@ u2 => int 0 0 1 1 1 0 104 1 -1 -1 208 0 2 2 108 1
struct Spot { int row, col; };
StructuredBuffer<int> Grid : register(t0);
StructuredBuffer<int> Want : register(t1);
RWStructuredBuffer<int4> Out : register(u2);

Spot find(int want, inout int steps, out bool found) {
  found = true;
  int row = 0;
  do {
    for (int col = 0; col < 3; ++col) {
      int v = Grid[row * 3 + col];
      ++steps;
      if (v == want) {
        Spot hit = {row, col};
        return hit;
      } else if (v < 0) {
        break;
      }
      if (col == 2)
        steps += 100;
    }
  } while (++row < 3);
  found = false;
  return (Spot)-1;
}

[numthreads(4, 1, 1)]
void main(uint t : SV_GroupIndex) {
  int steps = 0;
  bool found;
  Spot s = find(Want[t], steps, found);
  Out[t] = int4(s.row, s.col, steps, found);
}
