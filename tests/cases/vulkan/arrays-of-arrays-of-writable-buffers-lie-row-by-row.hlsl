// An array of arrays of buffers is one array, with the last index running fastest.
//@ u0 = 1 | 2 | 3 | 4 => 1 | 2 | 21 | 4
RWStructuredBuffer<uint> Grid[2][2] : register(u0);

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) { Grid[i + 1][0][0] = Grid[i][1][0] * 10 + Grid[0][i][0]; }
