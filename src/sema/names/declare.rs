//! Declares a name at the current position, and reports one that is defined twice.
//!
//! Inside a function, a name goes to the innermost open block. Anywhere else it goes to the current
//! namespace, struct or enum. A type and a value may share a name in either, as in `Light Light;`.

use crate::base::{Code, Diagnostic, Symbol};
use crate::sema::context::{CheckContext, CheckResult, ErrorReported};
use crate::sema::model::{
    DeclaredName, Entity, GLOBAL_SCOPE, LookupFilter, NameMeaning, Overload, OverloadSet,
    OverloadSetId,
};
use crate::syntax::ast::{Ident, Path};

impl<'a> CheckContext<'a, '_> {
    /// Declares a name in the innermost block or scope, and reports an error if it is not new
    /// there.
    pub fn declare_name(&mut self, ident: Ident, entity: Entity<'a>) {
        let span = ident.span;
        if let Some(earlier) = self.bind_name(ident.name, DeclaredName { entity, span }) {
            self.report_redefinition(ident, earlier);
        }
    }

    /// Gives a name a meaning in the innermost block or scope, and reports nothing. Returns the
    /// declaration that it replaces, if there was one of the same kind (value or type) there.
    pub fn bind_name(
        &mut self,
        name: Symbol,
        declared: DeclaredName<'a>,
    ) -> Option<DeclaredName<'a>> {
        let span = declared.span;
        self.log_name(Ident { name, span }, NameMeaning::Declares(declared.entity));

        let Some(block_start) = self.position.block_start else {
            let scope = self.position.scope;
            return self.model.scopes.declare_in(scope, name, declared);
        };

        let earlier = self.block_names.push(block_start, name, declared)?;
        if earlier.entity.is_type_like() == declared.entity.is_type_like() {
            Some(earlier)
        } else {
            None
        }
    }

    /// Adds a function or a function template to the overloads of `name` in the innermost block or
    /// scope, and returns their set.
    pub fn add_overload(&mut self, name: Ident, overload: Overload) -> OverloadSetId {
        let is_member = match overload {
            Overload::Function(id) => !self.model.program.functions[id].is_free,
            Overload::Template(id) => {
                let scope = self.model.templates[id].declared.scope;
                self.model.scopes[scope].record.is_some()
            }
        };
        let set = self.find_or_declare_overload_set(name);

        // The definition point hides this overload from the templates that were defined before it.
        // A declaration in a block is hidden from none.
        let point = if self.in_function() {
            0
        } else {
            self.model.scopes.template_count
        };

        let scopes = &mut self.model.scopes;
        scopes.add_overload(name.name, set, overload, point);
        scopes.overloads[set].has_members |= is_member;
        set
    }

    /// Returns the overloads of `name` in the innermost block or scope. If there are none, it
    /// declares the name with an empty set.
    fn find_or_declare_overload_set(&mut self, name: Ident) -> OverloadSetId {
        // This filter accepts all functions, and passes over a variable or a struct of that name.
        if let Some(declared) = self.lookup_innermost(name.name, LookupFilter::Template)
            && let Some(set) = declared.functions()
        {
            return set;
        }

        let set = self.model.scopes.overloads.push(OverloadSet::default());
        self.declare_name(name, Entity::Functions(set));
        set
    }

    /// Refuses a global with the name of a descriptor heap. From shader model 6.6 on, the heaps are
    /// globals themselves.
    pub fn check_global_name(&mut self, ident: Ident) -> CheckResult<()> {
        let name = &self.symbols[ident.name];
        if matches!(name, "ResourceDescriptorHeap" | "SamplerDescriptorHeap")
            && self.options.has_heaps
            && self.position.scope == GLOBAL_SCOPE
        {
            let message = format!("`{name}` is built in from shader model 6.6 on");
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
        let error = Diagnostic::error(Code::Redefinition, ident.span, message)
            .related(earlier.span, "first defined here");
        self.report(error)
    }

    /// Returns the name that a declarator introduces, which must have no qualifier and no template
    /// arguments.
    pub fn require_plain_name(&mut self, path: &Path<'a>) -> CheckResult<Ident> {
        let Some(ident) = path.as_plain() else {
            let message = "a plain name is needed here";
            return self.error(Code::InvalidDeclaration, path.span(), message);
        };
        Ok(ident)
    }
}
