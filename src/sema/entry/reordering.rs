//! Refuses shader execution reordering in the stages that lack it.
//!
//! Most rules of stages wait until dead code has gone. As in DXC, these two apply to every call
//! that a shader or an exported function reaches, even if nothing uses the call's result:
//!
//! | Functions | Stages |
//! |---|---|
//! | `dx::MaybeReorderThread` | Ray generation |
//! | The static functions of `dx::HitObject` | Ray generation, closest-hit and miss |
//!
//! For each rule, one search follows the calls from all the roots that the rule excludes.

use super::call_graph::calls_in;
use super::checker::EntryChecker;
use super::roots::Root;
use crate::base::{Code, Diagnostic, IdMap, Span};
use crate::builtins::routines::Receiver;
use crate::ir::availability::{DX_HIT_OBJECT, REORDER};
use crate::sema::tree::{Function, FunctionId};
use crate::target::Stages;

/// A call, in reached code, of a function that one of the rules concerns.
#[derive(Clone, Copy)]
pub(super) struct ReorderingCall {
    pub caller: FunctionId,
    pub receiver: Receiver,
    pub span: Span,
}

/// The stages that may call the built-in functions of one scope.
struct StageRule {
    receiver: Receiver,
    name: &'static str,
    stages: Stages,
    help: &'static str,
}

const RULES: [StageRule; 2] = [
    StageRule {
        receiver: Receiver::DxNamespace,
        name: "dx::MaybeReorderThread",
        stages: REORDER.stages,
        help: "only a ray generation shader can reorder its threads",
    },
    StageRule {
        receiver: Receiver::HitObjectType,
        name: "dx::HitObject",
        stages: DX_HIT_OBJECT.stages,
        help: "only ray generation, closest-hit and miss shaders have hit objects",
    },
];

impl EntryChecker<'_, '_> {
    /// Reports each of `calls` that a root of the wrong stage reaches.
    pub(super) fn check_reordering_stages(&mut self, roots: &[Root], calls: &[ReorderingCall]) {
        if calls.is_empty() {
            return;
        }
        for rule in &RULES {
            let excluded_roots = self.find_excluded_roots(roots, rule.stages);
            for call in calls {
                if call.receiver == rule.receiver
                    && let Some(root) = excluded_roots[call.caller]
                {
                    self.report_wrong_stage(rule, root, call.span);
                }
            }
        }
    }

    /// Returns, for each function, one root that reaches it and is not a shader of `stages`.
    fn find_excluded_roots<'r>(
        &self,
        roots: &'r [Root],
        stages: Stages,
    ) -> IdMap<Function<'static>, Option<&'r Root>> {
        let mut reached_from = IdMap::<Function, Option<&Root>>::default();
        for root in roots {
            if root.stage.is_some_and(|stage| stages.has(stage)) {
                continue;
            }
            let mut pending = vec![root.function];
            pending.extend(root.patch_function);
            while let Some(function) = pending.pop() {
                if reached_from[function].is_none() {
                    reached_from[function] = Some(root);
                    let calls = calls_in(self.program, function);
                    pending.extend(calls.iter().map(|&(callee, _)| callee));
                }
            }
        }
        reached_from
    }

    fn report_wrong_stage(&mut self, rule: &StageRule, root: &Root, span: Span) {
        let user = match root.stage {
            Some(stage) => stage.description(),
            None => "an exported function".to_owned(),
        };
        let message = format!("{user} cannot use `{}`", rule.name);
        let root_span = self.program.functions[root.function].name.span;
        let error = Diagnostic::error(Code::WrongStage, span, message)
            .related(root_span, "reached from here")
            .help(rule.help);
        self.diagnostics.push(error);
    }
}
