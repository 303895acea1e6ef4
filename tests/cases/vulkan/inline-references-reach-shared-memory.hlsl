// A reference is the memory itself and not a copy, behind a buffer pointer and through a parameter
// that is a texture. So four threads count to four.
//@ only spirv
//@ vulkan 1.3
//@ u0 = 0 10 => 4 14
//@ u1 texture uint 1x1 = 20 => 24
//@ b0 = &u0
struct Counters { uint first; uint count; };
cbuffer Pointers : register(b0) { vk::BufferPointer<Counters> counters; };
RWTexture2D<uint> Image : register(u1);

typedef vk::SpirvOpaqueType</* OpTypePointer */ 32, vk::Literal<vk::integral_constant<uint, /* Image */ 11> >, uint> TexelPointer;
[[vk::ext_instruction(/* OpImageTexelPointer */ 60)]] TexelPointer texel([[vk::ext_reference]] RWTexture2D<uint> image, uint2 at, uint sample_index);
[[vk::ext_instruction(/* OpAtomicIIncrement */ 232)]] uint increment([[vk::ext_reference]] uint place, uint scope, uint semantics);
[[vk::ext_instruction(232)]] uint increment_at(TexelPointer pointer, uint scope, uint semantics);

[[vk::ext_instruction(232)]] uint increment_at(vk::BufferPointer<uint> pointer, uint scope, uint semantics);
[[vk::ext_instruction(/* OpConvertUToPtr */ 120)]] vk::BufferPointer<uint> pointer_to(uint64_t address);

void count_in(RWTexture2D<uint> image) { increment_at(texel(image, 0, 0), vk::DeviceScope, 0); }

[numthreads(4, 1, 1)]
void main() {
  increment(counters.Get().count, vk::DeviceScope, 0);
  increment_at(pointer_to(uint64_t(counters)), vk::DeviceScope, 0);
  count_in(Image);
}
