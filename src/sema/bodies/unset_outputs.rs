//! Finds the `out` parameters that a function reads before it has set them.
//!
//! An `out` parameter does not get the argument's value, so this sum starts from nothing:
//!
//! ```text
//! void add(out float sum, float x) { sum += x; }
//! ```
//!
//! The body is walked once, in the order of evaluation. A read is reported only if no path can have
//! set any part of the parameter, so there are no false alarms:
//!
//! - A write on either side of an `if` counts for all that follows it in the source.
//! - In a loop, a write may also precede a read that stands above it. So a read is held back until
//!   the outermost loop ends, and a write that does not itself read the parameter clears it.
//! - To pass the parameter by `out` or `inout`, or to call a method on it, counts as a write.

use rustc_hash::FxHashMap;

use crate::base::Span;
use crate::sema::tree::{Direction, Expr, ExprKind, LocalId, Stmt};
use crate::types::Ty;

/// Returns each of the `outputs` that `body` reads before it sets it, with the first such read.
pub(super) fn find_early_reads(body: &[Stmt], outputs: &[LocalId]) -> Vec<(LocalId, Span)> {
    let mut finder = EarlyReadFinder {
        unset: outputs.iter().map(|&id| (id, Reads::default())).collect(),
        held_back: Vec::new(),
        loop_depth: 0,
        found: Vec::new(),
    };
    finder.visit_statements(body);
    finder.found
}

struct EarlyReadFinder {
    /// The parameters that have been neither set nor reported.
    unset: FxHashMap<LocalId, Reads>,
    /// The first read of each parameter in the current outermost loop.
    held_back: Vec<(LocalId, Span)>,
    loop_depth: usize,
    found: Vec<(LocalId, Span)>,
}

/// How many times the walk has met a read of one parameter.
type Reads = usize;

impl EarlyReadFinder {
    fn visit_statements(&mut self, statements: &[Stmt]) {
        for statement in statements {
            if self.unset.is_empty() {
                return;
            }
            self.visit_statement(statement);
        }
    }

    fn visit_statement(&mut self, statement: &Stmt) {
        match *statement {
            Stmt::Expr(expr)
            | Stmt::InitializeOnce(_, expr)
            | Stmt::Declare(_, Some(expr))
            | Stmt::Return(Some(expr)) => self.visit_value(expr),
            Stmt::If {
                test,
                then,
                otherwise,
                ..
            } => {
                self.visit_value(test);
                self.visit_statements(then);
                self.visit_statements(otherwise);
            }
            Stmt::Loop(loop_) => {
                self.loop_depth += 1;
                self.visit_statements(loop_.prelude);
                if let Some(test) = loop_.test {
                    self.visit_value(test);
                }
                self.visit_statements(loop_.body);
                if let Some(step) = loop_.step {
                    self.visit_value(step);
                }
                self.loop_depth -= 1;
                self.confirm_reads();
            }
            Stmt::Switch {
                selector, cases, ..
            } => {
                self.visit_value(selector);
                for case in cases {
                    self.visit_statements(case.body);
                }
            }
            _ => {}
        }
    }

    /// Visits an expression whose value is used.
    fn visit_value(&mut self, expr: &Expr) {
        match expr.kind {
            ExprKind::Local(local) => self.note_read(local, expr.span),
            // `(void)x` only says that `x` is left unused on purpose.
            ExprKind::Cast(operand) if expr.ty == Ty::VOID => _ = self.visit_place(operand),
            ExprKind::Assign(target, value) => {
                let Some(local) = self.visit_place(target) else {
                    return self.visit_value(value);
                };
                let reads_before = self.unset.get(&local).copied();
                self.visit_value(value);
                if self.unset.get(&local).copied() == reads_before {
                    self.unset.remove(&local);
                }
            }
            ExprKind::Call(call) => {
                let mut written = Vec::new();
                if let Some(object) = call.object {
                    written.extend(self.visit_place(object));
                }
                for argument in call.args {
                    match argument.direction {
                        Direction::In => self.visit_value(argument.expr),
                        _ => written.extend(self.visit_place(argument.expr)),
                    }
                }
                for local in written {
                    self.unset.remove(&local);
                }
            }
            _ => expr.for_each_operand(|operand| self.visit_value(operand)),
        }
    }

    /// Visits an expression that is used for its storage, so that only its indices are read.
    /// Returns the variable that it is a part of.
    fn visit_place(&mut self, place: &Expr) -> Option<LocalId> {
        match place.kind {
            ExprKind::Local(local) => Some(local),
            ExprKind::Index(whole, index) => {
                self.visit_value(index);
                self.visit_place(whole)
            }
            ExprKind::Field(whole, _)
            | ExprKind::Swizzle(whole, _)
            | ExprKind::BitField { unit: whole, .. }
            | ExprKind::Cast(whole) => self.visit_place(whole),
            _ => {
                self.visit_value(place);
                None
            }
        }
    }

    fn note_read(&mut self, local: LocalId, span: Span) {
        let Some(reads) = self.unset.get_mut(&local) else {
            return;
        };
        *reads += 1;
        if *reads == 1 {
            self.held_back.push((local, span));
            self.confirm_reads();
        }
    }

    /// Outside all loops, reports the reads of the parameters that are still unset.
    fn confirm_reads(&mut self) {
        if self.loop_depth > 0 {
            return;
        }
        for (local, span) in self.held_back.drain(..) {
            if self.unset.remove(&local).is_some() {
                self.found.push((local, span));
            }
        }
    }
}
