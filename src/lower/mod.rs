//! Lowers the typed tree to the IR: the entry points and the exports, and only what they reach.

mod body;
mod builtin_calls;
mod calls;
mod cast;
mod entry;
mod expressions;
mod half_words;
mod inline_spirv;
mod library;
mod linker;
mod places;
mod precise;
mod raw_buffers;
mod reach;
mod reservations;
mod roots;
mod routine_calls;
mod rules;
mod settings;
mod statics;
mod varyings;

use rustc_hash::FxHashSet;

use self::linker::Linker;
use self::settings::Settings;
use crate::base::{Diagnostics, Result, Symbols};
use crate::builtins::semantics;
use crate::ir::{Module, SystemValue};
use crate::sema::Program;
use crate::sema::tree::{Direction, Function, Specifiers};
use crate::target::{Options, Stage, Target};
use crate::types::{Ty, Types};

/// The module for the options' profile, unless an error is reported.
pub fn lower(
    program: &Program,
    symbols: &Symbols,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let errors = diagnostics.error_count();
    let mut module = Module::default();
    module.cx.types = program.types.clone();
    module.cx.debug = crate::ir::DebugTable::for_options(options);
    let outcome = fill(
        &mut Linker::new(program, symbols, options, diagnostics, &mut module.cx),
        &mut module,
    );
    outcome.unwrap_or_else(|error| diagnostics.push(*error));
    module.note_routines();
    (diagnostics.error_count() == errors).then_some(module)
}

fn fill(linker: &mut Linker, module: &mut Module) -> Result<()> {
    let (program, symbols, options) = (linker.program, linker.symbols, linker.options);
    let roots = roots::find(program, symbols, options)?;
    let (mut patches, mut partitionings) = (Vec::new(), Vec::new());
    // The functions that see statics as other functions left them.
    let mut sharers = Vec::new();
    for root in &roots {
        let (function, types) = (&program.functions[root.function], &module.cx.types);
        let lowered = linker.function(root.function, function.name.span);
        if root.stage.is_none() {
            sharers.push(lowered);
        }
        let mut patch = None;
        if let Some(stage @ Stage::Hull) = root.stage {
            partitionings.push(
                Settings {
                    function,
                    stage,
                    types,
                    target: options.target,
                }
                .partitioning()?,
            );
            let found = roots::patch_function(program, symbols, function, |it| {
                gives_factors(linker, types, it)
            })?;
            let lowered_patch = linker.function(found, function.name.span);
            // In SPIR-V the patch function is part of the hull shader. In DXIL it starts afresh.
            if options.target == Target::Spirv {
                sharers.push(lowered_patch);
            } else {
                rules::check_hull(linker, root.function, found)?;
            }
            patch = Some(found);
        }
        patches.push(patch);
    }
    let common = partitionings
        .first()
        .copied()
        .filter(|first| partitionings.iter().all(|it| it == first));
    linker.partitioning = common.flatten();
    linker.lower_reached(module);
    reach::refuse_recursion(program, symbols, linker.reached(), linker.diagnostics);
    if !sharers.is_empty() {
        statics::share(linker, module, sharers)?;
    }
    for (root, patch) in roots.iter().zip(patches) {
        let outcome = match root.stage {
            Some(stage) => entry::wrap(linker, module, root, stage, patch)
                .map(|entry| module.entries.push(entry)),
            None => library::export(linker, module, root)
                .map(|export| module.library.exports.push(export)),
        };
        outcome.unwrap_or_else(|error| linker.diagnostics.push(*error));
    }
    if options.profile.stage().is_none() {
        library::describe(linker, module)?;
    }
    if options.target == Target::Spirv {
        inline_spirv::decorate_types(linker, &mut module.cx);
    }
    Ok(())
}

/// Whether a result or an output has `SV_TessFactor` on it or on any field in it.
fn gives_factors(linker: &Linker, types: &Types, function: &Function) -> bool {
    let outputs = function
        .params
        .iter()
        .filter(|param| param.direction != Direction::In);
    let mut open: Vec<(Ty, Specifiers)> =
        outputs.map(|param| (param.ty, param.specifiers)).collect();
    open.push((function.result, function.specifiers));
    let mut seen = FxHashSet::default();
    while let Some((ty, specifiers)) = open.pop() {
        let name = specifiers
            .semantic
            .map(|semantic| semantics::split_index(&linker.symbols[semantic.name]).0);
        if name.and_then(semantics::system_value) == Some(SystemValue::TessFactor) {
            return true;
        } else if let Some(id) = types
            .as_struct(types.innermost(ty))
            .filter(|&id| seen.insert(id))
        {
            open.extend(
                types[id]
                    .fields
                    .iter()
                    .zip(linker.program.field_specifiers[id])
                    .map(|(field, &specifiers)| (field.ty, specifiers)),
            );
        }
    }
    false
}
