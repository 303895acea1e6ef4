//! The typed tree: the checked program, as lowering reads it.
//!
//! Every name is resolved, every template is instantiated and every conversion is a node, so
//! lowering decides nothing about the language. With `float3 v` and `int i`, `v * i` becomes:
//!
//! ```text
//! Apply(Mul): float3
//!   Local(v): float3
//!   Cast: float3
//!     Local(i): int
//! ```
//!
//! Nodes live in a bump arena, whose lifetime is `'a`. Functions and variables are referred to by
//! their ids in the [`Program`].

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::base::{Arena, Id, IdMap, IdRange, Span, Symbol};
use crate::builtins::attributes::Attribute;
use crate::builtins::methods::{Action, Method};
use crate::builtins::refused::RefusedFunction;
use crate::builtins::routines::Routine;
use crate::builtins::signature::Intrinsic;
pub use crate::ir::Direction;
use crate::ir::{Binary, Binding, Hint, Op, PayloadAccess, Subobject};
use crate::syntax::ast::{Ident, Modifiers};
use crate::target::Majorness;
use crate::types::{Coherence, Field, MajornessSource, Scalar, StructId, StructType, Ty, Types};

pub type FunctionId = Id<Function<'static>>;
pub type GlobalId = Id<Global<'static>>;
pub type LocalId = Id<Local>;

/// A checked translation unit.
#[derive(Clone, Default)]
pub struct Program<'a> {
    pub types: Types,
    /// The functions and methods, with each instance of a template as a function of its own.
    pub functions: Arena<Function<'a>, Function<'static>>,
    /// The globals and static variables, in the order of their declarations.
    pub globals: Arena<Global<'a>, Global<'static>>,
    /// For each static member that is defined outside its struct, the placeholder global that its
    /// definition made. The member is initialized at that place in the order of the globals.
    pub definitions: FxHashMap<GlobalId, GlobalId>,
    /// For each global that the body of a template has made at the end of the file, the first
    /// global after the call of that template. It is initialized before that one.
    pub instantiated_before: FxHashMap<GlobalId, GlobalId>,
    /// The parameters and local variables of all functions.
    pub locals: Arena<Local>,
    /// For each struct, the specifiers of each of its fields.
    pub field_specifiers: IdMap<StructType, &'a [Specifiers<'a>]>,
    /// For each buffer whose elements are matrices, what decided their majorness.
    pub element_majorness: FxHashMap<GlobalId, MajornessSource>,
    /// The byte-address loads and stores whose layout in memory is worth reporting.
    pub raw_accesses: Vec<RawAccess>,
    /// Whether a matrix field is taken straight from such a load, as in `Load<T>(0).transform`.
    pub takes_matrix_from_raw_load: bool,
    /// The matrix fields whose type depends on a template's parameters, and whose majorness differs
    /// from the one that the command line sets.
    pub dependent_matrices: Vec<(Span, Majorness)>,
    /// The structs whose layout is in doubt, because a base or a data member had an error or is
    /// such a struct itself. The struct of a `cbuffer` may be among them.
    pub unsound_structs: FxHashSet<Ty>,
    /// Whether the declaration of a global variable, a `cbuffer`'s member or an enum had an error.
    pub has_unsound_globals: bool,
    /// The ray tracing subobjects, such as hit groups.
    pub subobjects: Vec<Subobject>,
    /// The `[raypayload]` structs.
    pub payloads: Vec<Ty>,
    /// The `[NodeTrackRWInputSharing]` structs.
    pub shared_records: FxHashSet<Ty>,
    /// Where the source first names a vector of more than four elements.
    pub first_long_vector: Option<Span>,
    /// The attributes of uniforms. The SPIR-V capabilities and extensions among them always hold.
    pub requirements: Vec<Attributes<'a>>,
    /// The attributes whose SPIR-V capabilities and extensions hold if the type is used.
    pub type_requirements: Vec<(Ty, Attributes<'a>)>,
    /// The attributes of the other typedefs that have any, by their name and their innermost type.
    pub typedef_requirements: FxHashMap<(Symbol, Ty), Attributes<'a>>,
    /// The inline SPIR-V attributes of the locals that have any.
    pub local_attributes: FxHashMap<LocalId, Attributes<'a>>,
}

