//! The SPIR-V back end. It reads the IR as the shared passes leave it and writes a module for Vulkan.
//!
//! An HLSL row is a SPIR-V column, as in DXC. [`function`] walks the IR and hands each op to the part that knows it.
//! Those parts write through [`builder`], which knows the IR's types, to [`writer`], which builds the module with rspirv.

mod addresses;
mod arithmetic;
mod bindings;
mod builder;
mod builtins;
mod composite;
mod control;
mod debug;
mod descriptors;
mod entry;
mod exports;
mod features;
mod flow;
mod formats;
mod function;
mod globals;
mod image;
mod inline;
mod interpolation;
mod listing;
mod locations;
mod math;
mod modes;
mod place;
mod placements;
mod primitives;
mod queries;
mod raw;
mod rays;
mod resources;
mod scalars;
mod storage;
mod varyings;
mod vulkan;
mod wave;
mod writer;

use crate::base::{Diagnostics, Result};
use crate::ir::Module;
use crate::reflect::Placements;
use crate::target::Options;

pub use debug::annotate;
pub use listing::disassemble;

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
