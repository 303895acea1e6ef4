//! The SPIR-V back end. It reads the IR as the passes of [`pipeline`] leave it, and writes a
//! module for Vulkan.
//!
//! | Folder      | Job                                                                      |
//! |-------------|--------------------------------------------------------------------------|
//! | `module`    | Ids, instructions, capabilities and the final words, on top of rspirv    |
//! | `types`     | The IR's types and values in SPIR-V, and how memory holds them           |
//! | `interface` | Descriptors and their bindings, inputs and outputs, and execution modes  |
//! | `code`      | Functions: the translation of each op, and structured control flow       |
//! | `debug`     | Source lines, scopes and variables, which are added to a finished module |
//!
//! Imports point one way, and never back:
//!
//! ```text
//! code -> interface -> types -> module
//!             debug -> types
//! ```
//!
//! Ids are handed out in the order in which they are asked for. So the order of the calls that
//! declare types and constants shows in the output, even where it makes no difference to its
//! meaning.

mod code;
mod debug;
mod interface;
mod module;
mod passes;
mod types;

use self::interface::SharedVariables;
use self::types::Builder;
use crate::base::{Diagnostics, Result, Span};
use crate::ir::Module;
use crate::reflect::Placements;
use crate::target::Options;

pub use debug::annotate;
pub use module::{SpirvModule, disassemble};
pub use passes::pipeline;

/// Translates a module. It also returns the bindings and the locations that were assigned, if the
/// options ask for reflection. Debug information is left for [`annotate`] to add.
pub fn emit(
    module: &Module,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<(SpirvModule, Placements)> {
    let mut b = Builder::new(&module.cx, options, first_function_span(module));
    b.declare_decoration_operands();
    let mut shared = SharedVariables::default();
    for entry in &module.entries {
        code::write_entry_point(&mut b, &mut shared, &module.functions, entry, diagnostics)?;
    }
    for export in &module.library.exports {
        code::write_export(&mut b, &mut shared, &module.functions, export)?;
    }
    shared.resources.assign_bindings(&mut b, &shared.globals)?;

    let binary = b.writer.finish(&options.spirv)?;
    Ok((binary, b.placements))
}

/// The first entry point or export, at which an error points if it is about the whole module.
fn first_function_span(module: &Module) -> Span {
    if let Some(entry) = module.entries.first() {
        return entry.span;
    }
    match module.library.exports.first() {
        Some(export) => export.prototype.span,
        None => Span::NONE,
    }
}