impl Program<'_> {
    /// Whether `ty` is one of the `unsound_structs`, or an array of one.
    pub fn is_unsound(&self, ty: Ty) -> bool {
        !self.unsound_structs.is_empty() && self.unsound_structs.contains(&self.types.innermost(ty))
    }

    /// Gives a struct its fields, and notes whether it is unsound. `has_errors` says whether one of
    /// the fields had an error.
    pub fn define_struct(&mut self, id: StructId, ty: Ty, fields: Vec<Field>, has_errors: bool) {
        if has_errors || fields.iter().any(|field| self.is_unsound(field.ty)) {
            self.unsound_structs.insert(ty);
        }
        self.types.define_struct(id, fields);
    }
}

/// A byte-address buffer's `Load<T>` or `Store<T>` of a matrix, an array or a struct.
#[derive(Clone, Copy, Debug)]
pub struct RawAccess {
    /// The `T` that is loaded or stored.
    pub ty: Ty,
    pub majorness: Majorness,
    pub is_load: bool,
    pub span: Span,
}

/// One scalar of a constant: its type, and its bits as that type encodes them.
pub type Leaf = (Scalar, u64);

/// The scalars of a constant, in the order in which an initializer list would give them.
pub type Leaves = SmallVec<[Leaf; 4]>;

/// An attribute such as `[numthreads(8, 8, 1)]`, with its arguments evaluated.
#[derive(Clone, Copy, Debug)]
pub struct CheckedAttribute<'a> {
    pub attribute: Attribute,
    /// The integer arguments.
    pub integers: &'a [u32],
    /// The string argument, or the attribute's name if it takes no string.
    pub text: &'a str,
    /// The arguments that are in neither `integers` nor `text`, with constants folded.
    pub others: &'a [&'a Expr<'a>],
    /// The span of the string argument if there is one, and else of the attribute.
    pub span: Span,
}

/// The attributes of one declaration or statement.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attributes<'a>(pub &'a [CheckedAttribute<'a>]);

impl<'a> Attributes<'a> {
    /// Returns the first use of `attribute`.
    pub fn get(self, attribute: Attribute) -> Option<&'a CheckedAttribute<'a>> {
        self.0.iter().find(|given| given.attribute == attribute)
    }

    /// Returns the last use of `attribute`. Of a node's repeated attribute, that is the one which
    /// counts.
    pub fn last(self, attribute: Attribute) -> Option<&'a CheckedAttribute<'a>> {
        self.0.iter().rfind(|given| given.attribute == attribute)
    }

    pub fn has(self, attribute: Attribute) -> bool {
        self.get(attribute).is_some()
    }

    /// Returns the first integer argument of `attribute`.
    pub fn integer(self, attribute: Attribute) -> Option<u32> {
        self.get(attribute)?.integers.first().copied()
    }

    /// Returns the string argument of `attribute`.
    pub fn text(self, attribute: Attribute) -> Option<String> {
        Some(self.get(attribute)?.text.into())
    }
}

/// All that is written on a parameter, a function's result or a field besides its type and its
/// name. Most of it says how the value passes between stages.
#[derive(Clone, Copy, Debug, Default)]
pub struct Specifiers<'a> {
    /// The semantic, such as `SV_Position`.
    pub semantic: Option<Ident>,
    /// The keywords, such as `nointerpolation`.
    pub modifiers: Modifiers,
    pub majorness: Majorness,
    pub attributes: Attributes<'a>,
    /// The stages that may read and write a field of a ray payload.
    pub access: PayloadAccess,
    /// Whether the field has `read(…)` or `write(…)`, even if they name no stage.
    pub has_access: bool,
}

