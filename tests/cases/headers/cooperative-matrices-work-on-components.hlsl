// Operators and `Set` change each component. The matrix then passes through groupshared memory,
// where it is stored by rows and loaded by columns.
//@ only spirv
//@ vulkan 1.3
//@ u0 = int 1*8 2*8 3*8 4*8 5*8 6*8 7*8 8*8 => 1*8 2*8 3*8 4*8 5*8 6*8 7*8 8*8
//@ u1 => int 100 99 97 94 90 85 79 72  _*48  100 99 97 94 90 85 79 72
#include <vk/khr/cooperative_matrix.h>
globallycoherent RWStructuredBuffer<int> In : register(u0);
globallycoherent RWStructuredBuffer<int> Out : register(u1);
groupshared int staging[64];

typedef vk::khr::CooperativeMatrixAccumulator<int, vk::ScopeSubgroup, 8, 8> Matrix;
static const vk::CooperativeMatrixLayout BY_ROWS = vk::CooperativeMatrixLayoutRowMajorKHR;
static const vk::CooperativeMatrixLayout BY_COLUMNS = vk::CooperativeMatrixLayoutColumnMajorKHR;

[numthreads(8, 1, 1)]
void main() {
  Matrix x = Matrix::CoherentLoad<BY_ROWS>(In, 0, 8);
  // This is -(x * x - x) / 2.
  Matrix y = (x * x + x - x * 2).negate() / Matrix::Splat(2);
  for (uint i = 0; i < Matrix::GetLength(); i++) {
    y.Set(y.Get(i) + 100, i);
  }

  y.Store<BY_ROWS>(vk::GetGroupSharedAddress(staging[0]), 8);
  GroupMemoryBarrierWithGroupSync();
  Matrix transposed = Matrix::Load<BY_COLUMNS>(vk::GetGroupSharedAddress(staging[0]), 8);
  transposed.CoherentStore<vk::MemoryAccessNontemporalMask, BY_ROWS>(Out, 0, 8);
}
