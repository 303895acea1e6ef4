//! What a shader or a library shows to Direct3D besides its code, and Direct3D's rules for that.
//!
//! All of it is gathered in a [`ProgramInfo`]. The signatures and the stage's properties come from
//! an entry point's declaration, before its code is translated. [`analyze`] derives the rest from
//! the optimized code, as the validator will.
//!
//! | Files | Job |
//! |---|---|
//! | `program` | The description as a whole |
//! | `signature/`, `resources/` | Inputs and outputs in their rows; resources in their registers |
//! | `stage_props`, `subobjects`, `component_type` | Declarations of the IR in DXIL's numbers |
//! | `function_usage`, `barrier_scope` | What each function needs from its shader |
//! | `shader_flags`, `instruction_flags` | The optional features that the code uses |
//! | `view_id`, `control_dependence` | Which inputs each output depends on |
//! | `entry_limits`, `stage_limits`, `mesh_calls` | The rules that an entry point must keep |
//! | `node_props`, `node_launch` | A node's settings in DXIL's numbers; what its launch allows |
//! | `listing`, `placements` | The interface as a comment, and for the reflection output |

mod barrier_scope;
mod component_type;
mod control_dependence;
mod entry_limits;
mod function_usage;
mod instruction_flags;
mod mesh_calls;
mod node_launch;
pub mod node_props;
mod placements;
mod program;
pub mod resources;
mod shader_flags;
pub mod signature;
mod stage_limits;
mod stage_props;
mod subobjects;
mod view_id;

pub use self::barrier_scope::{
    DEVICE_MEMORY_MODE, barrier_needs_group, barrier_needs_node, barrier_needs_reorder,
};
pub use self::component_type::{ComponentType, component_type};
pub use self::function_usage::FunctionUsage;
pub use self::placements::placements;
pub use self::program::{EntryInfo, ProgramInfo};
pub use self::shader_flags::ShaderFlags;
pub use self::stage_props::StageProps;
pub use self::subobjects::{DxilSubobject, SubobjectField};
pub use self::view_id::ViewIdState;
use super::llvm::Module;
use crate::base::Result;

/// Completes `program` from the module's live code, and checks the result against Direct3D's
/// limits. The module's handles must not be lowered yet.
pub fn analyze(program: &mut ProgramInfo, module: &Module) -> Result<()> {
    for entry in &mut program.entries {
        // A hull shader's patch constant function shares its signatures.
        let functions = std::iter::once(entry.function).chain(entry.patch_constant_function);
        let blocks = functions.flat_map(|function| &module.functions[function as usize].blocks);
        let instructions = blocks.flat_map(|&block| module.blocks[block].instructions());
        entry.signatures.record_usage(module, instructions)?;
    }
    program
        .resources
        .bind(program.cx, module, program.options)?;

    // Some flags depend on the bound resources, and some limits on the flags.
    program.function_usages = FunctionUsage::of_all(program, module);
    program.flags = ShaderFlags::of_module(program, &program.function_usages);
    for index in 0..program.entries.len() {
        let groupshared_bytes = entry_limits::check(program, &program.entries[index], module)?;
        program.entries[index].groupshared_bytes = groupshared_bytes;
    }

    if let Some(entry) = program.shader_entry() {
        program.view_id_state = Some(ViewIdState::of(module, entry));
    }
    Ok(())
}
