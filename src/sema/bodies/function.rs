//! Checks a function from its parameters to its closing brace, and stores its definition.

use smallvec::SmallVec;

use super::BodyChecker;
use crate::base::{Code, Diagnostic, Warning};
use crate::sema::model::{Entity, PendingBody};
use crate::sema::tree::{Definition, Direction, FunctionId, Local, Param};
use crate::syntax::ast::Modifiers;
use crate::types::{Ty, TyKind};

impl<'a> BodyChecker<'a, '_, '_> {
    /// Checks the body of function `id`, and stores the definition in the model.
    pub(super) fn check_function(&mut self, id: FunctionId, source: PendingBody<'a>) {
        let (function, Some(block)) = (self.cx.model.program.functions[id], source.written.body)
        else {
            return;
        };
        // A default that does not suit a template's instance has been dropped, so what is written
        // counts too.
        let mut defaults =
            function
                .params
                .iter()
                .zip(source.written.params)
                .map(|(param, written)| {
                    (
                        param.span,
                        param.default.is_some() || written.declarator.init.is_some(),
                    )
                });
        if defaults.any(|(_, has_default)| has_default)
            && let Some((span, _)) = defaults.find(|(_, has_default)| !has_default)
        {
            self.cx.report(Diagnostic::error(
                Code::InvalidDeclaration,
                span,
                "a parameter after one with a default needs one too",
            ));
        }

        let (outer, outside) = (self.cx.enter_scope(source.scope), self.cx.open_block());
        if function.result != Ty::VOID
            && self
                .declarations()
                .require_complete(function.result, source.written.result.span)
                .is_err()
        {
            self.result_type = Ty::ERROR;
        }
        let locals: SmallVec<[Local; 8]> = function
            .params
            .iter()
            .map(|param| self.param_local(param))
            .collect();
        let params = self.cx.model.program.locals.extend(locals);
        for ((param, written), local) in function
            .params
            .iter()
            .zip(source.written.params)
            .zip(params.iter())
        {
            if self.cx.model.scopes[source.scope].is_instance
                && self.declarations().has_dependent_type(written)
            {
                self.body.dependent_locals.insert(local);
            }
            if let Some(name) = written.declarator.name {
                self.cx.declare_name(name.ident, Entity::Local(local));
            }
            self.body
                .out_params
                .extend((param.direction != Direction::In).then_some(local));
            self.body
                .groupshared_params
                .extend(param.is_shared().then_some(local));
        }
        let mut statements = Vec::new();
        self.check_statements(block.statements, &mut statements);
        self.cx.close_block(outside);
        self.cx.leave_scope(outer);
        let synchronises = self.body.synchronises;
        let has_errors = self.has_errors;
        let statements = self.cx.bump.alloc_slice_copy(&statements);
        let calls = self.cx.bump.alloc_slice_copy(&self.body.calls);
        let definition = Definition {
            params,
            statements,
            calls,
            synchronises,
        };
        if !has_errors {
            self.check_whole_body(&function, definition, source.written);
        }

        for (param, local) in function
            .params
            .iter()
            .zip(params.iter())
            .filter(|_| !has_errors)
        {
            // A mesh shader that makes nothing has nothing to write.
            if let (Direction::Out, Some(name), false) = (
                param.direction,
                param.name,
                self.cx.model.program.locals[local].is_written,
            ) && !param
                .specifiers
                .modifiers
                .intersects(Modifiers::VERTICES | Modifiers::PRIMITIVES | Modifiers::INDICES)
            {
                let message = format!(
                    "the `out` parameter `{}` is never written",
                    &self.cx.symbols[name]
                );
                self.cx.report(
                    Diagnostic::warning(Warning::UnwrittenOut, param.span, message)
                        .help("write it, or make it `inout`"),
                );
            }
        }
        self.cx.model.program.functions[id].definition = Some(definition);
    }

    fn param_local(&mut self, param: &Param) -> Local {
        let types = self.types();
        let is_resource_table = matches!(types.kind(param.ty), TyKind::Array(_, None))
            && types.as_resource(types.innermost(param.ty)).is_some();
        let is_usable = is_resource_table
            || self
                .declarations()
                .require_complete(param.ty, param.span)
                .is_ok();
        let (ty, precise) = (
            if is_usable { param.ty } else { Ty::ERROR },
            param.specifiers.modifiers.contains(Modifiers::PRECISE),
        );
        Local {
            name: param.name,
            ty,
            is_const: param.is_const,
            is_written: false,
            is_coherent: param.specifiers.is_coherent(),
            precise,
            span: param.span,
            scope: None,
        }
    }
}
