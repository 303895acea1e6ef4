// The index is far out of range, so the descriptor must not be touched unless the test passes.
//@ only spirv
//@ b0 = int 10 | int 20
//@ t0 = int 0x7ffffff 1
//@ u0 => int 7 20
struct Material { int tint; };
ConstantBuffer<Material> Materials[2] : register(b0);
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

int tint(int which) {
  int result = 7;
  if (which < 2) result = Materials[which].tint;
  return result;
}

[numthreads(1, 1, 1)]
void main() {
  Out[0] = tint(In[0]);
  Out[1] = tint(In[1]);
}
