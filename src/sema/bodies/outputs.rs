//! Checks how a finished body uses the function's outputs. An `out` parameter should be written
//! before it is read, and a mesh shader's `vertices`, `primitives` and `indices` must not be read.

use std::ptr;

use rustc_hash::FxHashSet;

use super::{BodyChecker, unset_outputs};
use crate::base::{Code, Diagnostic, Warning};
use crate::sema::model::Node;
use crate::sema::tree::{Definition, Direction, Expr, ExprKind, Function, Param};
use crate::syntax::ast::Modifiers;

impl<'a> BodyChecker<'a, '_, '_> {
    /// Warns of each named `out` parameter that the body never writes, or reads first.
    pub(super) fn warn_of_unset_outputs(
        &mut self,
        function: &Function,
        definition: Definition<'a>,
    ) {
        let mut outputs = Vec::new();
        for (param, local) in function.params.iter().zip(definition.params.iter()) {
            // A mesh shader that makes no primitives has nothing to write.
            if param.direction != Direction::Out || is_mesh_output(param) {
                continue;
            }
            outputs.push(local);
            if !self.cx.model.program.locals[local].is_written
                && let Some(name) = param.name
            {
                let name = &self.cx.symbols[name];
                let message = format!("the `out` parameter `{name}` is never written");
                let warning = Diagnostic::warning(Warning::UnwrittenOut, param.span, message)
                    .help("write it, or make it `inout`");
                self.cx.report(warning);
            }
        }
        if outputs.is_empty() {
            return;
        }

        for (local, read) in unset_outputs::find_early_reads(definition.statements, &outputs) {
            let local = self.cx.model.program.locals[local];
            let name = &self.cx.symbols[local.name.expect("a variable that is read has a name")];
            let message = format!("`{name}` is read before it is set");
            let warning = Diagnostic::warning(Warning::Uninitialized, read, message)
                .related(local.span, "an `out` parameter starts without a value")
                .help("set it first, or make it `inout`");
            self.cx.report(warning);
        }
    }

    /// Reports each read of a whole element of a mesh shader's output. Those arrays go straight to
    /// the rasterizer, so an element cannot be read back.
    pub(super) fn check_mesh_output_reads(
        &mut self,
        function: &Function,
        definition: Definition<'a>,
    ) {
        let mut outputs = Vec::new();
        for (param, local) in function.params.iter().zip(definition.params.iter()) {
            if is_mesh_output(param) {
                outputs.push(local);
            }
        }
        if outputs.is_empty() {
            return;
        }

        // The walk meets a node before its operands, so it knows by then how each operand is used.
        let mut lvalues = LvalueUses::default();
        definition.walk(&mut |node| {
            let Node::Expression(expr) = node else { return };
            if let ExprKind::Index(array, _) = expr.kind
                && let ExprKind::Local(local) = array.kind
                && outputs.contains(&local)
                && !lvalues.contains(expr)
            {
                let message = "a mesh shader cannot read its outputs";
                let error = Diagnostic::error(Code::InvalidOperand, expr.span, message)
                    .help("keep the value in a local variable too");
                self.cx.report(error);
            } else {
                lvalues.add_operands_of(expr);
            }
        });
    }
}

fn is_mesh_output(param: &Param) -> bool {
    let keywords = Modifiers::VERTICES | Modifiers::PRIMITIVES | Modifiers::INDICES;
    param.specifiers.modifiers.intersects(keywords)
}

/// The expressions that are used for their storage and not for their value. Two nodes may look
/// alike, so they are told apart by their addresses.
#[derive(Default)]
struct LvalueUses<'a>(FxHashSet<*const Expr<'a>>);

impl<'a> LvalueUses<'a> {
    fn contains(&self, expr: &Expr<'a>) -> bool {
        self.0.contains(&ptr::from_ref(expr))
    }

    fn add(&mut self, expr: &Expr<'a>) {
        self.0.insert(ptr::from_ref(expr));
    }

    /// Adds the operands that `expr` assigns to, passes by reference, or takes a part of.
    fn add_operands_of(&mut self, expr: &Expr<'a>) {
        match expr.kind {
            ExprKind::Assign(target, _) | ExprKind::Update { target, .. } => self.add(target),
            ExprKind::Call(call) => {
                for arg in call.args {
                    if arg.direction != Direction::In {
                        self.add(arg.expr);
                    }
                }
                if let Some(object) = call.object {
                    self.add(object);
                }
            }
            _ => {
                if let Some(whole) = expr.whole() {
                    self.add(whole);
                }
            }
        }
    }
}