impl Specifiers<'_> {
    /// The coherence that the keywords give a resource.
    pub fn coherence(&self) -> Coherence {
        if self.modifiers.contains(Modifiers::GLOBALLYCOHERENT) {
            Coherence::Global
        } else if self.modifiers.contains(Modifiers::REORDERCOHERENT) {
            Coherence::Reorder
        } else {
            Coherence::Plain
        }
    }
}

/// A parameter in a function's signature. In the body it is a [`Local`].
#[derive(Clone, Copy, Debug)]
pub struct Param<'a> {
    pub name: Option<Symbol>,
    pub ty: Ty,
    /// `in`, `out` or `inout`.
    pub direction: Direction,
    pub is_const: bool,
    /// The default argument.
    pub default: Option<&'a Expr<'a>>,
    pub specifiers: Specifiers<'a>,
    pub span: Span,
}

impl Param<'_> {
    /// Whether the parameter is `groupshared`. It is then the argument itself, and never a copy.
    pub fn is_shared(&self) -> bool {
        self.specifiers.modifiers.contains(Modifiers::GROUPSHARED)
    }
}

/// A function, a method, or an instance of a function template.
#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    pub name: Ident,
    pub params: &'a [Param<'a>],
    pub result: Ty,
    /// The specifiers of the result, with the function's own attributes and keywords.
    pub specifiers: Specifiers<'a>,
    /// The struct of a method that is not static.
    pub this: Option<Ty>,
    /// Whether the function is a member of a struct, static or not.
    pub is_method: bool,
    /// Whether the method is `const`.
    pub is_const: bool,
    /// Whether the result's type is `const`, which only `__decltype` of a call can tell.
    pub returns_const: bool,
    /// Whether the result's type is a reference. A call still gives a copy.
    pub returns_reference: bool,
    /// Whether the function is neither a member nor a template's instance, so that `-E` may name
    /// it.
    pub is_free: bool,
    /// Whether the function is declared in any scope other than the global namespace.
    pub is_in_namespace: bool,
    /// The named namespaces round the function, from the outermost in.
    pub namespaces: &'a [Symbol],
    /// The body. A prototype has none, nor has a template's instance that is never called.
    pub definition: Option<Definition<'a>>,
}

/// The checked body of a function.
#[derive(Clone, Copy, Debug)]
pub struct Definition<'a> {
    /// The local variable of each parameter.
    pub params: IdRange<Local>,
    pub statements: &'a [Stmt<'a>],
    /// The span of the body, with its braces.
    pub span: Span,
    /// Each call of a declared function in the body, with the span of the call.
    pub calls: &'a [(FunctionId, Span)],
    /// The attributes of its locals and statements that ask something of a SPIR-V module.
    pub requirements: &'a [Attributes<'a>],
    /// Whether the body itself has an atomic or a barrier, not counting the functions that it
    /// calls.
    pub synchronises: bool,
}

/// A parameter or a local variable.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub name: Option<Symbol>,
    pub ty: Ty,
    pub is_const: bool,
    /// Whether anything besides its initializer may change the variable.
    pub is_written: bool,
    pub coherence: Coherence,
    pub precise: bool,
    pub span: Span,
    /// The statement that the variable is declared in, unless that is the function's body.
    pub scope: Option<Span>,
}

/// A variable that outlives a call: a global, a static local or a static member.
///
/// A member of a constant buffer is not one. It is a field of its buffer's [`ExprKind::Contents`].
#[derive(Clone, Debug)]
pub struct Global<'a> {
    pub name: Symbol,
    pub ty: Ty,
    pub storage: Storage<'a>,
    pub attributes: Attributes<'a>,
    /// Whether the shader cannot assign to the variable, by its keyword or by its storage.
    pub is_const: bool,
    pub coherence: Coherence,
    pub precise: bool,
    pub span: Span,
}

