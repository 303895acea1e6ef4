//! Declares `static` variables: globals, locals and the members of structs.
//!
//! The initializer decides how a variable is stored, and when it gets its value:
//!
//! ```text
//! static const int n = 4;          no storage: the name is an alias of the value
//! static const int2 v = {1, 2};    a constant global
//! static int a = g();              initialized when the entry point starts
//! void f() {
//!     static int b = 1;            likewise, because the value is known
//!     static int c = g();          initialized when the declaration is first reached
//! }
//! ```

use super::DeclChecker;
use super::variables::VariableDecl;
use crate::base::{Code, Diagnostic};
use crate::sema::bodies::Statements;
use crate::sema::context::{CheckResult, Checker, ErrorReported};
use crate::sema::model::{DeclaredName, Entity, LookupFilter, NameMeaning, ScopeId};
use crate::sema::names::Resolution;
use crate::sema::tree::{Expr, ExprKind, GlobalId, Leaf, Stmt, Storage};
use crate::syntax::ast;

/// The storage of a static variable that has no initializer to run when the entry point starts.
const WITHOUT_INITIALIZER: Storage = Storage::Static {
    init: None,
    has_effects: false,
};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Defines a static variable and declares its name. `out` is as for [`Self::define_static`].
    pub(super) fn declare_static_variable(
        &mut self,
        variable: VariableDecl<'a>,
        out: Option<&mut Statements<'a>>,
    ) -> CheckResult<()> {
        // DXC allows one in a static local and in a static member.
        let is_global = out.is_none() && self.cx.enclosing_struct().is_none();
        if is_global && self.types().holds_hit_object(variable.qualified.ty) {
            let message = "a global variable cannot hold a `dx::HitObject`";
            return self
                .cx
                .error(Code::InvalidDeclaration, variable.name.span, message);
        }
        let entity = self.define_static(variable, out)?;
        self.cx.declare_name(variable.name, entity);
        Ok(())
    }

    /// Defines a static variable, and returns what its name is to refer to.
    ///
    /// `out` is given only for a static local. It is the enclosing block, which gets a statement
    /// if the initializer is not constant.
    pub fn define_static(
        &mut self,
        mut variable: VariableDecl<'a>,
        out: Option<&mut Statements<'a>>,
    ) -> CheckResult<Entity<'a>> {
        let effects_before = self.body.side_effect_count;
        let init = self.check_variable_initializer(&mut variable)?;
        if let Some(constant) = self.as_scalar_constant(&variable, init) {
            return Ok(Entity::Alias(constant));
        }

        let is_const = variable.qualified.is_const;
        let is_local = out.is_some();
        let known_value = match init {
            Some(init) if is_const || is_local => self.evaluator().evaluate(init),
            _ => None,
        };

        let id = if let Some(leaves) = known_value {
            let storage = self.storage_for_known_value(&variable, &leaves);
            self.add_global(&variable, storage)
        } else if let Some(out) = out
            && let Some(init) = init
        {
            let id = self.add_global(&variable, WITHOUT_INITIALIZER);
            out.push(Stmt::InitializeOnce(id, init));
            id
        } else {
            let has_effects = self.body.side_effect_count != effects_before;
            self.add_global(&variable, Storage::Static { init, has_effects })
        };
        Ok(Entity::Global(id))
    }

    /// Returns the storage of a static variable whose initial value has the scalars `leaves`.
    fn storage_for_known_value(&self, variable: &VariableDecl, leaves: &[Leaf]) -> Storage<'a> {
        if variable.qualified.is_const {
            return Storage::Constant(self.cx.bump.alloc_slice_copy(leaves));
        }

        // Build a new initializer from the scalars. The written one may name constant locals, which
        // do not exist when the entry point starts.
        let span = variable.name.span;
        let scalars = leaves
            .iter()
            .map(|&(scalar, bits)| self.cx.constant_expr(scalar, bits, span));
        let construct = ExprKind::Construct(self.cx.bump.alloc_slice_fill_iter(scalars));
        Storage::Static {
            init: Some(self.cx.rvalue(construct, variable.qualified.ty, span)),
            has_effects: false,
        }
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
        let found = self
            .cx
            .model
            .scopes
            .declared_in(scope, name.name, LookupFilter::Anything);
        if let Some(declared) = found {
            self.cx.log_name(name, NameMeaning::Refers(declared));
        }
        let Some(DeclaredName {
            entity: Entity::Global(member),
            span: member_span,
        }) = found
        else {
            let path = variable.declarator.name.ok_or(ErrorReported)?;
            return Err(self.cx.report_unknown_qualified_name(path, scope));
        };

        // Check the definition as if it were a variable of its own.
        let enclosing_block = None;
        let definition = Resolution::Declared(self.define_static(variable, enclosing_block)?);
        let value = self.expressions().resolution_as_value(definition, name)?;
        if value.ty != self.cx.model.program.globals[member].ty {
            let spelling = &self.cx.symbols[name.name];
            let message = format!("`{spelling}` was declared with another type");
            let diagnostic = Diagnostic::error(Code::Redefinition, name.span, message);
            return self
                .cx
                .fail(diagnostic.related(member_span, "declared here"));
        }

        self.move_definition_to_member(value, member)
    }

    /// Moves the value or the initializer of `definition` to the global that the member's first
    /// declaration made. The methods that have been checked already refer to that global.
    fn move_definition_to_member(
        &mut self,
        definition: &Expr<'a>,
        member: GlobalId,
    ) -> CheckResult<()> {
        let storage = if let Some(leaves) = self.evaluator().evaluate(definition) {
            Storage::Constant(self.cx.bump.alloc_slice_copy(&leaves))
        } else if let ExprKind::Global(placeholder) = definition.kind {
            // The definition's own global remains only to mark when the initializer runs.
            let program = &mut self.cx.model.program;
            program.definitions.insert(member, placeholder);
            std::mem::replace(
                &mut program.globals[placeholder].storage,
                WITHOUT_INITIALIZER,
            )
        } else {
            return Err(ErrorReported);
        };
        self.cx.model.program.globals[member].storage = storage;
        Ok(())
    }
}
