//! Runs a back end's pipeline on a module.
//!
//! A *root* is a function that the finished module keeps: an entry point, a hull shader's patch
//! function or a library's export. The steps are:
//!
//! 1. Run the passes that need the module as it was lowered.
//! 2. Prepare the lowered functions for inlining, once for all the roots.
//! 3. For each root, inline the calls into a new function, and run the pipeline's passes on it.
//! 4. Do the same for each `[noinline]` function (a *subroutine*) that is still called.
//!
//! A library may have thousands of roots. So nothing in step 3 may take time in proportion to the
//! number of the module's functions or globals.
//!
//! Debug builds verify the IR after every pass.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::budget::ExpansionBudget;
use super::context::PassContext;
use super::pipeline::Pipeline;
use super::simplify::inline::Inliner;
use crate::base::{Arena, Diagnostics, Result};
use crate::ir::{
    self, Context, EntryPoint, Function, FunctionId, GlobalId, Library, Module, Op, SubroutineId,
};
use crate::target::{Options, Stage};

/// Runs `pipeline`, which leaves one function for each entry point, patch function, export and
/// called subroutine, and no other. Warnings go to `diagnostics`, and the first error ends the run.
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
    let inliner = Inliner::new(cx, lowered, root_ids, options, capabilities, diagnostics)?;
    let mut runner = Runner {
        cx,
        inliner,
        pipeline,
        options,
        diagnostics,
        called: IndexSet::default(),
    };

    let root_count = roots.len();
    for (index, root) in roots.into_iter().enumerate() {
        let is_last = index + 1 == root_count && runner.cx.subroutines.is_empty();
        let finished = runner.finish_function(*root.function, root.shader, is_last)?;
        *root.function = module.functions.push(finished);
    }
    runner.finish_subroutines(&mut module.functions)
}

/// What the functions of one module share on their way through the pipeline.
struct Runner<'a> {
    cx: &'a mut Context,
    inliner: Inliner,
    pipeline: &'a Pipeline,
    options: &'a Options,
    diagnostics: &'a mut Diagnostics,
    /// Each subroutine that a finished function calls, with the stage of that function.
    called: IndexSet<(SubroutineId, Option<Stage>), FxBuildHasher>,
}

impl Runner<'_> {
    /// Inlines the calls into a copy of a lowered function, and runs the passes on that. `is_last`
    /// says that no other function will follow.
    fn finish_function(
        &mut self,
        id: FunctionId,
        shader: ShaderFacts,
        is_last: bool,
    ) -> Result<Function> {
        let mut budget = ExpansionBudget::default();
        let mut inlined = self.inliner.inline_into(self.cx, id, &mut budget)?;
        if is_last {
            // The passes can reuse the memory of the lowered functions.
            self.inliner.free_functions();
        }

        let mut context = PassContext {
            cx: self.cx,
            function: &mut inlined.function,
            stage: shader.stage,
            has_callers: shader.has_callers,
            streams: shader.streams,
            waves_include_helpers: shader.waves_include_helpers,
            options: self.options,
            capabilities: self.pipeline.capabilities,
            diagnostics: self.diagnostics,
            budget,
            needs_simplifying: inlined.needs_simplifying,
            capped_loops: inlined.capped_loops,
        };
        run_passes(self.pipeline, &mut context)?;

        let function = inlined.function;
        if !self.cx.subroutines.is_empty() {
            function.walk(function.body, &mut |_, inst| {
                if let Op::Subroutine(subroutine) = inst.op {
                    self.called.insert((subroutine, shader.stage));
                }
            });
        }
        Ok(function)
    }

    /// Adds the subroutines that the finished functions call at any depth to `functions`.
    ///
    /// A subroutine goes through the passes once for each stage that calls it, so that it is
    /// checked against that stage. Its code is the same each time, so only the first copy is kept.
    fn finish_subroutines(mut self, functions: &mut Arena<Function>) -> Result<()> {
        let mut finished_ids = FxHashMap::default();
        let mut next = 0;
        while let Some(&(id, stage)) = self.called.get_index(next) {
            let lowered = self.cx.subroutines[id].function;
            let is_last = false;
            let finished = self.finish_function(lowered, ShaderFacts::of_callee(stage), is_last)?;
            finished_ids
                .entry(id)
                .or_insert_with(|| functions.push(finished));
            self.cx.subroutines[id].calling_stages.push(stage);
            next += 1;
        }

        for (id, function) in finished_ids {
            self.cx.subroutines[id].function = function;
        }
        Ok(())
    }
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

/// A function that the module keeps.
struct Root<'m> {
    /// The module's reference to the function, which is redirected to the finished function.
    function: &'m mut FunctionId,
    shader: ShaderFacts<'m>,
}

/// What the passes need to know of the shader that a function runs in. The fields are those of
/// [`PassContext`].
#[derive(Clone, Copy)]
struct ShaderFacts<'m> {
    stage: Option<Stage>,
    has_callers: bool,
    streams: &'m [GlobalId],
    waves_include_helpers: bool,
}

impl ShaderFacts<'_> {
    /// The facts for an export or a subroutine.
    fn of_callee(stage: Option<Stage>) -> Self {
        ShaderFacts {
            stage,
            has_callers: true,
            streams: &[],
            waves_include_helpers: false,
        }
    }
}

/// Lists each entry point followed by its patch function, and then the exports.
fn collect_roots<'m>(entries: &'m mut [EntryPoint], library: &'m mut Library) -> Vec<Root<'m>> {
    let mut roots = Vec::new();
    for entry in entries {
        let streams: &[GlobalId] = match &entry.geometry {
            Some(geometry) => &geometry.streams,
            None => &[],
        };
        let shader = ShaderFacts {
            stage: Some(entry.stage),
            has_callers: false,
            streams,
            waves_include_helpers: entry.waves_include_helpers,
        };
        let root_of_entry = |function| Root { function, shader };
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
            shader: ShaderFacts::of_callee(None),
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
