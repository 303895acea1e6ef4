// Arrays of vectors in a structured element are packed tightly (int3 has stride 12), and a
// local copy can be indexed at run time on every level, including the vector component.
//@ t0 = int 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 116 117 118 119 120 121 122 123 124 125 126
//@    127 128 129 130 131 132 133
//@ t1 = int 0 1 2 7
//@ u2 => int 117 118 248 120 121 122 123 7 125 126 127 128 129 122 120 132 133
struct Patch {
  int3 corner[3];
  int2 uv[2][2];
};
StructuredBuffer<Patch> Src : register(t0);
StructuredBuffer<int> Pick : register(t1);
RWStructuredBuffer<Patch> Dst : register(u2);

int component(int2 list[2], int which, int c) { return list[which][c]; }

[numthreads(1, 1, 1)]
void main() {
  int zero = Pick[0], one = Pick[1], two = Pick[2];
  Patch p = Src[one];
  p.corner[two][one] = Pick[3];
  p.uv[one][zero] = p.corner[one].zx;
  p.corner[0][two] += component(p.uv[zero], one, one);
  Dst[0] = p;
}
