//! Translates the functions of the IR into DXIL, in one walk over each.
//!
//! DXIL has no structs in SSA values, and before shader model 6.9 no arithmetic on vectors. So
//! every value of the IR becomes a list of scalars, and taking a value apart costs no instructions:
//!
//! ```text
//! float2 c = a + b;       %0 = fadd %a.x, %b.x         c is [%0, %1]
//!                         %1 = fadd %a.y, %b.y
//! float d = c.y;          (nothing)                    d is [%1]
//! ```
//!
//! From shader model 6.9 on, a vector or a row of a matrix is one *native vector* in that list, and
//! the sum above is one `fadd <2 x float>`. An op that has no form for vectors asks for its
//! operands as scalars. Any op may give its result in either way, and `value_map` joins the
//! scalars.
//!
//! | Files | Job |
//! |---|---|
//! | `module`, `declarations` | Declare the module's functions, and have each body translated |
//! | `function`, `value_map` | Walk a function's blocks, and keep the scalars of its values |
//! | `constructs`, `cfg_builder`, `pending_block` | Turn control flow into blocks and phis |
//! | `instructions` | Hands every other instruction to the file that knows it |
//! | `scalars`, `composites` | Operators and conversions; indexing of vectors and matrices |
//! | `intrinsics/`, `memory/` | Intrinsics; loads, stores and atomics |
//! | `calling_convention` | Passes arguments and results between libraries |
//! | `debug_values` | Logs the values of source variables |
//! | `handle_lowering` | Creates resource handles, later, when registers have been allocated |
//!
//! The DXIL in these files' examples is abridged. Most types are left out, and
//! `dx.op.unary(Sin, %x)` stands for `call float @dx.op.unary.f32(i32 13, float %x)`.
//!
//! This file has the state that the other files share.

mod calling_convention;
mod cfg_builder;
mod composites;
mod constructs;
mod debug_values;
mod declarations;
mod function;
mod handle_lowering;
mod instructions;
mod intrinsics;
mod memory;
mod module;
mod pending_block;
mod scalars;
mod value_map;

use rustc_hash::FxHashMap;

use self::cfg_builder::CfgBuilder;
pub use self::handle_lowering::{declare_resource_globals, lower_handles};
use self::memory::FlattenedVariables;
use self::memory::unflattened::UnflattenedPointer;
pub use self::module::translate_module;
use self::value_map::ValueMap;
use super::abi::TypeConverter;
use super::builder::{Builder, Lanes};
use super::debug::DebugValueLog;
use super::interface::resources::ResourceTable;
use super::interface::signature::Signatures;
use super::llvm::{CastOp, Value, types};
use crate::base::{Arena, IdMap};
use crate::ir::{self, Context, EntryPoint, Function, Prototype, Subroutine};
use crate::target::Stage;
use crate::types::Ty;

/// The state of translating one function. `'a` is the lifetime of the IR, and `'w` is that of the
/// state which the module's functions share.
struct FunctionTranslator<'a, 'w> {
    cx: &'a Context,
    function: &'a Function,
    role: FunctionRole<'w>,
    /// The prototype of each function that the library imports.
    import_prototypes: &'a Arena<Prototype>,
    /// The index of the DXIL function for each of the library's imports.
    imports: &'w [u32],
    /// The index of the DXIL function for each subroutine that is called.
    subroutines: &'w IdMap<Subroutine, Option<u32>>,
    resources: &'w mut ResourceTable,
    b: &'w mut Builder,
    converter: &'w mut TypeConverter<'a>,
    /// Whether every instruction is `precise`, as IEEE strictness asks.
    all_precise: bool,
    values: &'w mut ValueMap<'a>,
    debug_values: &'w mut DebugValueLog,
    /// The variables whose memory is flattened into arrays of scalars.
    variables: &'w mut FlattenedVariables<'a>,
    /// The variables and parameters whose memory keeps its struct and array types.
    unflattened: &'w mut FxHashMap<ir::Value, UnflattenedPointer<'a>>,
    /// The constructs that are open at the current instruction.
    cfg: CfgBuilder,
    /// How many scalars of structs and arrays have been passed from block to block. Each may need a
    /// phi, so the count has a limit.
    merged_scalars: usize,
}

/// What a function is to the outside, which decides how it gets its arguments.
#[derive(Clone, Copy)]
enum FunctionRole<'a> {
    /// The function is an entry point, or the patch constant function of one.
    Entry(&'a EntryPoint, &'a Signatures),
    /// The function is an export or a subroutine. It has a stage if all its callers have that one.
    Callee(&'a Prototype, Option<Stage>),
}

/// An operand of an IR instruction, with the scalars that it was translated to. For an op that
/// takes native vectors, it has those instead.
struct ScalarizedOperand {
    ty: Ty,
    lanes: Lanes,
}

impl ScalarizedOperand {
    /// Returns the bits of a scalar operand, as an integer of the same width.
    fn as_integer(&self, b: &mut Builder) -> Value {
        let value = b.undef_to_zero(self.lanes[0]);
        let integer_type = types::same_width_integer(b.ty(value));
        b.cast(CastOp::Bitcast, value, integer_type)
    }
}

/// Returns every scalar of these operands in order, as arguments for an op that takes no `undef`.
fn op_arguments(b: &mut Builder, operands: &[ScalarizedOperand]) -> Lanes {
    let scalars = operands.iter().flat_map(|operand| &operand.lanes);
    scalars.map(|&scalar| b.undef_to_zero(scalar)).collect()
}