/// Where a [`Global`] lives, and what gives it its value.
#[derive(Clone, Debug)]
pub enum Storage<'a> {
    /// A `static` variable, of which each thread has its own.
    Static {
        /// The initializer. Without one the variable starts as zero.
        init: Option<&'a Expr<'a>>,
        /// Whether the initializer has side effects, and so runs even if nothing uses the variable.
        has_effects: bool,
    },
    /// A `static const` variable whose value is known.
    Constant(&'a [Leaf]),
    GroupShared,
    /// A resource, an array of resources or a constant buffer, which the application binds.
    Resource(Box<Binding>),
    /// A variable of inline SPIR-V, in the storage class with this number. Only a uniform has a
    /// binding.
    Inline(u32, Option<Box<Binding>>),
    /// A uniform of an opaque inline SPIR-V type, which no buffer can hold. It can name its type to
    /// a `[[vk::ext_type_def]]` function, and any other use in reached code is an error.
    Opaque,
    /// A Vulkan specialization constant: `[[vk::constant_id(id)]]`.
    Specialization {
        id: u32,
        /// The bits of the value that it has unless the application gives another.
        default: u64,
    },
}

/// A statement. There is none for a block, since a block only limits the scope of names.
#[derive(Clone, Copy, Debug)]
pub enum Stmt<'a> {
    Expr(&'a Expr<'a>),
    /// The declaration of a local variable, with its initializer.
    Declare(LocalId, Option<&'a Expr<'a>>),
    /// A static local's initializer, which runs the first time that it is reached.
    InitializeOnce(GlobalId, &'a Expr<'a>),
    If {
        /// `[branch]` or `[flatten]`.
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

/// A `for`, `while` or `do` loop. The first clause of a `for` is a statement before the loop.
#[derive(Clone, Copy, Debug)]
pub struct Loop<'a> {
    /// `[unroll]` or `[loop]`.
    pub hint: Hint,
    /// The statements that run before each test: the declaration in `while (int n = next())`.
    pub prelude: &'a [Stmt<'a>],
    /// The condition. `for (;;)` has none.
    pub test: Option<&'a Expr<'a>>,
    /// Whether the test comes before the first iteration, as it does except in a `do` loop.
    pub tests_first: bool,
    pub body: &'a [Stmt<'a>],
    /// The last clause of a `for`.
    pub step: Option<&'a Expr<'a>>,
    /// Whether the body has a `continue` that belongs to this loop.
    pub has_continue: bool,
    pub span: Span,
}

/// Consecutive labels of a `switch`, and the statements after them, which may fall through.
#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    /// The bits of each label in the selector's type. `None` is `default`.
    pub labels: &'a [Option<u64>],
    pub body: &'a [Stmt<'a>],
}

/// An expression with its type.
#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub ty: Ty,
    pub span: Span,
    /// Whether the expression is a modifiable lvalue.
    pub assignable: bool,
}

