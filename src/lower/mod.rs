//! Lowers the typed tree to the IR: the entry point, and only what it reaches.

mod body;
mod builtin_calls;
mod calls;
mod cast;
mod entry;
mod expressions;
mod linker;
mod places;
mod raw_buffers;
mod reach;
mod varyings;

use crate::base::{Diagnostics, Symbols};
use crate::ir::Module;
use crate::sema::Program;
use crate::target::Options;

/// The module for the entry point that the options name, unless an error is reported.
pub fn lower(
    mut program: Program,
    symbols: &Symbols,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let errors = diagnostics.error_count();
    let mut module = Module::default();
    module.cx.types = std::mem::take(&mut program.types);
    let (source, stage) = entry::find(&program, symbols, options).map_err(|error| diagnostics.push(*error)).ok()?;
    let mut linker = linker::Linker::new(&program, symbols, options, diagnostics, &mut module.cx);
    let callee = linker.function(source, program.functions[source].name.span);
    linker.lower_reached(&mut module);
    let entry = entry::wrap(&mut linker, &mut module, source, callee, stage);
    module.entries.push(entry);
    reach::refuse_recursion(&program, symbols, linker.roots(source), diagnostics);
    (diagnostics.error_count() == errors).then_some(module)
}
