// <vk/spirv.h>: SPIR-V's enumerations, and pointers to groupshared memory for inline SPIR-V.

#ifndef _HLSL_VK_SPIRV_H_
#define _HLSL_VK_SPIRV_H_

namespace vk {

// The enumerations are generated from SPIR-V's grammar.
@ENUMERATIONS@
// A pointer to a `Pointee` in groupshared memory. Only inline SPIR-V can follow it.
template <typename Pointee>
using WorkgroupSpirvPointer = const SpirvOpaqueType<
    @OpTypePointer@, Literal<integral_constant<uint, StorageClassWorkgroup> >, Pointee>;

// Returns a pointer to `place`, which must be a `groupshared` variable or a part of one.
template <typename Pointee>
[[vk::ext_instruction(@OpCopyObject@)]]
WorkgroupSpirvPointer<Pointee> GetGroupSharedAddress([[vk::ext_reference]] Pointee place);

}

#endif
