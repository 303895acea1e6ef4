//! Declares the local variables of a function.
//!
//! Most locals become a [`Local`] and a [`Stmt::Declare`]. A `const` scalar with a constant
//! initializer needs no statement, because its name becomes an alias of its value. A `static` local
//! is stored as a global, and `statics` declares it.

use rustc_hash::FxHashSet;

use super::DeclChecker;
use super::inline_spirv::spirv_storage_class;
use super::rules::DeclarationKind;
use super::variables::VariableDecl;
use crate::base::{Code, Span};
use crate::sema::bodies::Statements;
use crate::sema::context::{CheckResult, ErrorReported};
use crate::sema::model::{DeclaredName, Entity};
use crate::sema::tree::{Attributes, Local, LocalId, Stmt};
use crate::syntax::ast::{self, Ident, Modifiers};
use crate::types::Ty;

/// Where in its function a local variable is being declared. The body's checker keeps this up to
/// date.
#[derive(Default)]
pub struct LocalSite {
    /// The innermost statement that encloses the current one and is not a declaration.
    pub enclosing_statement: Option<Span>,
    /// Whether the declaration is the first clause of a `for`, and outlives the loop, as it does
    /// before HLSL 2021.
    pub declares_loop_variable: bool,
    /// The variables that have been declared that way. Another declaration in their block may take
    /// their name.
    loop_variables: FxHashSet<LocalId>,
}

impl LocalSite {
    /// Whether the current declaration may reuse the name of `earlier`, which is in the same block.
    fn may_redeclare(&self, earlier: Entity) -> bool {
        self.declares_loop_variable
            || matches!(earlier, Entity::Local(id) if self.loop_variables.contains(&id))
    }
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Declares the variables of one declaration in a function, and appends their initializations
    /// to `out`.
    pub(super) fn declare_local_variables(
        &mut self,
        written: &ast::Type<'a>,
        declarators: &'a [ast::Declarator<'a>],
        attributes: Attributes<'a>,
        site: &mut LocalSite,
        out: &mut Statements<'a>,
    ) -> CheckResult<()> {
        self.validate_specifiers(written, DeclarationKind::Local);
        self.for_each_variable(written, declarators, |this, mut variable| {
            this.validate_local_declarator(variable.declarator)?;
            this.note_requirements_of_typedef(written, variable.qualified.ty);
            variable.attributes = attributes;
            if let Some(storage_class) = spirv_storage_class(attributes) {
                this.declare_inline_spirv_variable(variable, storage_class, Some(out))
            } else if variable.modifiers.contains(Modifiers::STATIC) {
                this.declare_static_variable(variable, Some(out))
            } else {
                this.declare_automatic_variable(variable, site, out)
            }
        })
    }

    /// Refuses a local that has a qualified name, or any annotation other than a semantic.
    fn validate_local_declarator(&mut self, declarator: &ast::Declarator<'a>) -> CheckResult<()> {
        for annotation in declarator.annotations {
            let is_semantic = matches!(annotation.kind, ast::ExprKind::Name(_));
            if !is_semantic {
                let message = "a local variable has no register or offset";
                return self
                    .cx
                    .error(Code::InvalidAnnotation, annotation.span, message);
            }
        }

        let path = declarator.name.ok_or(ErrorReported)?;
        self.cx.require_plain_name(path)?;
        Ok(())
    }

    /// Declares a local that is not `static`, and appends its initialization to `out`.
    fn declare_automatic_variable(
        &mut self,
        mut variable: VariableDecl<'a>,
        site: &mut LocalSite,
        out: &mut Statements<'a>,
    ) -> CheckResult<()> {
        let name = variable.name;
        let is_const = variable.qualified.is_const;
        let id = self.cx.model.program.locals.push(Local {
            name: Some(name.name),
            ty: variable.qualified.ty,
            is_const,
            is_written: false,
            coherence: variable.qualified.coherence,
            precise: variable.modifiers.contains(Modifiers::PRECISE),
            span: name.span,
            scope: site.enclosing_statement,
        });
        if !variable.attributes.0.is_empty() {
            let program = &mut self.cx.model.program;
            program.local_attributes.insert(id, variable.attributes);
        }
        if variable.is_dependent {
            self.body.dependent_locals.insert(id);
        }

        // As in C, the name is in scope in its own initializer.
        self.bind_local_name(name, id, site);
        let Ok(init) = self.check_variable_initializer(&mut variable) else {
            self.recover_from_invalid_local(id);
            return Err(ErrorReported);
        };
        // The initializer may have given an array its length.
        self.cx.model.program.locals[id].ty = variable.qualified.ty;

        // Make the value of a constant available to constant expressions.
        if let Some(constant) = self.as_scalar_constant(&variable, init) {
            let alias = DeclaredName {
                entity: Entity::Alias(constant),
                span: name.span,
            };
            self.cx.bind_name(name.name, alias);
            return Ok(());
        }
        if is_const
            && let Some(init) = init
            && let Some(leaves) = self.evaluator().evaluate(init)
        {
            self.body.constant_locals.insert(id, leaves);
        }

        out.push(Stmt::Declare(id, init));
        Ok(())
    }

    /// Makes `name` refer to the local `id` in the innermost block, and reports a redefinition.
    fn bind_local_name(&mut self, name: Ident, id: LocalId, site: &mut LocalSite) {
        let declared = DeclaredName {
            entity: Entity::Local(id),
            span: name.span,
        };
        if let Some(earlier) = self.cx.bind_name(name.name, declared)
            && !site.may_redeclare(earlier.entity)
        {
            self.cx.report_redefinition(name, earlier);
        }
        if site.declares_loop_variable {
            site.loop_variables.insert(id);
        }
    }

    /// Decides how to go on after an error in a local's initializer or type.
    ///
    /// A mutable number, struct or array of known length keeps its type, and its uses are checked.
    /// Any other local gets the error type, so that its uses report nothing more.
    fn recover_from_invalid_local(&mut self, id: LocalId) {
        let program = &mut self.cx.model.program;
        let local = &mut program.locals[id];
        let has_usable_type = local.ty.is_numeric() || program.types.part_count(local.ty).is_some();
        if local.is_const || !has_usable_type {
            local.ty = Ty::ERROR;
        }
    }
}
