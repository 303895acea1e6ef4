//! The operand of an instruction: a local value, a constant or a global, packed into 32 bits.

use std::fmt;

use smallvec::SmallVec;

use super::{ConstantId, GlobalId, LocalId};
use crate::base::Id;

/// A list of operands. Up to four need no allocation.
pub type Args = SmallVec<[Value; 4]>;

/// An operand. Constants are interned, so equal constants are equal values.
///
/// It is a packed [`ValueKind`]: the low two bits are a tag for the variant, and the others hold
/// the id.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);

const TAG_BITS: u32 = 2;
const TAG_MASK: u32 = (1 << TAG_BITS) - 1;
const LOCAL_TAG: u32 = 0;
const CONSTANT_TAG: u32 = 1;
const GLOBAL_TAG: u32 = 2;

/// A [`Value`], unpacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// An instruction's result or a block's parameter, in the function that uses the value.
    Local(LocalId),
    Constant(ConstantId),
    /// A reference to the global. Its contents are read with a `Load`.
    Global(GlobalId),
}

impl Value {
    fn pack<T>(id: Id<T>, tag: u32) -> Value {
        Value(((id.index() as u32) << TAG_BITS) | tag)
    }

    pub fn kind(self) -> ValueKind {
        let index = (self.0 >> TAG_BITS) as usize;
        match self.0 & TAG_MASK {
            LOCAL_TAG => ValueKind::Local(Id::new(index)),
            CONSTANT_TAG => ValueKind::Constant(Id::new(index)),
            _ => ValueKind::Global(Id::new(index)),
        }
    }

    pub fn as_local(self) -> Option<LocalId> {
        match self.kind() {
            ValueKind::Local(id) => Some(id),
            _ => None,
        }
    }

    pub fn as_constant(self) -> Option<ConstantId> {
        match self.kind() {
            ValueKind::Constant(id) => Some(id),
            _ => None,
        }
    }

    pub fn as_global(self) -> Option<GlobalId> {
        match self.kind() {
            ValueKind::Global(id) => Some(id),
            _ => None,
        }
    }
}

impl From<LocalId> for Value {
    fn from(id: LocalId) -> Value {
        Value::pack(id, LOCAL_TAG)
    }
}

impl From<ConstantId> for Value {
    fn from(id: ConstantId) -> Value {
        Value::pack(id, CONSTANT_TAG)
    }
}

impl From<GlobalId> for Value {
    fn from(id: GlobalId) -> Value {
        Value::pack(id, GLOBAL_TAG)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.kind().fmt(formatter)
    }
}
