//! Warns of a variable that is used where nothing can have set it.
//!
//! Copying such a value is harmless and common, as in filling a vector lane by lane, so only a use counts.

use rustc_hash::FxHashSet;

use crate::base::{Diagnostic, Diagnostics, Warning};
use crate::ir::{Builder, InstId, Op, Value};

pub struct UnsetReads<'a> {
    diagnostics: &'a mut Diagnostics,
    /// The latest load that gave an undefined value, and that value.
    latest: Option<(InstId, Value)>,
    reported: FxHashSet<Value>,
}

impl<'a> UnsetReads<'a> {
    pub fn new(diagnostics: &'a mut Diagnostics) -> Self {
        UnsetReads { diagnostics, latest: None, reported: FxHashSet::default() }
    }

    pub fn note(&mut self, b: &Builder, load: InstId, value: Value) {
        if b.cx.constants.is_undefined(value) && b.ty(value).is_numeric() {
            self.latest = Some((load, value));
        }
    }

    pub fn check(&mut self, b: &Builder, user: InstId) {
        let Some((load, value)) = self.latest else { return };
        let (load, user) = (&b.function.insts[load], &b.function.insts[user]);
        let copies = matches!(user.op, Op::Insert | Op::Extract | Op::Construct | Op::Loop(_) | Op::Switch(_))
            || matches!(user.op, Op::Exit(_) | Op::Repeat | Op::Fallthrough)
            || user.op == Op::Store
                && b.function.producer(user.args[1]).is_some_and(|root| matches!(root.op, Op::Var(_)));
        if copies || !user.args.contains(&value) {
            return;
        }
        self.latest = None;
        let Some((Op::Var(name), declared)) = b.function.producer(load.args[0]).map(|var| (var.op, var.loc)) else {
            return;
        };
        if self.reported.insert(load.args[0]) {
            let part = if load.args.len() > 1 { "this part of " } else { "" };
            let message = format!("{part}`{}` is read before it is set", b.cx.names[name]);
            let warning = Diagnostic::warning(Warning::Uninitialized, load.loc.span, message);
            self.diagnostics.push(warning.related(declared.span, "declared here without a value"));
        }
    }
}
