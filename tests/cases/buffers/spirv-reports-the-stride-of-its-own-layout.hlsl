// By default Vulkan's elements of `float3` are 16 bytes apart.
//@ only spirv
//@ t0 = float 0*12
//@ u0 => 3 16
StructuredBuffer<float3> Points : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  uint count, stride;
  Points.GetDimensions(count, stride);
  Out[0] = count;
  Out[1] = stride;
}
