//! The ops by which threads cooperate: atomics, barriers and wave intrinsics.
//!
//! A signature such as `value, lane -> value` lists an op's operands and then its result. In this
//! file a *lane* is one thread of a wave.

use crate::ir::named_enum::named_enum;

named_enum! {
    /// How an atomic op combines its `value` operand with the old value in memory. The result is
    /// always the old value.
    ///
    /// All take 32-bit and 64-bit integers. The two exchanges take `float` too.
    enum Atomic {
        Add = "add",
        And = "and",
        Or = "or",
        Xor = "xor",
        Min = "min",
        Max = "max",
        /// Stores the value.
        Exchange = "exchange",
        /// Stores the value if the old value has the same bits as the `comparand` operand. No other
        /// atomic has that operand.
        CompareExchange = "compare_exchange",
    }
}

bitflags::bitflags! {
    /// What a barrier waits for.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Barrier: u8 {
        /// Every thread of the group waits until all have arrived.
        const SYNC = 1;
        /// Earlier accesses to groupshared memory are completed.
        const GROUP_MEMORY = 1 << 1;
        /// Earlier accesses to writable resources are completed.
        const DEVICE_MEMORY = 1 << 2;
    }
}

/// HLSL's `Wave…` and `Quad…` intrinsics.
///
/// A `value` is a scalar or a vector, and where a signature has two they are of one type. A `mask`
/// is a `uint4` with a bit for each lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wave {
    /// `() -> uint`
    GetLaneIndex,
    /// `() -> uint`
    GetLaneCount,
    /// `() -> bool`
    IsFirstLane,
    /// `bool -> bool`
    AnyTrue,
    /// `bool -> bool`
    AllTrue,
    /// `value -> truth`, with a `bool` for each component of the value.
    AllEqual,
    /// `bool -> mask`
    Ballot,
    /// `value, lane_index -> value`
    ReadLaneAt,
    /// `value -> value`
    ReadLaneFirst,
    /// `value -> value`. Combines the values of all the active lanes.
    Active(Reduction),
    /// `value -> value`. Combines the values of the active lanes before this one.
    Prefix(Reduction),
    /// `value, mask -> value`. Like `Prefix`, among the lanes of the mask.
    MultiPrefix(Reduction),
    /// `bool -> uint`
    ActiveCountBits,
    /// `bool -> uint`
    PrefixCountBits,
    /// `bool, mask -> uint`
    MultiPrefixCountBits,
    /// `scalar -> mask`. Finds the lanes that have the same value as this one.
    Match,
    /// `value, index_in_quad -> value`
    QuadReadLaneAt,
    /// `value -> value`
    QuadReadAcrossX,
    /// `value -> value`
    QuadReadAcrossY,
    /// `value -> value`
    QuadReadAcrossDiagonal,
    /// `bool -> bool`
    QuadAny,
    /// `bool -> bool`
    QuadAll,
}

named_enum! {
    /// How a wave op combines the values of several lanes.
    enum Reduction {
        Sum = "sum",
        Product = "product",
        Min = "min",
        Max = "max",
        And = "and",
        Or = "or",
        Xor = "xor",
    }
}
