// `min10float` and `min12int` are types of their own, which rank below the other min-precision ones.
//@ u0 => int 10 16 16 10 12 17 17 18 1 1 0
RWStructuredBuffer<int> Out : register(u0);

int which(min10float x) { return 10; }
int which(min16float x) { return 16; }
int which(min12int x) { return 12; }
int which(min16int x) { return 17; }
int which(min16uint x) { return 18; }

int promoted(min16int x) { return 1; }
int promoted(min16uint x) { return 2; }

[numthreads(1, 1, 1)]
void main() {
  min10float f10 = 1;
  min16float f16 = 1;
  min12int i12 = 1;
  min16int i16 = 1;
  min16uint u16 = 1;
  Out[0] = which(f10 * 2.0);
  Out[1] = which(f16);
  Out[2] = which(f10 + f16);
  Out[3] = which(abs(f10));
  Out[4] = which(i12 + 1);
  Out[5] = which(i16);
  Out[6] = which(i12 + i16);
  Out[7] = which(i12 + u16);
  Out[8] = promoted(i12);
  Out[9] = std::is_same<min10float2, vector<min10float, 2> >::value;
  Out[10] = std::is_same<min10float, min16float>::value;
}
