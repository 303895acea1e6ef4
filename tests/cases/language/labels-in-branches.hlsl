// A jump to a label inside a branch skips the condition, and leaves the branch at its end.
// Each statement appends its digit to the result.
//@ u0 => int 19 12349 2349 349 579 69 579 79 8
RWStructuredBuffer<int> Out : register(u0);

static int trace;
void mark(int digit) { trace = trace * 10 + digit; }

void nested(uint i) {
  switch (i) {
    default:
      mark(1);
      if (i == 1) {
        int digit;
        case 2:
        digit = 2;
        mark(digit);
        if (i < 3) case 3: mark(3);
        mark(4);
      }
      mark(9);
  }
}

void both_branches(uint i) {
  switch (i) {
    default:
      if (i == 4) {
        case 6: mark(5);
      } else if (i == 5) {
        mark(6);
        break;
      }
    case 7: mark(7);
  }
  mark(9);
}

[numthreads(9, 1, 1)]
void main(uint i : SV_GroupIndex) {
  if (i < 4) nested(i);
  else if (i < 8) both_branches(i);
  switch (i) case 8: case 9: mark(8);
  Out[i] = trace;
}
