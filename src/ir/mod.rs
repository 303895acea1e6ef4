//! The intermediate representation (IR) that lowering produces and both back ends read.
//!
//! The IR is in SSA form, and its control flow is structured. A [`Module`] holds [`Function`]s, a
//! function is a tree of [`Block`]s, and a block is a list of instructions that each apply an
//! [`Op`] to [`Value`]s. New code is made with a [`Builder`], and [`verify()`] checks the rules
//! below.
//!
//! ```text
//! int magnitude(int x) {              fn magnitude(%0: int) -> int {
//!     if (x < 0)                        %1: bool = lt %0, 0
//!         x = -x;                       %2: int = if ^0 %1 {
//!     return x;                           %3: int = neg %0
//! }                                       exit ^0 %3
//!                                       } else {
//!                                         exit ^0 %0
//!                                       }
//!                                       return %2
//!                                     }
//! ```
//!
//! # Control flow
//!
//! `If`, `Loop`, `Switch` and `Scope` are *constructs*: instructions that own blocks, and may have
//! results. Every block ends in exactly one terminator. An `Exit` leaves any enclosing construct,
//! and gives that construct its results. Those results and the parameters of blocks take the place
//! of phis. A value is visible in the rest of its block and in the blocks nested there, and nowhere
//! else.
//!
//! A loop in the source becomes `loop { if !test { exit loop }; scope { body }; step; repeat }`.
//! `break` exits the loop, and `continue` exits the scope. The scope is there only if the body has
//! a `continue`.
//!
//! # Values
//!
//! A value's type is one that [`crate::types::Types::stored`] returns, so it is never an enum, a
//! literal's type or a vector of one component.
//!
//! - A vector has two to four components, which the code also calls *lanes*.
//! - A matrix is its rows in order, whatever its majorness in memory. It may have one row or one
//!   column. A row with one column is a scalar.
//! - Structs and arrays are values too. Until the passes have run, they may hold resources.
//! - A *composite* is any of those, and its *parts* are its components, rows, fields or elements.
//!
//! An elementwise op takes scalars or vectors that all have one shape, and never matrices. The type
//! of the operands says whether an op is signed.
//!
//! # Memory
//!
//! Loads, stores and atomics name a memory location by a *place*. A place is a run of operands: a
//! *root*, and then one index for each level of the type. So `lights[i].colour` may be
//! `@lights, %i, 1u`. The index of a struct's field is a constant, and any other index is an `int`
//! or a `uint`. A matrix is indexed by row and then by column. The root is one of these:
//!
//! - a reference, which is a global, a function's parameter, or the result of `Var` or `Access`;
//! - a constant buffer or a texture buffer, whose first index picks a member;
//! - a structured buffer or a node's records, whose first index picks an element or a record.
//!
//! A reference is never stored, and never passes through a phi. A resource becomes a value by a
//! `Load` from its global.
//!
//! # What the back ends get
//!
//! After the passes, the module has one function for each entry point, each hull shader's patch
//! function, each of a library's exports and each [`Subroutine`] that is called. Only the last two
//! have parameters or a result.
//!
//! - There is no `Call`. What was not inlined is called by [`Op::Subroutine`].
//! - There is no `Access`, except as an operand of an `Inline` instruction.
//! - No instruction uses a [`GlobalKind::Static`] or a [`GlobalKind::Bundle`]. A static that must
//!   outlive a function is a [`GlobalKind::Persistent`].
//! - Every resource operand is the result of a `Load` from a global, a `HeapResource` or an
//!   `Inline`. No other value has a type that holds a resource.
//! - `Extract` and `Insert` have constant indices, except on vectors.
//! - Texel offsets are constants, except in a gather and, in DXIL from shader model 6.7, a sample.
//! - Unused globals are still listed, because Vulkan numbers every declared resource.
//! - Entry points share resources and groupshared variables. Each has its own inputs and outputs.

pub mod availability;
pub mod barrier_flags;
mod binding;
mod builder;
mod bundle;
mod constant;
mod debug;
mod entry_point;
pub mod eval;
pub mod exits;
mod fold;
mod function;
pub mod identities;
mod inline_spirv;
mod library;
mod module;
mod named_enum;
mod node_shader;
mod op;
pub mod ray_flags;
mod stage_settings;
mod struct_arrays;
mod subroutine;
mod text;
mod value;
mod varying;
mod verify;

pub use binding::{Binding, BufferOrigin};
pub use builder::Builder;
pub use bundle::{Bundle, Leaves};
pub use constant::{Constant, ConstantId, Constants};
pub use debug::DebugTable;
pub use entry_point::{EntryPoint, PipelineStorage, WaveSize};
pub use function::{
    Block, BlockId, Def, Flags, Function, FunctionId, Inst, InstId, Loc, Local, LocalId,
};
pub use inline_spirv::{
    Decoration, DecorationOperands, InlineId, InlineInstruction, InlineOperand, InlineSpirv,
};
pub use library::{
    Direction, Export, ImportId, Library, Parameter, PayloadAccess, Prototype, Subobject,
    SubobjectKind,
};
pub use module::{CallSite, Context, Global, GlobalId, GlobalKind, Module, NameId};
pub use node_shader::{DispatchGridField, Launch, NodeId, NodeParameter, NodeRecord, NodeShader};
pub use op::{
    Atomic, Barrier, Binary, Compare, Derivative, Direct3d, Effect, Emit, Hint, HitOp, Image,
    Interpolant, Math, Node, Op, Operands, Ray, RaySource, RayValue, Reduction, Vulkan, Wave,
};
pub use stage_settings::{
    Domain, Geometry, Hull, Mesh, Partitioning, Primitive, Tessellation, TessellatorOutput,
};
pub use struct_arrays::StructArrayLayout;
pub use subroutine::{Subroutine, SubroutineId};
#[cfg(test)]
pub use text::parse;
pub use text::print;
pub use value::{Args, Value, ValueKind};
pub use varying::{Interpolation, Rate, Sampling, SystemValue, Varying};
pub use verify::{verify, verify_function, verify_legal};
