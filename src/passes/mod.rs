//! The passes that both targets share. They turn lowered IR into what [`crate::ir`] promises the back ends.

mod bounds;
mod branches;
mod copy;
mod dead_code;
mod edit;
mod flow;
mod identities;
mod inline;
mod interpolants;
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
mod unroll;

use crate::base::{Arena, Diagnostic, Diagnostics, Result, limits};
use crate::ir::{self, Context, Function, Inst, Loc, Module};
use crate::target::{Options, Stage};

type Pass = fn(&mut Unit) -> Result<()>;

/// What runs on an entry point once everything is inlined into it.
const PASSES: &[(&str, Pass)] = &[
    ("statics", statics::localize),
    ("precise", precise::spread),
    ("simplify", simplify::run),
    ("split", split::run),
    ("offsets", offsets::make_constant),
    ("unroll", unroll::check),
    ("bounds", bounds::check),
    ("resources", resources::resolve),
    ("stages", stages::check),
    ("interpolants", interpolants::trace),
    ("non-uniform", non_uniform::mark),
    ("branches", branches::straighten),
    ("spill", spill::run),
    ("finish", simplify::finish),
];

/// Leaves one function for each entry point, and no other.
pub fn run(module: &mut Module, options: &Options, diagnostics: &mut Diagnostics) -> Result<()> {
    check("lowering", || ir::verify(module));
    let Module { cx, functions, entries, .. } = module;
    let mut callees = std::mem::take(functions);
    inline::prepare(cx, &mut callees, entries, options, diagnostics);
    for entry in entries {
        let mut budget = Budget::default();
        let copy::Copy { mut function, unsettled } = inline::run(cx, &callees, entry.function, options, &mut budget)?;
        let mut unit =
            Unit { cx, function: &mut function, stage: entry.stage, options, diagnostics, budget, unsettled };
        unit.verify("inline");
        for (name, pass) in PASSES {
            pass(&mut unit)?;
            unit.verify(name);
        }
        check("the last pass", || ir::verify_legal(cx, &function));
        entry.function = functions.push(function);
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
    stage: Stage,
    options: &'a Options,
    diagnostics: &'a mut Diagnostics,
    budget: Budget,
    /// Another copy through the folder would find something to do.
    unsettled: bool,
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
        check(after, || ir::verify_function(self.cx, &Arena::default(), self.function));
    }
}

/// The instructions that inlining, unrolling and splitting have added to one entry point.
#[derive(Default)]
struct Budget(u64);

impl Budget {
    fn spend(&mut self, cx: &Context, instructions: usize, loc: Loc) -> Result<()> {
        self.0 += instructions as u64;
        if limits::EXPANSION.allows(self.0) { Ok(()) } else { Err(at(cx, loc, limits::EXPANSION.exceeded(loc.span))) }
    }
}

/// An error at `loc`, with the calls that led there.
fn at(cx: &Context, loc: Loc, error: Diagnostic) -> Box<Diagnostic> {
    Box::new(cx.with_call_chain(error, loc))
}

#[cfg(test)]
mod tests;
