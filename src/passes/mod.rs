//! The passes that both targets share. They turn lowered IR into what [`crate::ir`] promises the back ends.

mod bounds;
mod branches;
mod bundles;
mod copy;
mod dead_code;
mod discard;
mod edit;
mod flow;
mod identities;
mod inline;
mod interpolants;
mod lanes;
mod members;
mod non_uniform;
mod numbering;
mod offsets;
mod precise;
mod promote;
mod resources;
mod scopes;
mod simplify;
mod slice;
mod spill;
mod split;
mod stages;
mod statics;
mod trips;
mod unroll;

use crate::base::{Arena, Diagnostic, Diagnostics, Result, limits};
use crate::ir::{
    self, Context, EntryPoint, Function, FunctionId, GlobalId, Inst, Library, Loc, Module,
};
use crate::target::{Options, Stage, Target};

type Pass = fn(&mut Unit) -> Result<()>;

/// What runs on an entry point once everything is inlined into it.
const PASSES: &[(&str, Pass)] = &[
    ("stages as written", stages::check_unused),
    ("statics", statics::localize),
    ("precise", precise::spread),
    ("simplify", simplify::run),
    ("bundles", bundles::split),
    ("split", split::run),
    ("offsets", offsets::make_constant),
    ("offset lanes", offsets::check_lanes),
    ("unroll", unroll::check),
    ("bounds", bounds::check),
    ("resources", resources::resolve),
    ("stages", stages::check),
    ("interpolants", interpolants::trace),
    ("non-uniform", non_uniform::mark),
    ("discard", discard::defer),
    ("lanes", lanes::prune),
    ("branches", branches::straighten),
    ("spill", spill::run),
    ("finish", simplify::finish),
];

/// A function that the module keeps, and what its passes know of it.
struct Root<'m> {
    function: &'m mut FunctionId,
    stage: Option<Stage>,
    streams: &'m [GlobalId],
    waves_include_helpers: bool,
}

fn roots<'m>(entries: &'m mut [EntryPoint], library: &'m mut Library) -> Vec<Root<'m>> {
    let mut roots = Vec::new();
    for &mut EntryPoint {
        ref mut function,
        stage,
        ref geometry,
        ref mut tessellation,
        waves_include_helpers,
        ..
    } in entries
    {
        let (stage, streams) = (
            Some(stage),
            geometry
                .as_ref()
                .map_or(&[][..], |geometry| &geometry.streams),
        );
        roots.push(Root {
            function,
            stage,
            streams,
            waves_include_helpers,
        });
        let hull = tessellation
            .as_mut()
            .and_then(|tessellation| tessellation.hull.as_mut());
        roots.extend(hull.map(|hull| Root {
            function: &mut hull.patch_function,
            stage,
            streams,
            waves_include_helpers,
        }));
    }
    roots.extend(library.exports.iter_mut().map(|export| Root {
        function: &mut export.function,
        stage: None,
        streams: &[],
        waves_include_helpers: false,
    }));
    roots
}

/// Leaves one function for each entry point, patch function and export, and no other.
pub fn run(module: &mut Module, options: &Options, diagnostics: &mut Diagnostics) -> Result<()> {
    check("lowering", || ir::verify(module));
    let Module {
        cx,
        functions,
        entries,
        library,
    } = module;
    let (mut callees, roots) = (std::mem::take(functions), roots(entries, library));
    let root_functions: Vec<FunctionId> = roots.iter().map(|root| *root.function).collect();
    if options.target == Target::Dxil {
        members::rank(cx, &callees, &root_functions);
    }
    let is_precise = inline::prepare(cx, &mut callees, root_functions, options, diagnostics)?;
    let mut roots = roots.into_iter().peekable();
    while let Some(Root {
        function: id,
        stage,
        streams,
        waves_include_helpers,
    }) = roots.next()
    {
        let mut budget = Budget::default();
        let copy::Copy {
            mut function,
            unsettled,
            capped_loops,
        } = inline::run(cx, &callees, *id, options, is_precise, &mut budget)?;
        if roots.peek().is_none() {
            // The passes take over their pages.
            callees = Arena::default();
        }
        let mut unit = Unit {
            cx,
            function: &mut function,
            stage,
            streams,
            waves_include_helpers,
            options,
            diagnostics,
            budget,
            unsettled,
            capped_loops,
        };
        unit.verify("inline");
        for (name, pass) in PASSES {
            pass(&mut unit)?;
            unit.verify(name);
        }
        check("the last pass", || ir::verify_legal(cx, &function));
        *id = functions.push(function);
    }
    Ok(())
}

fn check(after: &str, verify: impl FnOnce() -> std::result::Result<(), String>) {
    if cfg!(debug_assertions) {
        verify().unwrap_or_else(|fault| panic!("the IR is broken after {after}: {fault}"));
    }
}

/// An entry point on its way through the passes.
struct Unit<'a> {
    cx: &'a mut Context,
    function: &'a mut Function,
    /// `None` in an export, which any stage may call.
    stage: Option<Stage>,
    streams: &'a [GlobalId],
    /// The entry point has `[WaveOpsIncludeHelperLanes]`.
    waves_include_helpers: bool,
    options: &'a Options,
    diagnostics: &'a mut Diagnostics,
    budget: Budget,
    /// Another copy through the folder would find something to do.
    unsettled: bool,
    /// What the copies so far have found, and the check on unrolling has yet to report.
    capped_loops: Vec<unroll::CappedLoop>,
}

impl Unit<'_> {
    /// A quick look for work to do. It may also see instructions that were removed.
    fn may_have(&self, test: impl Fn(&Inst) -> bool) -> bool {
        self.function.insts.iter().any(|(_, inst)| test(inst))
    }

    /// The first instruction that `test` has something to say about.
    fn find<T>(&self, mut test: impl FnMut(&Inst) -> Option<T>) -> Option<T> {
        let mut found = None;
        self.function.walk(self.function.body, &mut |_, inst| {
            if found.is_none() {
                found = test(inst);
            }
        });
        found
    }

    fn verify(&self, after: &str) {
        check(after, || {
            ir::verify_function(self.cx, &Arena::default(), self.function)
        });
    }
}

/// The instructions that inlining, unrolling and splitting have added to one entry point.
#[derive(Default)]
struct Budget(u64);

impl Budget {
    fn spend(&mut self, cx: &Context, instructions: usize, loc: Loc) -> Result<()> {
        self.0 += instructions as u64;
        if limits::EXPANSION.allows(self.0) {
            Ok(())
        } else {
            Err(at(cx, loc, limits::EXPANSION.exceeded(loc.span)))
        }
    }
}

/// An error at `loc`, with the calls that led there.
fn at(cx: &Context, loc: Loc, error: Diagnostic) -> Box<Diagnostic> {
    Box::new(cx.with_call_chain(error, loc))
}

#[cfg(test)]
mod tests;
