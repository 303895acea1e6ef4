//! The kinds of value and instruction, and the basic blocks that hold instructions.
//!
//! Two things differ from LLVM. A block's terminator is not a value, but a field of the block. And
//! a phi has no operands: each edge of the control-flow graph carries the inputs for the phis of
//! its target, like the block arguments of other compilers.
//!
//! ```text
//! LLVM                                           Here
//! a:  br label %c                                a:  jump c, with phi inputs [1]
//! b:  br label %c                                b:  jump c, with phi inputs [2]
//! c:  %x = phi i32 [ 1, %a ], [ 2, %b ]          c:  %x = Phi(c, 0)
//! ```

use smallvec::{SmallVec, smallvec};

use super::metadata::{AttachmentKind, MdNode};
use super::module::Value;
use super::opcodes::Op;
use crate::base::Id;

/// What a value is: a constant, a symbol, a parameter or an instruction. The comment of an
/// instruction's variant lists its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueKind {
    /// An integer or float constant, given by its bits. The bits above the type's width are clear.
    Scalar(u64),
    /// A constant whose bits are unspecified.
    Undef,
    /// A constant array, vector or struct. The operands are its elements.
    Aggregate,
    /// A `getelementptr` as a constant expression.
    ConstantGep,
    /// A bitcast of a pointer, as a constant expression.
    ConstantBitcast,
    /// The address of the global with this index in the module.
    Global(u32),
    /// The address of the function with this index in the module.
    Function(u32),
    /// The function's parameter at this position.
    Parameter(u32),
    /// A metadata node that is passed as an argument of a debug intrinsic.
    Metadata(MdNode),

    /// The operands are the left and the right side.
    Binary(BinaryOp),
    /// The operands are the left and the right side.
    Compare(Predicate),
    /// Converts its one operand to the instruction's type.
    Cast(CastOp),
    /// The operands are the condition, then the values for true and for false.
    Select,
    /// Takes the member with this index from the struct that a call or a `cmpxchg` returned.
    ExtractValue(u8),
    /// The operands are a vector and an `i32` index.
    ExtractElement,
    /// The operands are a vector, the new scalar and an `i32` index.
    InsertElement,
    /// The operands are a vector, an `undef` of its type, and a constant vector of `i32` that has
    /// the index in the first operand of each element of the result.
    ShuffleVector,
    /// The phi at this position in this block. Its incoming values are stored in [`Edge`]s.
    Phi(Block, u32),
    /// Allocates a local variable. The operand is the element count, which is always 1.
    Alloca,
    /// Computes the address of an element or a member. The operands are a pointer, then the
    /// indices.
    GetElementPtr,
    /// The operand is a pointer.
    Load,
    /// The operands are a pointer and the value.
    Store,
    /// An atomic read-modify-write. The operands are a pointer and the value.
    AtomicRmw(AtomicRmwOp),
    /// An atomic compare-and-exchange. The operands are a pointer, the value to compare with, and
    /// the new value.
    CmpXchg,
    /// Calls the `dx.op` function with this index. The first operand is the DXIL opcode.
    CallOp(Op, u32),
    /// Calls the function with this index, which is not a `dx.op`. The operands are the arguments.
    CallFunction(u32),

    /// A replaced instruction. It stands for its one operand until dead code is removed.
    Alias,
    /// Stands for a handle to the resource with this index until registers are allocated. The
    /// operands are an index into the resource's array, and whether that index is non-uniform.
    HandlePlaceholder(u32),
}

impl ValueKind {
    /// Returns the index of the called function, if this is a call.
    pub fn callee(self) -> Option<u32> {
        match self {
            ValueKind::CallOp(_, callee) | ValueKind::CallFunction(callee) => Some(callee),
            _ => None,
        }
    }

    /// Whether the value is a symbol: the address of a global variable or of a function.
    pub fn is_symbol(self) -> bool {
        matches!(self, ValueKind::Global(_) | ValueKind::Function(_))
    }

    /// Whether LLVM counts the value as a constant, as it does the addresses of symbols.
    pub fn is_constant(self) -> bool {
        use ValueKind::*;
        matches!(
            self,
            Scalar(_) | Undef | Aggregate | ConstantGep | ConstantBitcast | Global(_) | Function(_)
        )
    }
}

/// A binary operator, numbered as in bitcode. Floats use the signed operators.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    Div,
    URem,
    Rem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
}

/// A cast operator, numbered as in bitcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CastOp {
    Trunc,
    ZExt,
    SExt,
    FpToUi,
    FpToSi,
    UiToFp,
    SiToFp,
    FpTrunc,
    FpExt,
    Bitcast = 11,
}

/// The predicate of an `fcmp` (up to `Une`) or an `icmp`, numbered as in bitcode. For floats, `O`
/// (ordered) is false if either side is NaN, and `U` (unordered) is true. For integers, `U` is
/// unsigned and `S` is signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    Oeq = 1,
    Ogt,
    Oge,
    Olt,
    Ole,
    Une = 14,
    Eq = 32,
    Ne,
    Ugt,
    Uge,
    Ult,
    Ule,
    Sgt,
    Sge,
    Slt,
    Sle,
}

/// The operation of an `atomicrmw`, numbered as in bitcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicRmwOp {
    Xchg,
    Add,
    And = 3,
    Or = 5,
    Xor,
    Max,
    Min,
    UMax,
    UMin,
}

/// The id of a basic block in its module.
pub type Block = Id<BlockData>;

/// A list of values. Most blocks and edges hold so few values that they need no allocation.
pub type ValueList = SmallVec<[Value; 4]>;

/// The contents of a basic block.
#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub phis: ValueList,
    /// The instructions between the phis and the terminator.
    pub body: ValueList,
    pub terminator: Terminator,
}

impl BlockData {
    /// Returns the phis and then the body, without the terminator.
    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = Value> {
        self.phis.iter().chain(&self.body).copied()
    }
}

/// An edge of the control-flow graph. The incoming values of a phi are stored on the edges that
/// lead to it, so that moving an edge takes them along.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub target: Block,
    /// The incoming value for each phi of the target, in order.
    pub phi_inputs: ValueList,
}

/// The instruction that ends a block. A return has no edges, a jump has one, and a conditional
/// branch has the edges for true and false. A switch has its default edge first, then an edge for
/// each case.
#[derive(Clone, Debug, Default)]
pub struct Terminator {
    /// The branch condition, the switch selector, or the returned value.
    pub operand: Option<Value>,
    pub edges: SmallVec<[Edge; 2]>,
    /// The constant of each case of a switch.
    pub cases: Vec<Value>,
    /// The metadata that holds a branch hint or a loop hint.
    pub attachment: Option<(AttachmentKind, MdNode)>,
    /// Whether this is an `unreachable`, which has no edges and does not return either.
    pub unreachable: bool,
}

impl Terminator {
    /// Makes an unconditional branch.
    pub fn jump(edge: Edge) -> Terminator {
        Terminator {
            edges: smallvec![edge],
            ..Terminator::default()
        }
    }

    /// Returns the one edge of an unconditional branch.
    pub fn as_jump(&self) -> Option<&Edge> {
        match &self.edges[..] {
            [edge] => Some(edge),
            _ => None,
        }
    }

    /// Returns the values that the terminator uses, without the incoming values of phis.
    pub fn operands(&self) -> impl Iterator<Item = Value> {
        self.operand.iter().chain(&self.cases).copied()
    }
}
