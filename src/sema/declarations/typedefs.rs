//! Declares type aliases: `typedef float3 Color;` and `using Color = float3;`.

use super::DeclChecker;
use super::rules::DeclarationKind;
use crate::builtins::attributes::Sites;
use crate::sema::context::{CheckResult, ErrorReported};
use crate::sema::model::{Entity, LookupFilter, QualifiedType};
use crate::syntax::ast::{self, Ident};
use crate::types::Ty;

impl<'a> DeclChecker<'a, '_, '_> {
    /// Declares each name of one `typedef`. If a name's type has an error, the name becomes an
    /// alias of the error type, so that its uses report nothing more.
    pub(super) fn declare_typedefs(
        &mut self,
        written: &ast::Type<'a>,
        declarators: &[ast::Declarator<'a>],
        attributes: &[ast::Attribute<'a>],
    ) -> CheckResult<()> {
        self.validate_specifiers(written, DeclarationKind::Typedef);
        // To name an instance of a struct template does not instantiate its members.
        let base = self.resolve_type_lazily(written);
        let attributes = self.check_attributes(attributes, Sites::TYPEDEF);

        for declarator in declarators {
            let path = declarator.name.ok_or(ErrorReported)?;
            let name = self.cx.require_plain_name(path)?;
            let aliased = base
                .and_then(|base| self.apply_dimensions(base, declarator.dimensions))
                .unwrap_or(Ty::ERROR.into());
            self.name_anonymous_struct(aliased.ty, name);
            self.note_typedef_attributes(name, aliased.ty, attributes);
            self.declare_typedef_name(name, aliased);
        }
        base.map(drop)
    }

    /// Declares `name` as an alias of a type. As in C++, a name may be declared again as the type
    /// that it already is: `typedef struct S { … } S;`.
    fn declare_typedef_name(&mut self, name: Ident, aliased: QualifiedType) {
        if let Some(earlier) = self
            .cx
            .lookup_innermost(name.name, LookupFilter::TypeOrNamespace)
            && let Entity::Type(earlier_type) = earlier.entity
            && earlier_type.ty == aliased.ty
        {
            return;
        }
        self.cx.declare_name(name, Entity::Type(aliased));
    }

    /// Gives an anonymous struct the name of its typedef, as in `typedef struct { … } Name;`. Any
    /// other type is left as it is.
    fn name_anonymous_struct(&mut self, ty: Ty, name: Ident) {
        let model = &mut self.cx.model;
        if let Some(id) = model.program.types.as_struct(ty)
            && model.records[id].is_anonymous
        {
            model.records[id].is_anonymous = false;
            let name = self.cx.symbols[name.name].into();
            model.program.types.rename_struct(id, name);
        }
    }
}