/// What an [`Expr`] computes, and from which operands.
#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    /// A scalar or enum constant, encoded as its type says.
    Constant(u64),
    /// A string literal.
    Text(&'a str),
    Local(LocalId),
    Global(GlobalId),
    /// The object of the current method.
    This,
    /// The field of a struct with this index. A struct's base is its field 0.
    Field(&'a Expr<'a>, u32),
    /// `width` bits, from bit `offset` up, of the integer field `unit`.
    BitField {
        unit: &'a Expr<'a>,
        offset: u8,
        width: u8,
    },
    /// `whole[index]` of an array, a vector, a matrix, a patch, a structured buffer or a node's
    /// records.
    Index(&'a Expr<'a>, &'a Expr<'a>),
    /// The struct in a constant buffer, or what a buffer pointer points at.
    Contents(&'a Expr<'a>),
    /// `image[at]` of a texture or a typed buffer.
    Texel {
        image: &'a Expr<'a>,
        at: &'a Expr<'a>,
        /// The mip level of `.mips[plane][at]`, or the sample of `.sample[plane][at]`.
        plane: Option<&'a Expr<'a>>,
    },
    /// The scalars at these positions of a scalar, a vector or a matrix, counted row by row.
    Swizzle(&'a Expr<'a>, &'a [u16]),
    /// An entry of a descriptor heap. The expression's type says which heap.
    HeapEntry {
        index: &'a Expr<'a>,
        coherence: Coherence,
    },
    /// An elementwise cast. The operand's type and the result's type alone say what it does.
    Cast(&'a Expr<'a>),
    /// A constructor or an initializer list: the scalars of the operands, in order, each converted.
    Construct(&'a [&'a Expr<'a>]),
    /// A struct or an array from exactly its fields or elements, none of which has a side effect.
    Assemble(&'a [&'a Expr<'a>]),
    /// A built-in operator. All operands are evaluated, and have the result's shape.
    Apply(Op, &'a [&'a Expr<'a>]),
    /// A `?:` that evaluates only the chosen side. HLSL 2021's `&&` and `||` become this too.
    Choose {
        test: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
    },
    /// `target = value`, in that order.
    Assign(&'a Expr<'a>, &'a Expr<'a>),
    /// A compound assignment such as `+=`, or `++` or `--`. It computes in the operand's type.
    Update {
        target: &'a Expr<'a>,
        op: Binary,
        operand: &'a Expr<'a>,
        /// Whether the result is the target's value before the update, as in `i++`.
        gives_old: bool,
    },
    /// The comma operator: evaluates both operands, and gives the second.
    Sequence(&'a Expr<'a>, &'a Expr<'a>),
    Call(&'a Call<'a>),
}

/// A call, with its overload chosen.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub callee: Callee,
    /// The object of a method.
    pub object: Option<&'a Expr<'a>>,
    /// The arguments, with the default arguments of a declared function filled in.
    pub args: &'a [Argument<'a>],
}

/// What a [`Call`] calls.
#[derive(Clone, Copy, Debug)]
pub enum Callee {
    /// A function or a method that the source declares.
    Function(FunctionId),
    /// An intrinsic, with the majorness of a matrix that it loads or stores.
    Intrinsic(&'static Intrinsic, Majorness),
    /// A method of a resource, with the majorness of a matrix that it loads or stores.
    Method(&'static Method, Majorness),
    /// A pipeline function such as `TraceRay`, or a method of a stream or a ray query.
    Routine(&'static Routine),
    /// An intrinsic that hlslc cannot compile. The call is an error if an entry point reaches it.
    Refused(&'static RefusedFunction),
}

/// An argument of a [`Call`].
#[derive(Clone, Copy, Debug)]
pub struct Argument<'a> {
    /// An `in` argument already has the parameter's type. Any other is an lvalue, which lowering
    /// converts on the way in and on the way out.
    pub expr: &'a Expr<'a>,
    /// The type of the parameter.
    pub ty: Ty,
    pub direction: Direction,
}

impl<'a> Expr<'a> {
    /// Returns what this expression is a part of, if it is a member, an element or a swizzle.
    pub fn whole(&self) -> Option<&'a Expr<'a>> {
        match self.kind {
            ExprKind::Field(whole, _)
            | ExprKind::Index(whole, _)
            | ExprKind::Swizzle(whole, _)
            | ExprKind::BitField { unit: whole, .. }
            | ExprKind::Contents(whole)
            | ExprKind::Texel { image: whole, .. } => Some(whole),
            _ => None,
        }
    }

    /// Whether this is a byte-address buffer's `Load<T>`.
    pub fn is_raw_load(&self) -> bool {
        match self.kind {
            ExprKind::Call(Call {
                callee: Callee::Method(method, _),
                ..
            }) => method.action == Action::LoadBytes(None),
            _ => false,
        }
    }

    /// Returns this expression, and then each one that it is a part of: `a[i].x`, `a[i]`, `a`.
    pub fn outwards(&'a self) -> impl Iterator<Item = &'a Expr<'a>> {
        std::iter::successors(Some(self), |part| part.whole())
    }
}
