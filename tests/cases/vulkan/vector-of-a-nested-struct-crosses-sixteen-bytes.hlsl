// `one` starts at byte 8 and `two` at 24, so their vectors lie across bytes 16 and 32, where Vulkan allows no vector.
//@ only spirv
//@ t0 = uint 1
//@ u0 = float 0 1 2 3 4 5 6 7 8 9 => float 0 1 2 4 3 5 6 7 12 9
struct Thin { float a; float1x2 b; };
struct Plain { float a; float2 b; };
struct Both { float first; Plain one; Thin two; };
StructuredBuffer<uint> At : register(t0);
RWStructuredBuffer<Both> List : register(u0);

[numthreads(1, 1, 1)]
void main() {
  Both both = List[0];
  List[0].one.b = both.one.b.yx;
  List[0].two.b[0][At[0]] += List[0].one.b[0];
}
