//! Declares `static` variables: globals, locals and the members of structs.

use super::DeclChecker;
use super::variables::VariableDecl;
use crate::base::{Code, Diagnostic};
use crate::sema::bodies::Statements;
use crate::sema::context::{CheckResult, Checker, ErrorReported};
use crate::sema::model::{DeclaredName, Entity, LookupFilter, ScopeId};
use crate::sema::names::Resolution;
use crate::sema::tree::{Expr, ExprKind, Leaf, Stmt, Storage};
use crate::syntax::ast;

impl<'a> DeclChecker<'a, '_, '_> {
    /// Defines a static variable, and returns what its name is to refer to. In a function, an
    /// initializer that is not constant goes to `out`.
    pub fn define_static(
        &mut self,
        mut variable: VariableDecl<'a>,
        out: Option<&mut Statements<'a>>,
    ) -> CheckResult<Entity<'a>> {
        let effects = self.body.side_effect_count;
        let init = self.check_variable_initializer(&mut variable)?;
        if let Some(constant) = self.as_scalar_constant(&variable, init) {
            return Ok(Entity::Alias(constant));
        }
        let leaves = init
            .filter(|_| variable.qualified.is_const || out.is_some())
            .and_then(|init| self.evaluator().evaluate(init));
        let on_first_pass = out.zip(init).filter(|_| leaves.is_none());
        let storage = match leaves {
            Some(leaves) if variable.qualified.is_const => {
                Storage::Constant(self.cx.bump.alloc_slice_copy(&leaves))
            }
            // The initializer may name locals, which are not there when the entry point starts.
            Some(leaves) => Storage::Static {
                init: Some(self.constant_value(&leaves, &variable)),
                has_effects: false,
            },
            None if on_first_pass.is_some() => Storage::Static {
                init: None,
                has_effects: false,
            },
            None => Storage::Static {
                init,
                has_effects: self.body.side_effect_count != effects,
            },
        };
        let id = self.add_global(&variable, storage);
        if let Some((out, init)) = on_first_pass {
            out.push(Stmt::InitializeOnce(id, init));
        }
        Ok(Entity::Global(id))
    }

    fn constant_value(&self, leaves: &[Leaf], variable: &VariableDecl) -> &'a Expr<'a> {
        let span = variable.name.span;
        let items = self.cx.bump.alloc_slice_fill_iter(
            leaves
                .iter()
                .map(|&(scalar, bits)| self.cx.constant_expr(scalar, bits, span)),
        );
        self.cx
            .rvalue(ExprKind::Construct(items), variable.qualified.ty, span)
    }

    /// Defines a static variable and declares its name. `out` is given for a static local.
    pub(super) fn declare_static_variable(
        &mut self,
        variable: VariableDecl<'a>,
        out: Option<&mut Statements<'a>>,
    ) -> CheckResult<()> {
        let entity = self.define_static(variable, out)?;
        self.cx.declare_name(variable.name, entity);
        Ok(())
    }

    /// Checks a definition such as `const float S::table[2] = { … };`, which gives a static member
    /// its value.
    pub(super) fn define_qualified_static(
        &mut self,
        variable: VariableDecl<'a>,
        path: &ast::Path<'a>,
    ) -> CheckResult<()> {
        let scope = self.resolve_qualifier(path)?.ok_or(ErrorReported)?;
        self.in_scope(scope, |this| this.define_static_member(variable, scope))
    }

    /// Gives its value to the static member that the struct with this `scope` has declared.
    pub fn define_static_member(
        &mut self,
        variable: VariableDecl<'a>,
        scope: ScopeId,
    ) -> CheckResult<()> {
        let name = variable.name;
        let Some(DeclaredName {
            entity: Entity::Global(declared),
            span,
        }) = self
            .cx
            .model
            .scopes
            .declared_in(scope, name.name, LookupFilter::Anything)
        else {
            return Err(self.cx.report_unknown_qualified_name(
                variable.declarator.name.ok_or(ErrorReported)?,
                scope,
            ));
        };
        let defined = self.define_static(variable, None);
        let value = self
            .expressions()
            .resolution_as_value(Resolution::Declared(defined?), name)?;
        if value.ty != self.cx.model.program.globals[declared].ty {
            let message = format!(
                "`{}` was declared with another type",
                &self.cx.symbols[name.name]
            );
            return self.cx.fail(
                Diagnostic::error(Code::Redefinition, name.span, message)
                    .related(span, "declared here"),
            );
        }
        // Methods that were checked before this point know the member by its first declaration.
        self.cx.model.program.globals[declared].storage =
            match (self.evaluator().evaluate(value), value.kind) {
                (Some(leaves), _) => Storage::Constant(self.cx.bump.alloc_slice_copy(&leaves)),
                (None, ExprKind::Global(defined)) => {
                    self.cx.model.program.definitions.insert(declared, defined);
                    let unused = Storage::Static {
                        init: None,
                        has_effects: false,
                    };
                    std::mem::replace(&mut self.cx.model.program.globals[defined].storage, unused)
                }
                (None, _) => return Err(ErrorReported),
            };
        Ok(())
    }
}
