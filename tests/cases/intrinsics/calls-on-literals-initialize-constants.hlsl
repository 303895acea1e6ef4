// A call on literals is itself a literal, and keeps its value and its sign when it meets a type.
//@ u0 => float ~0.0001 1.7320508 0.8660254 8 -1 -3 2 0.5 -1 3 -2 4
RWStructuredBuffer<float> Out : register(u0);
static const float root = sqrt(3), share = sqrt(3.0) / 2, power = pow(2, 3);
static const float least = min(-1, 2), clamped = clamp(-5, -3, 3);
static const float2 pair = { abs(-2), max(0.25, 0.5) };
static const int64_t wide = min(-1, 2);
static const double exact = sqrt(9.0);

[numthreads(1, 1, 1)]
void main() {
  const half local = floor(-1.5);
  float all[11] = { root, share, power, least, clamped, pair, wide, exact, local, sqrt(16) };
  for (uint i = 0; i < 11; i++) Out[i] = all[i];
}
