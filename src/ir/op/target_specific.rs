//! The ops that only one of the two targets has.
//!
//! A signature such as `buffer, index -> uint` lists an op's operands and then its result.

use crate::ir::named_enum::named_enum;

named_enum! {
    /// The ops that Vulkan lacks. Lowering makes them only for DXIL, as it does
    /// [`super::Image::GatherRaw`] and [`super::Image::Feedback`].
    enum Direct3d {
        /// `() -> uint`. This is `GetRenderTargetSampleCount`.
        RenderTargetSamples = "render_target_samples",
        /// `int sample_index -> float2`. This is `GetRenderTargetSamplePosition`.
        RenderTargetSamplePosition = "render_target_sample_position",
        /// `buffer, position -> uint`. Gives the status of a load, for `CheckAccessFullyMapped`.
        /// The position is an index in a structured buffer, or an offset in a byte-address buffer.
        LoadStatus = "load_status",
        /// `memory, semantics -> ()`. This is the intrinsic `Barrier`. Both operands are
        /// [flags](crate::ir::barrier_flags), except that `memory` may be a writable resource or
        /// a node's records.
        Barrier = "barrier_by_flags",

        // For SPIR-V, the intrinsics behind the remaining ops are expanded to plain arithmetic.
        /// `half2 x, half2 y, float sum -> float`. Adds the dot product to the sum.
        Dot2Add = "dot2add",
        /// `uint x, uint y, sum -> sum`. Adds the dot product of two sets of four packed bytes to
        /// the sum. The result's type says whether the bytes are signed.
        Dot4Add = "dot4add",
        /// `vector -> uint`. Packs the low byte of each of four components.
        Pack = "pack",
        /// `vector -> uint`. Clamps each of four components to a signed byte, and packs the bytes.
        PackClampSigned = "pack_clamp_s8",
        /// `vector -> uint`. Like `PackClampSigned`, with unsigned bytes.
        PackClampUnsigned = "pack_clamp_u8",
        /// `uint -> vector`. Widens four packed bytes. The result's type says whether they are
        /// signed.
        Unpack = "unpack",
        /// `floats -> bools`. Whether each component is neither infinite nor NaN.
        IsFinite = "is_finite",
        /// `floats -> bools`. Whether each component is finite, and neither zero nor denormal.
        IsNormal = "is_normal",
    }
}

named_enum! {
    /// The ops that Direct3D lacks. Lowering makes them only for SPIR-V.
    ///
    /// An `address` is a `uint64_t`, or the address that a buffer pointer holds. An `alignment` is
    /// a constant `uint`.
    enum Vulkan {
        /// `address, alignment -> value`. The value has a type that [`super::Op::RawLoad`] may
        /// give, or an inline SPIR-V type that has a size.
        AddressLoad = "address_load",
        /// `address, alignment, value -> ()`. It takes the same types as `AddressLoad`.
        AddressStore = "address_store",
        /// `scope -> uint64_t`. Reads the clock of a scope, which is a constant `uint`.
        Clock = "clock",
        /// `mode, literal… -> ()`. Gives the entry point the execution mode with this number. All
        /// the operands are constant `uint`s.
        ExecutionMode = "execution_mode",
        /// `mode, constant… -> ()`. Like `ExecutionMode`, for a mode that takes the ids of
        /// constants. They may have any type.
        ExecutionModeId = "execution_mode_id",
    }
}
