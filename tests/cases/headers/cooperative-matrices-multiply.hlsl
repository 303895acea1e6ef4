// A loop accumulates two products of 8x8 matrices. Each row of A is filled with its number, from 1.
// B is loaded from the same memory by columns, so element (r, c) of one product is 8(r+1)(c+1).
//@ only spirv
//@ vulkan 1.3
//@ model 6.2
//@ flags -enable-16bit-types
//@ t0 = half 1*8 2*8 3*8 4*8 5*8 6*8 7*8 8*8
//@ t1 = 2
//@ u0 => float 17 33 49 65 81 97 113 129  33 65 97 129 161 193 225 257  _*40
//@   129 257 385 513 641 769 897 1025
#include <vk/khr/cooperative_matrix.h>
StructuredBuffer<half> In : register(t0);
StructuredBuffer<uint> Count : register(t1);
RWStructuredBuffer<float> Out : register(u0);

typedef vk::khr::CooperativeMatrixA<half, vk::ScopeSubgroup, 8, 8> A;
typedef vk::khr::CooperativeMatrixB<half, vk::ScopeSubgroup, 8, 8> B;
typedef vk::khr::CooperativeMatrixAccumulator<half, vk::ScopeSubgroup, 8, 8> Sum;

[numthreads(8, 1, 1)]
void main() {
  A a = A::Load<vk::CooperativeMatrixLayoutRowMajorKHR>(In, 0, 8);
  B b = B::Load<vk::CooperativeMatrixLayoutColumnMajorKHR>(In, 0, 8);
  Sum sum = Sum::Splat(1);
  for (uint step = 0; step < Count[0]; step++) {
    sum = vk::khr::cooperativeMatrixMultiplyAdd(a, b, sum);
  }
  sum.cast<float>().Store<vk::CooperativeMatrixLayoutRowMajorKHR>(Out, 0, 8);
}
