// Takes each kind of resource from a native heap. The next line gives the fuzzer its flags.
//@ flags -T cs_6_6 -spirv -fspv-use-descriptor-heap -fspv-target-env=vulkan1.3
struct Settings { uint4 values; };

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  RWStructuredBuffer<uint> results = ResourceDescriptorHeap[1];
  ByteAddressBuffer bytes = ResourceDescriptorHeap[NonUniformResourceIndex(2 + (i & 1))];
  ConstantBuffer<Settings> settings = ResourceDescriptorHeap[4];
  Buffer<uint> texels = ResourceDescriptorHeap[5];
  RWBuffer<uint> counts = ResourceDescriptorHeap[6];
  Texture2D<float> picture = ResourceDescriptorHeap[7];
  RaytracingAccelerationStructure scene = ResourceDescriptorHeap[8];
  SamplerState filter = SamplerDescriptorHeap[2];

  uint count, stride;
  results.GetDimensions(count, stride);
  results[i] = bytes.Load(4) + settings.values.z + texels[3] + count;
  InterlockedAdd(counts[0], 5);
  InterlockedAdd(results[4], 2);
  results[5] = picture.SampleLevel(filter, 0.5, 0);

  RayQuery<RAY_FLAG_NONE> query;
  query.TraceRayInline(scene, 0, 1, (RayDesc)1);
  results[6] = query.Proceed();
}
