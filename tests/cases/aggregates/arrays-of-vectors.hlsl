// Arrays of vectors, structs of arrays and arrays of such structs keep their indices when flattened.
//@ t0 = uint 1 2
//@ u1 => uint 6 105 8 0 21 33 44 6
struct Sizes { uint extent[8]; };
struct Mixed { float3 points[3]; uint2 grid[2][2]; };

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

static uint3 table[2][3];
static const uint2 fixed[3] = { uint2(1, 2), uint2(3, 4), uint2(5, 6) };
groupshared uint4 tile[2];
groupshared Mixed common;

[numthreads(1, 1, 1)]
void main() {
  uint one = In[0], two = In[1];
  Sizes alone;
  Sizes wrapped[1];
  for (uint k = 0; k < 8; k++) {
    alone.extent[k] = k * two;
    wrapped[0].extent[7 - k] = k + 100;
  }
  Mixed many[2] = (Mixed[2])0;
  many[one].points[two] = float3(7, 8, 9);
  many[one].grid[one][0][one] = 21;
  table[one][two] = uint3(31, 32, 33);
  tile[one] = uint4(41, 42, 43, 44);
  common = many[one];
  GroupMemoryBarrierWithGroupSync();

  Out[0] = alone.extent[two + one];
  Out[1] = wrapped[one - 1].extent[two];
  Out[2] = many[1].points[2][one];
  Out[3] = many[one - 1].points[two].z;
  Out[4] = common.grid[1][0].y;
  Out[5] = table[1][2][two];
  Out[6] = tile[one][two + one];
  Out[7] = fixed[two].y;
}
