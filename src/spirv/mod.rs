//! The SPIR-V back end. It reads the IR as the shared passes leave it and writes a module for Vulkan.
//!
//! An HLSL row is a SPIR-V column, as in DXC.
//!
//! Imports point one way: `code` -> `interface` -> `types` -> `module`, and `code` -> `debug` -> `types`.

mod code;
mod debug;
mod interface;
mod module;
mod passes;
mod types;

use self::code::{entry, exports};
use self::interface::{globals, resources};
use self::types::builder;
use crate::base::{Diagnostics, Result};
use crate::ir::Module;
use crate::reflect::Placements;
use crate::target::Options;

pub use debug::annotate;
pub use module::listing::disassemble;
pub use passes::pipeline;

pub fn emit(
    module: &Module,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<(Vec<u32>, Placements)> {
    let spans = module.entries.iter().map(|entry| entry.span);
    let start = spans
        .chain(
            module
                .library
                .exports
                .iter()
                .map(|export| export.prototype.span),
        )
        .next();
    let mut builder = builder::Builder::new(&module.cx, options, start.unwrap_or_default());
    let (mut resources, mut globals) =
        (resources::Resources::default(), globals::Globals::default());
    for entry in &module.entries {
        entry::emit(
            &mut builder,
            &mut resources,
            &mut globals,
            &module.functions,
            entry,
            diagnostics,
        )?;
    }
    for export in &module.library.exports {
        exports::emit(
            &mut builder,
            &mut resources,
            &mut globals,
            &module.functions[export.function],
            &export.prototype,
        )?;
    }
    resources.bind(&mut builder)?;
    Ok((builder.w.finish(&options.spirv)?, builder.placements))
}
