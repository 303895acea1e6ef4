//! Checks a function from its parameters to its closing brace, and stores its definition.
//!
//! The signature was checked when the function was declared. What is left are the rules that hold
//! only for a definition, such as that its parameters have complete types.

use smallvec::SmallVec;

use super::BodyChecker;
use crate::base::{Code, Diagnostic, IdRange};
use crate::sema::model::{Entity, PendingBody};
use crate::sema::tree::{Definition, Direction, Function, FunctionId, Local, Param};
use crate::syntax::ast::{self, Modifiers};
use crate::types::{Ty, TyKind};

impl<'a> BodyChecker<'a, '_, '_> {
    /// Checks the body of function `id`, and stores the definition in the model.
    pub(super) fn check_function(&mut self, id: FunctionId, source: PendingBody<'a>) {
        let Some(block) = source.written.body else {
            return;
        };
        let function = self.cx.model.program.functions[id];
        self.check_defaults_come_last(&function, source.written);

        // The parameters and the outermost statements share one block.
        let outer_scope = self.cx.enter_scope(source.scope);
        let outer_block = self.cx.open_block();
        self.check_result_type(source.written);
        let params = self.declare_params(&function, source);
        let mut statements = Vec::new();
        self.check_statements(block.statements, &mut statements);
        self.cx.close_block(outer_block);
        self.cx.leave_scope(outer_scope);

        let definition = Definition {
            params,
            statements: self.cx.bump.alloc_slice_copy(&statements),
            span: block.span,
            calls: self.cx.bump.alloc_slice_copy(&self.body.calls),
            requirements: self.cx.bump.alloc_slice_copy(&self.body.requirements),
            synchronises: self.body.synchronises,
        };

        // These checks would be misled by a body that lacks some of its statements.
        if !self.has_errors {
            self.check_reachable_code(&function, definition, source.written);
            self.check_mesh_output_reads(&function, definition);
            self.warn_of_unset_outputs(&function, definition);
        }
        self.cx.model.program.functions[id].definition = Some(definition);
    }

    /// Reports the first parameter that has no default argument though an earlier one has.
    fn check_defaults_come_last(&mut self, function: &Function<'a>, written: &ast::Function<'a>) {
        let mut follows_default = false;
        for (param, written_param) in function.params.iter().zip(written.params) {
            // A default that does not suit a template's instance has been dropped, so what is
            // written counts too.
            let has_default = param.default.is_some() || written_param.declarator.init.is_some();
            if follows_default && !has_default {
                let message = "a parameter after one with a default needs one too";
                let error = Diagnostic::error(Code::InvalidDeclaration, param.span, message);
                self.cx.report(error);
                return;
            }
            follows_default = has_default;
        }
    }

    /// Reports a result type that is incomplete, and then keeps each `return` from doing so again.
    fn check_result_type(&mut self, written: &ast::Function<'a>) {
        let ty = self.result_type;
        let span = written.result.span;
        if ty != Ty::VOID && self.declarations().require_complete(ty, span).is_err() {
            self.result_type = Ty::ERROR;
        }
    }

    /// Makes a local variable of each parameter, and declares its name in the open block.
    fn declare_params(
        &mut self,
        function: &Function<'a>,
        source: PendingBody<'a>,
    ) -> IdRange<Local> {
        let mut locals: SmallVec<[Local; 8]> = SmallVec::new();
        for param in function.params {
            locals.push(self.local_for_param(param));
        }
        let ids = self.cx.model.program.locals.extend(locals);

        // In an instance of a template, a call's lookup must know which arguments have types that
        // depend on the template's parameters.
        let is_instance = self.cx.model.scopes[source.scope].is_instance;
        let params = function.params.iter().zip(source.written.params);
        for ((param, written), id) in params.zip(ids.iter()) {
            if is_instance && self.declarations().has_dependent_type(written) {
                self.body.dependent_locals.insert(id);
            }
            if let Some(name) = written.declarator.name {
                self.cx.declare_name(name.ident, Entity::Local(id));
            }
            if param.direction != Direction::In {
                self.body.out_params.push(id);
            }
            if param.is_shared() {
                self.body.groupshared_params.push(id);
            }
        }
        ids
    }

    /// Returns the variable that stands for a parameter in the body. If the parameter's type is
    /// incomplete, that is reported, and the variable gets the error type.
    fn local_for_param(&mut self, param: &Param) -> Local {
        // An array of resources needs no length, as in `Texture2D textures[]`.
        let types = self.types();
        let is_unbounded_resource_array = matches!(types.kind(param.ty), TyKind::Array(_, None))
            && types.as_resource(types.innermost(param.ty)).is_some();

        let mut ty = param.ty;
        if !is_unbounded_resource_array
            && self
                .declarations()
                .require_complete(ty, param.span)
                .is_err()
        {
            ty = Ty::ERROR;
        }

        Local {
            name: param.name,
            ty,
            is_const: param.is_const,
            is_written: false,
            coherence: param.specifiers.coherence(),
            precise: param.specifiers.modifiers.contains(Modifiers::PRECISE),
            span: param.span,
            scope: None,
        }
    }
}
