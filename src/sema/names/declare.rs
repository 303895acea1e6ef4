//! Declares a name at the current position, and reports one that is defined twice.

use crate::base::{Code, Diagnostic, Symbol};
use crate::sema::context::{CheckContext, CheckResult, ErrorReported};
use crate::sema::model::{
    DeclaredName, Entity, GLOBAL_SCOPE, LookupFilter, Overload, OverloadSet, OverloadSetId,
};
use crate::syntax::ast::{Ident, Path};
use crate::target::ShaderModel;

impl<'a> CheckContext<'a, '_> {
    /// Gives a name a meaning in the innermost block or scope, and reports nothing. Returns the
    /// declaration that it replaces, if there was one of the same kind (value or type) there.
    pub fn bind_name(
        &mut self,
        name: Symbol,
        declared: DeclaredName<'a>,
    ) -> Option<DeclaredName<'a>> {
        let Some(block_start) = self.position.block_start else {
            return self
                .model
                .scopes
                .declare_in(self.position.scope, name, declared);
        };
        let earlier = self.block_names.push(block_start, name, declared)?;
        if earlier.entity.is_type_like() == declared.entity.is_type_like() {
            Some(earlier)
        } else {
            None
        }
    }

    /// Declares a name in the innermost block or scope, and reports an error if it is not new
    /// there.
    pub fn declare_name(&mut self, ident: Ident, entity: Entity<'a>) {
        if let Some(earlier) = self.bind_name(
            ident.name,
            DeclaredName {
                entity,
                span: ident.span,
            },
        ) {
            self.report_redefinition(ident, earlier);
        }
    }

    /// Adds a function or a function template to the overloads of `name` in the innermost block or
    /// scope, and returns their set.
    pub fn add_overload(&mut self, name: Ident, overload: Overload) -> OverloadSetId {
        let is_member = match overload {
            Overload::Function(id) => !self.model.program.functions[id].is_free,
            Overload::Template(id) => self.model.scopes[self.model.templates[id].declared.scope]
                .record
                .is_some(),
        };
        let set = self
            .lookup_innermost(name.name, LookupFilter::Template)
            .and_then(DeclaredName::functions)
            .unwrap_or_else(|| {
                let set = self.model.scopes.overloads.push(OverloadSet::default());
                self.declare_name(name, Entity::Functions(set));
                set
            });
        let point = if self.in_function() {
            0
        } else {
            self.model.scopes.template_count
        };
        self.model
            .scopes
            .add_overload(name.name, set, overload, point);
        self.model.scopes.overloads[set].has_members |= is_member;
        set
    }

    /// Refuses a global with the name of a descriptor heap. From shader model 6.6 on, the heaps are
    /// globals themselves.
    pub fn check_global_name(&mut self, ident: Ident) -> CheckResult<()> {
        let is_heap = matches!(
            &self.symbols[ident.name],
            "ResourceDescriptorHeap" | "SamplerDescriptorHeap"
        );
        if is_heap
            && self.options.profile.model >= ShaderModel(6)
            && self.position.scope == GLOBAL_SCOPE
        {
            let message = format!(
                "`{}` is built in from shader model 6.6 on",
                &self.symbols[ident.name]
            );
            return self.error(Code::Redefinition, ident.span, message);
        }
        Ok(())
    }

    /// Reports that `ident` is defined twice, unless the earlier declaration had an error of its
    /// own.
    pub fn report_redefinition(&mut self, ident: Ident, earlier: DeclaredName) -> ErrorReported {
        if matches!(earlier.entity, Entity::Invalid) {
            return ErrorReported;
        }
        let message = format!("`{}` is defined twice", &self.symbols[ident.name]);
        self.report(
            Diagnostic::error(Code::Redefinition, ident.span, message)
                .related(earlier.span, "first defined here"),
        )
    }

    /// Returns the name that a declarator introduces, which must have no qualifier and no template
    /// arguments.
    pub fn require_plain_name(&mut self, path: &Path<'a>) -> CheckResult<Ident> {
        path.as_plain().map_or_else(
            || {
                self.error(
                    Code::InvalidDeclaration,
                    path.span(),
                    "a plain name is needed here",
                )
            },
            Ok,
        )
    }
}
