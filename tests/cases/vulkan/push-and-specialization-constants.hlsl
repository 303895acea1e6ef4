// A specialization constant keeps its default until the pipeline sets it.
//@ only spirv
//@ push = float 2 uint 1 float 3 4
//@ constant 1 = int -5
//@ constant 2 = 1
//@ u0 => float 2 1 3 4 -5 1 0.5
struct Pushed { float scale; bool on; float2 offset; };
[[vk::push_constant]] Pushed pushed;
[[vk::constant_id(1)]] const int count = 3;
[[vk::constant_id(2)]] const bool enabled = false;
[[vk::constant_id(3)]] const float gain = 0.5;
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  float all[7] = { pushed, count, enabled, gain };
  for (uint i = 0; i < 7; i++) Out[i] = all[i];
}
