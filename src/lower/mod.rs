//! Lowers the typed tree to the IR, for both targets.
//!
//! Lowering starts from the *roots*, which are the entry point, or a library's shaders and exported
//! functions. `sema::entry::check` has found and checked them. Only what they reach is lowered.
//!
//! 1. [`ModuleLowerer`] gives each function and global an id when something first names it, and
//!    runs a [`function_lowerer::FunctionLowerer`] over each function in turn.
//! 2. [`subroutines`] chooses the `[noinline]` functions that need not be inlined.
//! 3. [`statics`] plans how the static variables get their first values.
//! 4. Each root gets a wrapper function, which initializes the statics and calls the root. An entry
//!    point's wrapper also loads the stage's inputs and stores its outputs.
//!
//! The only errors that lowering itself reports are for sizes beyond a limit, and for the few
//! things that hlslc does not support and that only the IR shows.

mod access_paths;
mod bit_fields;
mod byte_addresses;
mod calls;
mod cast;
mod counters;
mod entry_wrapper;
mod expressions;
mod function_lowerer;
mod half_words;
mod library;
mod load_store;
mod loops;
mod module_lowerer;
mod new_objects;
mod persistent_statics;
mod precise;
mod spirv_attributes;
mod statements;
mod statics;
mod subroutines;

use self::module_lowerer::ModuleLowerer;
use self::statics::StaticInitialization;
use crate::base::{Diagnostics, Result, Symbols};
use crate::ir::{self, DebugTable, Module};
use crate::sema::Program;
use crate::sema::entry::{CheckedRoot, CheckedRoots};
use crate::target::{EntryRules, Options};

/// Lowers roots that have been checked with the same program and options. Returns `None` if it has
/// reported an error.
pub fn lower<'a>(
    program: &Program<'a>,
    mut checked: CheckedRoots<'a>,
    symbols: &Symbols,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let earlier_errors = diagnostics.error_count();
    let mut module = Module::default();
    module.cx.types = std::mem::take(&mut checked.types);
    module.cx.debug = DebugTable::for_options(options);

    let mut lowerer = ModuleLowerer::new(program, &checked, symbols, options, diagnostics);
    if let Err(error) = fill_module(&mut lowerer, &mut module, &checked.roots) {
        diagnostics.push(*error);
    }
    if diagnostics.error_count() > earlier_errors {
        return None;
    }
    module.record_debug_functions();
    Some(module)
}

fn fill_module<'a>(
    lowerer: &mut ModuleLowerer<'_, 'a>,
    module: &mut Module,
    roots: &[CheckedRoot<'a>],
) -> Result<()> {
    lowerer.declare_unconditional_globals(&mut module.cx);
    let mut statics_inheritors = queue_roots(lowerer, roots);
    lowerer.lower_queued(module);

    let subroutines = subroutines::choose(lowerer, module, roots);
    if !lowerer.checked.imports.is_empty() {
        // An import may call an export, which must not reset the statics that a subroutine shares.
        statics_inheritors.extend(subroutines.iter().map(|function| function.lowered));
    }
    let ready_flag = persistent_statics::persist_if_needed(lowerer, module, &statics_inheritors)?;
    subroutines::add_all(lowerer, module, &subroutines);
    let statics = StaticInitialization::plan(lowerer, module, ready_flag, roots.len());
    for root in roots {
        match &root.shader {
            Some(shader) => entry_wrapper::add_entry_point(lowerer, module, &statics, shader),
            None => library::add_export(lowerer, module, &statics, root),
        }
    }

    let is_library = lowerer.options.profile.stage().is_none();
    if is_library {
        library::describe(lowerer, &mut module.library);
    }
    if lowerer.rules.has_spirv_attributes {
        lowerer.apply_spirv_attributes_of_types(module);
    }
    Ok(())
}

/// Queues each root and each patch constant function, by asking for its id. Returns those among
/// them that see static variables as another function has left them: the exports, and a patch
/// constant function that is not a program of its own.
fn queue_roots(lowerer: &mut ModuleLowerer, roots: &[CheckedRoot]) -> Vec<ir::FunctionId> {
    let entry_rules = EntryRules::of(lowerer.options.target);
    let mut inheritors = Vec::new();
    for root in roots {
        let function = lowerer.function_id(root.function);
        let Some(shader) = &root.shader else {
            inheritors.push(function);
            continue;
        };
        if let Some(patch) = &shader.patch {
            let patch_function = lowerer.function_id(patch.function);
            if !entry_rules.has_separate_patch_function {
                inheritors.push(patch_function);
            }
        }
    }
    inheritors
}
