// The index is far out of range, so the descriptor must not be touched unless the test passes.
//@ only spirv
//@ b0 = int 10*4 | int 20*4
//@ u0 = int 0x7ffffff 0 0 0 => int 7 7 7 7
struct Material { int4 tint; };
ConstantBuffer<Material> Materials[2] : register(b0);
RWStructuredBuffer<int4> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  int which = Out[0].x;
  int4 tint = 7;
  if (which < 2) tint = Materials[which].tint;
  Out[0] = tint;
}
