//! The typed tree. Every name is resolved and every conversion is a node, so lowering decides nothing.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::{Arena, Id, IdMap, IdRange, Span, Symbol};
use crate::builtins::attributes::Attribute;
use crate::builtins::methods::Method;
use crate::builtins::routines::Routine;
use crate::builtins::signature::Intrinsic;
pub use crate::ir::Direction;
use crate::ir::{Binary, Binding, Hint, Op, PayloadAccess, Subobject};
use crate::syntax::ast::{Ident, Modifiers};
use crate::target::Majorness;
use crate::types::{MajornessSource, Scalar, StructType, Ty, Types};

pub type FunctionId = Id<Function<'static>>;
pub type GlobalId = Id<Global<'static>>;
pub type LocalId = Id<Local>;

#[derive(Default)]
pub struct Program<'a> {
    pub types: Types,
    pub functions: Arena<Function<'a>, Function<'static>>,
    /// In the order of their declarations.
    pub globals: Arena<Global<'a>, Global<'static>>,
    /// For each static member that is defined outside its struct: the place among the globals where it is initialized.
    pub definitions: FxHashMap<GlobalId, GlobalId>,
    pub locals: Arena<Local>,
    /// One for each field of each struct.
    pub field_specifiers: IdMap<StructType, &'a [Specifiers<'a>]>,
    /// What decided the majorness of each buffer whose elements are matrices.
    pub element_majorness: FxHashMap<GlobalId, MajornessSource>,
    pub raw_accesses: Vec<RawAccess>,
    /// The fields whose type depends on a template's parameters, and whose majorness is not the flags' own.
    pub dependent_matrices: Vec<(Span, Majorness)>,
    pub subobjects: Vec<Subobject>,
    /// The `[raypayload]` structs.
    pub payloads: Vec<Ty>,
    /// The attributes of types, locals and uniforms. The capabilities and extensions among them hold for the module.
    pub requirements: Vec<Attributes<'a>>,
}

/// A byte-address buffer's `Load<T>` or `Store<T>` of more than a vector.
#[derive(Clone, Copy, Debug)]
pub struct RawAccess {
    pub ty: Ty,
    pub majorness: Majorness,
    pub is_load: bool,
    pub span: Span,
}

/// One scalar of a constant.
pub type Leaf = (Scalar, u64);
/// A constant's scalars in logical order.
pub type Leaves = SmallVec<[Leaf; 4]>;

#[derive(Clone, Copy, Debug)]
pub struct CheckedAttribute<'a> {
    pub attribute: Attribute,
    pub integers: &'a [u32],
    /// Its string, or without one its name.
    pub text: &'a str,
    /// The arguments that are neither of those, with constants folded.
    pub others: &'a [&'a Expr<'a>],
    /// Of the string, if there is one.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Attributes<'a>(pub &'a [CheckedAttribute<'a>]);

impl<'a> Attributes<'a> {
    pub fn get(self, attribute: Attribute) -> Option<&'a CheckedAttribute<'a>> {
        self.0.iter().find(|given| given.attribute == attribute)
    }

    pub fn has(self, attribute: Attribute) -> bool {
        self.get(attribute).is_some()
    }

    pub fn integer(self, attribute: Attribute) -> Option<u32> {
        self.get(attribute)?.integers.first().copied()
    }

    pub fn text(self, attribute: Attribute) -> Option<String> {
        Some(self.get(attribute)?.text.into())
    }
}

/// What a parameter, a result or a field says about passing between stages.
#[derive(Clone, Copy, Debug, Default)]
pub struct Specifiers<'a> {
    pub semantic: Option<Ident>,
    pub modifiers: Modifiers,
    pub majorness: Majorness,
    pub attributes: Attributes<'a>,
    pub access: PayloadAccess,
    /// It has `read(…)` or `write(…)`, even if they name no stage.
    pub has_access: bool,
}

impl Specifiers<'_> {
    pub fn is_coherent(&self) -> bool {
        self.modifiers.contains(Modifiers::GLOBALLYCOHERENT)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Param<'a> {
    pub name: Option<Symbol>,
    pub ty: Ty,
    pub direction: Direction,
    pub is_const: bool,
    pub default: Option<&'a Expr<'a>>,
    pub specifiers: Specifiers<'a>,
    pub span: Span,
}

