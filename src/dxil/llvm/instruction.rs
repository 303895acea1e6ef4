//! What a value can be, and the blocks that hold instructions. Each operator's number is the one in bitcode.

use smallvec::{SmallVec, smallvec};

use super::{Attachment, Node, Value};
use crate::base::Id;
use crate::dxil::ops::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The bits of an integer or a float, with the unused ones clear.
    Scalar(u64),
    Undef,
    /// A constant array, vector or struct.
    Aggregate,
    /// [`Kind::Element`] as a constant expression.
    ConstantElement,
    /// A bitcast of a pointer, as a constant expression.
    ConstantCast,
    /// An index into the module's globals.
    Global(u32),
    /// An index into the module's functions.
    Function(u32),
    /// The parameter at this position.
    Parameter(u32),
    /// An argument of a debug intrinsic.
    Metadata(Node),

    Binary(Binary),
    Compare(Predicate),
    Cast(Cast),
    /// The condition, then the values for true and false.
    Select,
    /// A member of the struct that a call or a compare-exchange returned.
    Extract(u8),
    /// A vector, then an `i32` index.
    ExtractLane,
    /// A vector, the scalar, then an `i32` index.
    InsertLane,
    /// The phi at this position in this block.
    Phi(Block, u32),
    /// Its operand is the count, which is always 1.
    Alloca,
    /// `getelementptr`: a pointer, then indices.
    Element,
    Load,
    /// A pointer, then the value.
    Store,
    Atomic(Atomic),
    /// A pointer, the value to compare with, and the new value.
    CompareExchange,
    /// A call of the function with this index. The first operand is the op's number.
    Call(Op, u32),
    /// A call of the function with this index, which is no op. The operands are the arguments.
    CallFunction(u32),

    /// Stands for its operand until dead code is removed.
    Alias,
    /// A handle to the resource with this index, until registers are allocated. The operands are an index into its
    /// array and whether that index is non-uniform.
    Handle(u32),
}

impl Kind {
    /// The index of the function that an instruction calls.
    pub fn callee(self) -> Option<u32> {
        if let Kind::Call(_, callee) | Kind::CallFunction(callee) = self {
            Some(callee)
        } else {
            None
        }
    }

    pub fn is_constant(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Scalar(_)
                | Undef
                | Aggregate
                | ConstantElement
                | ConstantCast
                | Global(_)
                | Function(_)
        )
    }
}

/// Floats use the signed operators.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cast {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atomic {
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

pub type Block = Id<BlockData>;

/// Most blocks and edges hold so few values that they need no allocation.
pub type ValueList = SmallVec<[Value; 4]>;

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub phis: ValueList,
    pub body: ValueList,
    pub terminator: Terminator,
}

impl BlockData {
    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = Value> {
        self.phis.iter().chain(&self.body).copied()
    }
}

/// A phi's inputs lie on the edges that lead to it, so that moving an edge takes them along.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub target: Block,
    /// One for each phi of the target.
    pub inputs: ValueList,
}

/// A return has no edges, a jump has one, and a branch has the edges for true and false. A switch has its default
/// first, then an edge for each of its cases.
#[derive(Clone, Debug, Default)]
pub struct Terminator {
    /// The condition, the selector, or what is returned.
    pub operand: Option<Value>,
    pub edges: SmallVec<[Edge; 2]>,
    pub cases: Vec<Value>,
    pub hint: Option<(Attachment, Node)>,
    /// It has no edges and does not return either.
    pub unreachable: bool,
}

impl Terminator {
    pub fn jump(edge: Edge) -> Terminator {
        Terminator {
            edges: smallvec![edge],
            ..Terminator::default()
        }
    }

    pub fn as_jump(&self) -> Option<&Edge> {
        if let [edge] = &self.edges[..] {
            Some(edge)
        } else {
            None
        }
    }

    /// Without the inputs of phis.
    pub fn operands(&self) -> impl Iterator<Item = Value> {
        self.operand.iter().chain(&self.cases).copied()
    }
}
