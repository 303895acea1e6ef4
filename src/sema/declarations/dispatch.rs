//! Sends each declaration to the check for its kind.

use super::DeclChecker;
use super::locals::LocalSite;
use crate::base::{Code, Diagnostic, Warning};
use crate::builtins::attributes::Sites;
use crate::builtins::refused;
use crate::sema::bodies::Statements;
use crate::sema::context::{CheckResult, ErrorReported};
use crate::syntax::ast::{self, DeclKind};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Checks the declarations of a file, a namespace or a `cbuffer`.
    pub fn check_namespace_members(&mut self, members: &[&'a ast::Decl<'a>]) {
        for member in members {
            // An error has been reported where it was found, and does not stop the check.
            let _: CheckResult<()> = self.check_declaration(member);
        }
    }

    /// Checks a declaration in a function. The statements that initialize its variables are
    /// appended to `out`.
    pub fn check_local_declaration(
        &mut self,
        declaration: &'a ast::Decl<'a>,
        site: &mut LocalSite,
        out: &mut Statements<'a>,
    ) -> CheckResult<()> {
        match declaration.kind {
            DeclKind::Variables(written, _) if self.ignores_as_effect_object(written) => Ok(()),
            DeclKind::Variables(written, declarators) => {
                let attributes = self.check_inline_spirv_attributes(declaration.attributes);
                self.note_requirements(attributes);
                self.declare_local_variables(written, declarators, attributes, site, out)
            }
            DeclKind::Function(function) => {
                self.declare_local_prototype(function, declaration.attributes)
            }
            _ => self.check_declaration(declaration),
        }
    }

    /// Checks a declaration, and enters it in the current scope. Variables are declared as globals,
    /// so the callers for a function and for a struct handle those themselves.
    pub(super) fn check_declaration(&mut self, declaration: &'a ast::Decl<'a>) -> CheckResult<()> {
        let attributes = declaration.attributes;
        let span = declaration.span;
        match declaration.kind {
            DeclKind::Variables(written, _) if self.ignores_as_effect_object(written) => Ok(()),
            DeclKind::Variables(written, declarators) => {
                if let Some(subobject_type) = self.as_subobject_type(written) {
                    return self.declare_subobjects(subobject_type, declarators);
                }
                let errors_before = self.cx.diagnostics.error_count();
                let attributes = self.check_attributes(attributes, Sites::GLOBAL);
                let result = self.declare_global_variables(written, declarators, attributes);

                // A struct notes its own errors.
                let is_only_a_struct =
                    declarators.is_empty() && matches!(written.kind, ast::TypeKind::Struct(_));
                let has_errors = self.cx.diagnostics.error_count() > errors_before;
                if result.is_err() || (has_errors && !is_only_a_struct) {
                    self.cx.model.program.has_unsound_globals = true;
                }
                result
            }
            DeclKind::Typedef(written, declarators) => {
                self.declare_typedefs(written, declarators, attributes)
            }
            DeclKind::Function(function) => {
                let id = self.declare_function(function, attributes)?;
                self.check_pending_body(id);
                Ok(())
            }
            DeclKind::Buffer(buffer) => {
                self.declare_buffer_block(buffer, attributes);
                Ok(())
            }
            DeclKind::Namespace(name, members) => {
                self.check_namespace(name, members);
                Ok(())
            }
            DeclKind::Template(params, inner) => {
                self.check_template_declaration(params, inner, attributes, span)
            }
            // A template is instantiated where it is used, so an explicit instantiation changes
            // nothing.
            DeclKind::Instantiation | DeclKind::Empty => Ok(()),
            DeclKind::UsingNamespace(path) => self.check_using_directive(path),
            DeclKind::Using(path) => self.check_using_declaration(path),
            DeclKind::StaticAssert(args) => self.check_static_assertion(args, span),
            DeclKind::Conversion => {
                let message = "HLSL has no conversion operators";
                self.cx.error(Code::InvalidDeclaration, span, message)
            }
            DeclKind::Error => Err(ErrorReported),
        }
    }

    /// Whether `written` is a type of FXC's effects, such as `BlendState`. As in DXC, a variable of
    /// such a type gets a warning and is not declared.
    fn ignores_as_effect_object(&mut self, written: &ast::Type<'a>) -> bool {
        let Some(name) = written.plain_name() else {
            return false;
        };
        if !refused::is_effect_type(&self.cx.symbols[name.name]) || self.is_known_type_name(name) {
            return false;
        }

        let spelling = &self.cx.symbols[name.name];
        let message = format!("this `{spelling}` is ignored: it belongs to FXC's effects");
        let warning = Diagnostic::warning(Warning::EffectsSyntax, name.span, message);
        self.cx.report(warning);
        true
    }
}
