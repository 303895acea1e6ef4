//! The built-in headers give the instructions and the operands that DXC's give.

use libtest_mimic::Trial;

use super::ListingCase;

const FLAGS: &str = "-T cs_6_2 -spirv -fspv-target-env=vulkan1.3";

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(headers_choose_their_instructions),
        trial!(the_same_instructions_are_chosen_by_dxc, needs = ["dxc"]),
    ]
}

fn headers_choose_their_instructions() {
    for case in CASES {
        case.check_with_hlslc();
    }
}

fn the_same_instructions_are_chosen_by_dxc() {
    for case in CASES {
        case.check_with_dxc();
    }
}

const CASES: &[ListingCase] = &[
    ListingCase {
        flags: FLAGS,
        source: "
            #include <vk/khr/cooperative_matrix.h>
            RWStructuredBuffer<int> data;
            groupshared int staging[64];
            [numthreads(64, 1, 1)] void main() {
                typedef vk::khr::CooperativeMatrixA<int, vk::ScopeSubgroup, 16, 4> A;
                typedef vk::khr::CooperativeMatrixB<int, vk::ScopeSubgroup, 4, 8> B;
                typedef vk::khr::CooperativeMatrixAccumulator<int, vk::ScopeSubgroup, 16, 8> C;
                A a = A::Load<vk::CooperativeMatrixLayoutColumnMajorKHR>(
                    vk::GetGroupSharedAddress(staging[0]), 32);
                B b = B::Load<vk::MemoryAccessNontemporalMask,
                              vk::CooperativeMatrixLayoutRowMajorKHR>(data, 0, 16);
                C c = vk::khr::cooperativeMatrixSaturatingMultiplyAdd(a, b, C::Splat(A::GetLength()));
                c.cast<float>().Store<vk::CooperativeMatrixLayoutColumnMajorKHR>(data, 64, 8);
            }",
        has: &[
            "OpMemoryModel Logical Vulkan",
            "OpTypeCooperativeMatrixKHR %int %uint_3 %uint_16 %uint_4 %uint_0",
            "OpTypeCooperativeMatrixKHR %int %uint_3 %uint_4 %uint_8 %uint_1",
            "OpTypeCooperativeMatrixKHR %float %uint_3 %uint_16 %uint_8 %uint_2",
            "_1 %uint_32 MakePointerVisible|NonPrivatePointer",
            "_0 %uint_16 Nontemporal",
            "_1 %uint_8 None",
            "OpCooperativeMatrixLengthKHR %uint",
            "MatrixASignedComponentsKHR|MatrixBSignedComponentsKHR|MatrixCSignedComponentsKHR|\
             MatrixResultSignedComponentsKHR|SaturatingAccumulationKHR",
            "OpConvertSToF",
        ],
        lacks: &[],
    },
    ListingCase {
        flags: FLAGS,
        source: "
            #include <vk/khr/cooperative_matrix.h>
            RWStructuredBuffer<uint> data;
            [numthreads(64, 1, 1)] void main() {
                typedef vk::khr::CooperativeMatrixA<uint, vk::ScopeSubgroup, 8, 8> A;
                typedef vk::khr::CooperativeMatrixB<uint, vk::ScopeSubgroup, 8, 8> B;
                typedef vk::khr::CooperativeMatrixAccumulator<uint, vk::ScopeSubgroup, 8, 8> C;
                C c = vk::khr::cooperativeMatrixMultiplyAdd(A::Splat(1), B::Splat(2), C::Splat(3));
                (c / c).cast<int>().Store<vk::CooperativeMatrixLayoutRowMajorKHR>(data, 0, 8);
            }",
        has: &["OpCooperativeMatrixMulAddKHR", "OpUDiv", "OpBitcast"],
        lacks: &["SignedComponents", "Saturating"],
    },
    // A header that is only included asks nothing of the device.
    ListingCase {
        flags: FLAGS,
        source: "
            #include <vk/khr/cooperative_matrix.h>
            #include <enable_if>
            #define EXPECT(fact) typedef hlsl::enable_if<(fact), int>::type Holds;
            EXPECT(vk::ScopeQueueFamilyKHR == 5 && vk::ScopeMax == 0x7fffffff)
            EXPECT(vk::MemoryAccessNoAliasINTELMaskMask == 0x20000)
            EXPECT(vk::MemoryAccessNonPrivatePointerKHRMask == 0x20)
            EXPECT(vk::CooperativeMatrixOperandsMaskNone == 0)
            EXPECT(vk::CooperativeMatrixLayoutRowBlockedInterleavedARM == 4202)
            [numthreads(1, 1, 1)] void main() {}",
        has: &["OpMemoryModel Logical GLSL450"],
        lacks: &["CooperativeMatrix"],
    },
];