impl Param<'_> {
    /// A `groupshared` parameter is the argument itself, never a copy.
    pub fn is_shared(&self) -> bool {
        self.specifiers.modifiers.contains(Modifiers::GROUPSHARED)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    pub name: Ident,
    pub params: &'a [Param<'a>],
    pub result: Ty,
    /// With the function's own attributes.
    pub specifiers: Specifiers<'a>,
    /// The struct of a method that is not static.
    pub this: Option<Ty>,
    pub is_const: bool,
    /// Neither a member nor a template, so `-E` may name it.
    pub is_free: bool,
    pub is_in_namespace: bool,
    /// The named namespaces round it, from the outermost in.
    pub namespaces: &'a [Symbol],
    pub definition: Option<Definition<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Definition<'a> {
    /// One for each parameter.
    pub params: IdRange<Local>,
    pub statements: &'a [Stmt<'a>],
    pub calls: &'a [(FunctionId, Span)],
    /// It has an atomic or a barrier of its own.
    pub synchronises: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub name: Option<Symbol>,
    pub ty: Ty,
    pub is_const: bool,
    /// Something besides its initializer may change it.
    pub is_written: bool,
    pub is_coherent: bool,
    pub precise: bool,
    pub span: Span,
    /// The statement that it is declared in, unless that is the function's body.
    pub scope: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Global<'a> {
    pub name: Symbol,
    pub ty: Ty,
    pub storage: Storage<'a>,
    pub attributes: Attributes<'a>,
    pub is_const: bool,
    pub is_coherent: bool,
    pub precise: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Storage<'a> {
    /// Zero unless it has an initializer. One that has effects runs even if nothing uses the variable.
    Static {
        init: Option<&'a Expr<'a>>,
        has_effects: bool,
    },
    Constant(&'a [Leaf]),
    GroupShared,
    Resource(Box<Binding>),
    /// In this SPIR-V storage class.
    Inline(u32),
    Specialization {
        id: u32,
        default: u64,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Stmt<'a> {
    Expr(&'a Expr<'a>),
    Declare(LocalId, Option<&'a Expr<'a>>),
    /// A static local's initializer, which runs the first time that it is reached.
    InitializeOnce(GlobalId, &'a Expr<'a>),
    If {
        hint: Hint,
        test: &'a Expr<'a>,
        then: &'a [Stmt<'a>],
        otherwise: &'a [Stmt<'a>],
    },
    Loop(&'a Loop<'a>),
    Switch {
        hint: Hint,
        selector: &'a Expr<'a>,
        cases: &'a [Case<'a>],
    },
    Return(Option<&'a Expr<'a>>),
    Break,
    Continue,
    Discard(Span),
}

#[derive(Clone, Copy, Debug)]
pub struct Loop<'a> {
    pub hint: Hint,
    /// What the test declares.
    pub prelude: &'a [Stmt<'a>],
    pub test: Option<&'a Expr<'a>>,
    /// False for `do`.
    pub tests_first: bool,
    pub body: &'a [Stmt<'a>],
    pub step: Option<&'a Expr<'a>>,

    pub has_continue: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    /// `None` is `default`.
    pub labels: &'a [Option<u64>],
    pub body: &'a [Stmt<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub ty: Ty,
    pub span: Span,
    pub assignable: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    /// A scalar or enum constant, encoded as its type says.
    Constant(u64),
    Text(&'a str),
    Local(LocalId),
    Global(GlobalId),
    This,
    Field(&'a Expr<'a>, u32),
    /// Bits of the integer that holds them.
    BitField {
        unit: &'a Expr<'a>,
        offset: u8,
        width: u8,
    },
    /// Of an array, a vector, a matrix or a structured buffer.
    Index(&'a Expr<'a>, &'a Expr<'a>),
    /// The struct in a constant buffer, or what a buffer pointer points at.
    Contents(&'a Expr<'a>),
    /// `image[at]`, with the level or the sample of `.mips[]` and `.sample[]`.
    Texel {
        image: &'a Expr<'a>,
        at: &'a Expr<'a>,
        plane: Option<&'a Expr<'a>>,
    },
    /// Scalars of a scalar, a vector or a matrix, counted row by row.
    Swizzle(&'a Expr<'a>, &'a [u8]),
    /// An entry of the descriptor heap that holds this type.
    HeapEntry {
        index: &'a Expr<'a>,
        coherent: bool,
    },
    /// An elementwise cast. The two types alone say what it does.
    Cast(&'a Expr<'a>),
    /// A constructor or an initializer list: the scalars of these, in order, converted.
    Construct(&'a [&'a Expr<'a>]),
    /// A struct or an array from exactly its parts, none of which has an effect.
    Assemble(&'a [&'a Expr<'a>]),
    /// An operator. All operands are evaluated, and have the result's shape.
    Apply(Op, &'a [&'a Expr<'a>]),
    /// Evaluates only the chosen side. HLSL 2021's `&&` and `||` are this too.
    Choose {
        test: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
    },
    Assign(&'a Expr<'a>, &'a Expr<'a>),
    /// `+=`, `++` and their kin. The operation has the operand's type.
    Update {
        target: &'a Expr<'a>,
        op: Binary,
        operand: &'a Expr<'a>,
        gives_old: bool,
    },
    Sequence(&'a Expr<'a>, &'a Expr<'a>),
    Call(&'a Call<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub callee: Callee,
    pub object: Option<&'a Expr<'a>>,
    pub args: &'a [Argument<'a>],
}

#[derive(Clone, Copy, Debug)]
pub enum Callee {
    Function(FunctionId),
    /// Both are followed by the majorness of a matrix that they load or store.
    Intrinsic(&'static Intrinsic, Majorness),
    Method(&'static Method, Majorness),
    Routine(&'static Routine),
}

/// An `in` argument already has the parameter's type. Any other is a place, converted on the way in and out.
#[derive(Clone, Copy, Debug)]
pub struct Argument<'a> {
    pub expr: &'a Expr<'a>,
    pub ty: Ty,
    pub direction: Direction,
}

impl<'a> Expr<'a> {
    /// What this is a part of, if it is a member, an element or a swizzle.
    pub fn whole(&self) -> Option<&'a Expr<'a>> {
        match self.kind {
            ExprKind::Field(whole, _) | ExprKind::Index(whole, _) | ExprKind::Swizzle(whole, _) => {
                Some(whole)
            }
            ExprKind::BitField { unit: whole, .. }
            | ExprKind::Contents(whole)
            | ExprKind::Texel { image: whole, .. } => Some(whole),
            _ => None,
        }
    }

    /// This, and then each thing that it is a part of.
    pub fn outwards(&'a self) -> impl Iterator<Item = &'a Expr<'a>> {
        std::iter::successors(Some(self), |part| part.whole())
    }
}
