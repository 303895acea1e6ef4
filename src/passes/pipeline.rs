//! How a back end says which passes to run, and what its target can do.

use super::context::PassContext;
use crate::base::{Arena, Result};
use crate::ir::{Context, Function, FunctionId, StructArrayLayout};
use crate::target::ShaderModel;

/// The passes that one back end needs before it can translate a module.
///
/// Inlining is in neither list, because every target needs it. It runs between the two.
pub struct Pipeline {
    pub capabilities: Capabilities,
    /// The passes that run once, on the module as it was lowered.
    pub before_inlining: &'static [ModulePass],
    /// The passes that run in this order on each entry point, patch function and export, once
    /// every call has been inlined into it.
    pub passes: Vec<Pass>,
}

/// A pass that reads all of a module's functions. Its last argument lists the entry points, patch
/// functions and exports among them.
pub type ModulePass = fn(&mut Context, &Arena<Function>, &[FunctionId]);

/// A pass over one function that has no calls left.
#[derive(Clone, Copy)]
pub struct Pass {
    /// The name by which a debug build reports the pass if it breaks the IR.
    pub(super) name: &'static str,
    pub(super) run: fn(&mut PassContext) -> Result<()>,
}

impl Pass {
    pub(super) const fn new(name: &'static str, run: fn(&mut PassContext) -> Result<()>) -> Pass {
        Pass { name, run }
    }
}

/// What the passes that both back ends run need to know about a target.
#[derive(Clone, Copy, Debug)]
pub struct Capabilities {
    /// One instruction can store a whole struct to a buffer or to groupshared memory, so a small
    /// variable that is stored whole is best kept as one value.
    pub stores_whole_structs: bool,
    /// A store to groupshared memory stays even if the shader never loads from that variable.
    pub keeps_unread_groupshared_stores: bool,
    /// The target can pass `[unroll]` on to the driver as a hint. The passes then leave alone the
    /// loops whose copies would be large.
    pub has_unroll_hint: bool,
    /// A loop that constants end within this many iterations is unrolled whatever its attribute.
    /// It is 0 or 1: such an attempt at unrolling gives up after one iteration.
    pub always_unrolled_iterations: usize,
    /// `pow` with a small constant integer exponent becomes a chain of multiplications.
    pub expands_integer_powers: bool,
    /// The first shader model in which the texel offset of a sample need not be a constant, if
    /// there is such a model.
    pub variable_sample_offsets: Option<ShaderModel>,
    /// Arithmetic on an uninitialized variable is an error if its result is used. Otherwise it
    /// gets a warning.
    pub rejects_uninitialized_arithmetic: bool,
    /// A constant index past the end of a vector in a constant buffer is an error. Otherwise it
    /// gets a warning, and reads zero.
    pub rejects_constant_buffer_vector_overrun: bool,
    /// How an array of structs among a stage's inputs or outputs is divided into varyings.
    pub struct_array_layout: StructArrayLayout,
}
