//! The SSA IR that both back ends read: structured regions with block arguments.
//!
//! # Control flow
//! A function is a tree of blocks. `If`, `Loop`, `Switch` and `Scope` own blocks and have results. Every block ends in
//! exactly one terminator, and an `Exit` carries values to the results of any enclosing construct. A value is visible
//! in the rest of its block and in the blocks nested there, and nowhere else.
//!
//! A source loop is `loop { if !test { exit loop }; scope { body }; step; repeat }`, where `break` exits the loop and
//! `continue` exits the scope. The scope is there only when the body has a `continue`.
//!
//! # Values
//! Types are those that [`crate::types::Types::stored`] gives. A vector has two to four lanes. A matrix is its rows in
//! order, whatever its majorness in memory; it may have one row or one column, and a row of one column is a scalar.
//! Elementwise ops take scalars or vectors, all of one shape, and never matrices. The type says whether an op is
//! signed. Structs and arrays are values too, and may hold resources until the passes have run.
//!
//! # Memory
//! A *place* is a run of operands: a root, then one index for each level. A struct's index is a constant; any other is
//! an `int` or a `uint`. A matrix is indexed by row and then by column. The root is one of:
//! - a reference: the result of `Var` or `Access`, a global, or a parameter;
//! - a constant or texture buffer, whose first index picks a member;
//! - a structured buffer, whose first index picks an element.
//!
//! A reference never passes through a block argument and is never stored. A resource value is a `Load` from its global.
//!
//! # What the back ends get
//! After the shared passes each entry point is one function without parameters, calls, `Access` or statics. The
//! exceptions are an `Access` that an `Inline` takes, and the statics that are [`GlobalKind::Persistent`]. Every
//! resource operand is the result of a `Load` from a global, of `HeapResource` or of `Inline`, and nothing else has a
//! type that holds a resource. `Extract` and `Insert` have constant indices except on vectors. Texture offsets are
//! constants, except in a gather and, in DXIL from shader model 6.7, a sample. Globals that nothing uses are still
//! listed, because Vulkan numbers every declared resource.
//!
//! A hull shader's patch function and each of a library's exports is such a function too, though an export has its
//! parameters and its result. `[noinline]` is inlined like the rest. No instruction names a [`GlobalKind::Bundle`].
//! Entry points share resources and groupshared variables, and each has inputs and outputs of its own.

pub mod availability;
pub mod barrier_flags;
mod builder;
mod bundle;
mod constant;
mod debug;
pub mod eval;
pub mod exits;
mod fold;
mod function;
pub mod identities;
mod inline;
mod interface;
mod library;
mod module;
mod op;
mod pipeline;
mod struct_arrays;
mod text;
mod verify;

pub use builder::Builder;
pub use bundle::{Bundle, Leaves};
pub use constant::{Constant, ConstantId, Constants};
pub use debug::DebugTable;
pub use function::{
    Args, Block, BlockId, Def, Flags, Function, FunctionId, Inst, InstId, Loc, Local, LocalId,
    Value, ValueKind,
};
pub use inline::{Decoration, DecorationOperands, InlineId, InlineInstruction, InlineSpirv};
pub use interface::{
    Binding, BufferOrigin, EntryPoint, Interpolation, Rate, Sampling, SystemValue, Varying,
    WaveSize,
};
pub use library::{
    Direction, Export, ImportId, Library, Parameter, PayloadAccess, Prototype, Subobject,
    SubobjectKind,
};
pub use module::{CallSite, Context, Global, GlobalId, GlobalKind, Module, NameId};
pub use op::{
    Atomic, Barrier, Binary, Compare, Derivative, Direct3d, Effect, Hint, Image, Interpolant, Math,
    Op, Operands, Reduction, Vulkan, Wave,
};
pub use pipeline::{
    Domain, Emit, Geometry, Hull, Mesh, Partitioning, PipelineStorage, Primitive, Ray, RaySource,
    RayValue, Tessellated, Tessellation,
};
pub use struct_arrays::StructArrayLayout;
#[cfg(test)]
pub use text::parse;
pub use text::print;
pub use verify::{verify, verify_function, verify_legal};
