//! Runs a back end's pipeline on a module.
//!
//! A *root* is a function that the finished module keeps: an entry point, a hull shader's patch
//! function or a library's export. The steps are:
//!
//! 1. Run the passes that need the module as it was lowered.
//! 2. Prepare the lowered functions for inlining, once for all the roots.
//! 3. For each root, inline every call into a new function, and run the pipeline's passes on it.
//!
//! A library may have thousands of roots. So nothing in step 3 may take time in proportion to the
//! number of the module's functions or globals.
//!
//! Debug builds verify the IR after every pass.

use super::budget::ExpansionBudget;
use super::context::PassContext;
use super::pipeline::Pipeline;
use super::simplify::inline::Inliner;
use crate::base::{Arena, Diagnostics, Result};
use crate::ir::{self, EntryPoint, FunctionId, GlobalId, Library, Module};
use crate::target::{Options, Stage};

/// Runs `pipeline`, which leaves one function for each entry point, patch function and export, and
/// no other. Warnings go to `diagnostics`, and the first error ends the run.
pub fn run(
    module: &mut Module,
    pipeline: &Pipeline,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    verify_after("lowering", || ir::verify(module));

    let cx = &mut module.cx;
    let capabilities = pipeline.capabilities;
    let lowered = std::mem::take(&mut module.functions);
    let roots = collect_roots(&mut module.entries, &mut module.library);
    let root_ids: Vec<FunctionId> = roots.iter().map(|root| *root.function).collect();

    for module_pass in pipeline.before_inlining {
        module_pass(cx, &lowered, &root_ids);
    }
    let mut inliner = Inliner::new(cx, lowered, root_ids, options, capabilities, diagnostics)?;

    let root_count = roots.len();
    for (index, root) in roots.into_iter().enumerate() {
        let mut budget = ExpansionBudget::default();
        let mut inlined = inliner.inline_into(cx, *root.function, &mut budget)?;
        if index + 1 == root_count {
            // The passes can reuse the memory of the lowered functions.
            inliner.free_functions();
        }

        let mut context = PassContext {
            cx,
            function: &mut inlined.function,
            stage: root.stage,
            streams: root.streams,
            waves_include_helpers: root.waves_include_helpers,
            options,
            capabilities,
            diagnostics,
            budget,
            needs_simplifying: inlined.needs_simplifying,
            capped_loops: inlined.capped_loops,
        };
        run_passes(pipeline, &mut context)?;
        *root.function = module.functions.push(inlined.function);
    }
    Ok(())
}

/// Runs each of the pipeline's passes on one root.
fn run_passes(pipeline: &Pipeline, context: &mut PassContext) -> Result<()> {
    verify_function_after("inlining", context);
    for pass in &pipeline.passes {
        (pass.run)(context)?;
        verify_function_after(pass.name, context);
    }
    verify_after("the last pass", || {
        ir::verify_legal(context.cx, context.function)
    });
    Ok(())
}

/// A function that the module keeps, with what the passes need to know of its entry point.
struct Root<'m> {
    /// The module's reference to the function, which is redirected to the finished function.
    function: &'m mut FunctionId,
    stage: Option<Stage>,
    streams: &'m [GlobalId],
    waves_include_helpers: bool,
}

/// Lists each entry point followed by its patch function, and then the exports.
fn collect_roots<'m>(entries: &'m mut [EntryPoint], library: &'m mut Library) -> Vec<Root<'m>> {
    let mut roots = Vec::new();
    for entry in entries {
        let streams: &[GlobalId] = match &entry.geometry {
            Some(geometry) => &geometry.streams,
            None => &[],
        };
        let root_of_entry = |function| Root {
            function,
            stage: Some(entry.stage),
            streams,
            waves_include_helpers: entry.waves_include_helpers,
        };
        roots.push(root_of_entry(&mut entry.function));
        if let Some(tessellation) = &mut entry.tessellation
            && let Some(hull) = &mut tessellation.hull
        {
            roots.push(root_of_entry(&mut hull.patch_function));
        }
    }

    for export in &mut library.exports {
        roots.push(Root {
            function: &mut export.function,
            stage: None,
            streams: &[],
            waves_include_helpers: false,
        });
    }
    roots
}

fn verify_function_after(step: &str, context: &PassContext) {
    verify_after(step, || {
        let no_callees = Arena::default();
        ir::verify_function(context.cx, &no_callees, context.function)
    });
}

/// In a debug build, runs a verifier and panics if `step` has broken the IR.
fn verify_after(step: &str, verify: impl FnOnce() -> std::result::Result<(), String>) {
    if cfg!(debug_assertions)
        && let Err(problem) = verify()
    {
        panic!("the IR is broken after {step}: {problem}");
    }
}
