//! What a pass is given: one function, and everything that is known about it.

use super::Capabilities;
use super::budget::ExpansionBudget;
use super::simplify::partial_eval::CappedLoop;
use crate::base::{Diagnostic, Diagnostics};
use crate::ir::{Context, Function, GlobalId, Inst, Loc};
use crate::target::{Options, Stage};

/// An entry point, a patch function, an export or a subroutine on its way through a pipeline.
pub struct PassContext<'a> {
    pub cx: &'a mut Context,
    /// The function, into which every call has been inlined.
    pub function: &'a mut Function,
    /// The function's stage. An export has none, because any stage may call it.
    pub stage: Option<Stage>,
    /// Whether the function is an export or a subroutine, which other functions call.
    pub has_callers: bool,
    /// For a geometry shader, the [`Bundle`](crate::ir::Bundle) of each output stream.
    pub streams: &'a [GlobalId],
    /// Whether the entry point has `[WaveOpsIncludeHelperLanes]`.
    pub waves_include_helpers: bool,
    pub options: &'a Options,
    pub capabilities: Capabilities,
    /// Where warnings go. A pass returns its first error instead.
    pub diagnostics: &'a mut Diagnostics,
    pub budget: ExpansionBudget,
    /// Whether the function has changed in a way that simplification can take further.
    pub needs_simplifying: bool,
    /// The loops that unrolling has found to outrun their `[unroll(N)]`, until they are reported.
    pub capped_loops: Vec<CappedLoop>,
}

impl PassContext<'_> {
    /// Whether the function may have an instruction that passes `test`.
    ///
    /// A pass asks this first, to return early when it has nothing to do. The scan is quicker than
    /// a walk over the blocks, but it also sees instructions that have been removed from them.
    pub fn may_have(&self, test: impl Fn(&Inst) -> bool) -> bool {
        self.function.insts.iter().any(|(_, inst)| test(inst))
    }

    /// The first instruction in program order that passes `test`.
    pub fn find(&self, mut test: impl FnMut(&Inst) -> bool) -> Option<&Inst> {
        let mut found = None;
        self.function.walk(self.function.body, &mut |_, inst| {
            if found.is_none() && test(inst) {
                found = Some(inst);
            }
        });
        found
    }
}

/// Finishes an error about the instruction at `loc`, by adding the inlined calls that led there.
pub fn error_at(cx: &Context, loc: Loc, error: Diagnostic) -> Box<Diagnostic> {
    Box::new(cx.with_call_chain(error, loc))
}
