//! The blocks and the instructions of a function that has been read from bitcode.

use super::{Attachment, AttributeListId, FunctionId, MetadataId, TypeId, ValueId};
use crate::base::Id;

pub type InstructionId = Id<Instruction>;

/// A basic block. Its last instruction, and no other, is a terminator.
#[derive(Debug, Default)]
pub struct Block {
    /// The name is empty if the block has none.
    pub name: String,
    pub instructions: Vec<InstructionId>,
    /// Where each branch to this block stood in the writer's list of them, from the last branch in
    /// the function to the first. It is empty if that was their order. It is not checked.
    pub use_order: Vec<u64>,
}

#[derive(Debug)]
pub struct Instruction {
    pub operation: Operation,
    /// The operands, in the order in which LLVM's assembly has them.
    pub operands: Vec<ValueId>,
    /// The targets of a terminator, or the predecessors of a phi, as indices of the function's
    /// blocks.
    pub blocks: Vec<usize>,
    /// An instruction of type `void` has no result.
    pub result: Option<ValueId>,
    /// The `DILocation` node of the instruction's place in the source.
    pub location: Option<MetadataId>,
    pub attachments: Vec<Attachment>,
}

/// What an instruction or a constant expression does. Each comment lists the operands.
///
/// Opcodes, predicates and orderings are held as their keywords in LLVM's assembly. An alignment is
/// in bytes, and is 0 if none is given.
#[derive(Debug)]
pub enum Operation {
    /// The left and the right operand. The opcode is such as `add` or `fmul`.
    Binary {
        opcode: &'static str,
        flags: OperationFlags,
    },
    /// The left and the right operand. The opcode is `icmp` or `fcmp`.
    Compare {
        opcode: &'static str,
        predicate: &'static str,
        flags: OperationFlags,
    },
    /// The value to convert. The opcode is such as `zext` or `bitcast`.
    Cast { opcode: &'static str, to: TypeId },
    /// The condition, the value if it is true, and the value if it is false.
    Select,
    /// The vector and the index.
    ExtractElement,
    /// The vector, the element and the index.
    InsertElement,
    /// Two vectors and the mask.
    ShuffleVector,
    /// The aggregate.
    ExtractValue { indices: Vec<u64> },
    /// The aggregate and its new member.
    InsertValue { indices: Vec<u64> },
    /// The pointer, and then any number of indices.
    GetElementPtr { pointee: TypeId, is_in_bounds: bool },
    /// The number of elements.
    Alloca { ty: TypeId, alignment: u32 },
    /// The pointer.
    Load {
        ty: TypeId,
        alignment: u32,
        is_volatile: bool,
    },
    /// The value and the pointer.
    Store { alignment: u32, is_volatile: bool },
    /// The pointer and the value. The opcode is such as `add` or `xchg`.
    AtomicRmw {
        opcode: &'static str,
        atomic: Atomic,
    },
    /// The pointer, the value to compare with, and the new value.
    CompareExchange {
        atomic: Atomic,
        failure_ordering: &'static str,
        is_weak: bool,
    },
    /// The arguments that are not metadata.
    Call(Call),
    /// One value for each of the instruction's blocks.
    Phi { ty: TypeId },
    /// The result, if the function has one.
    Return,
    /// Nothing and one block, or the condition and the blocks for true and for false.
    Branch,
    /// The selector, and the value of each case. The blocks are the default, and then the cases'.
    Switch,
    /// Nothing.
    Unreachable,
}

impl Operation {
    /// Whether the operation ends a block.
    pub fn is_terminator(&self) -> bool {
        matches!(
            self,
            Operation::Return | Operation::Branch | Operation::Switch | Operation::Unreachable
        )
    }
}

/// A call, apart from the arguments that are values.
#[derive(Debug)]
pub struct Call {
    pub callee: FunctionId,
    pub attributes: Option<AttributeListId>,
    pub is_tail_call: bool,
    /// One argument for each parameter of type `metadata`.
    pub metadata_arguments: Vec<MetadataId>,
}

/// How an atomic operation is ordered.
#[derive(Debug)]
pub struct Atomic {
    /// The ordering is such as `seq_cst`.
    pub ordering: &'static str,
    pub is_volatile: bool,
    pub is_single_thread: bool,
}

bitflags::bitflags! {
    /// What an optimizer may assume of an operation. The low five bits are as in bitcode.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct OperationFlags: u8 {
        const FAST = 1;
        const NO_NANS = 1 << 1;
        const NO_INFINITIES = 1 << 2;
        const NO_SIGNED_ZEROS = 1 << 3;
        const ALLOW_RECIPROCAL = 1 << 4;
        const NO_UNSIGNED_WRAP = 1 << 5;
        const NO_SIGNED_WRAP = 1 << 6;
        const EXACT = 1 << 7;
    }
}
