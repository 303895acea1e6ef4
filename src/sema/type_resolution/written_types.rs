//! Turns a type as written, with its keywords and dimensions, into a type.

use crate::base::{Code, limits};
use crate::sema::context::{CheckResult, reject_error_type};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{BuiltinEntity, DeclaredName, Entity, LookupFilter, QualifiedType};
use crate::sema::names::Resolution;
use crate::syntax::ast::{self, TypeKind};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Resolves the type of a value, so an instance of a struct template gets its members.
    pub fn resolve_type(&mut self, written: &ast::Type<'a>) -> CheckResult<QualifiedType> {
        let qualified = self.resolve_type_lazily(written)?;
        self.instantiate_struct(qualified.ty, written.span)?;
        Ok(qualified)
    }

    /// Resolves a type that is only named, as in an alias or a template argument. No struct is
    /// instantiated for it.
    pub fn resolve_type_lazily(&mut self, written: &ast::Type<'a>) -> CheckResult<QualifiedType> {
        let bare = match written.kind {
            TypeKind::Named(ref path) => self.resolve_type_name(path)?,
            TypeKind::Elaborated(ref path) => self.elaborated_type(path)?,
            TypeKind::Array(element, dimensions) => {
                let element = self.resolve_type_lazily(element)?;
                self.apply_dimensions(element, dimensions)?
            }
            TypeKind::Struct(record) => self.resolve_struct_specifier(record, written.span)?.into(),
            TypeKind::Enum(enumeration) => self
                .resolve_enum_specifier(enumeration, written.span)?
                .into(),
        };
        if written.modifiers.is_empty() && written.pack_matrix.is_none() {
            Ok(bare)
        } else {
            self.apply_qualifiers(bare, written)
        }
    }

    /// Resolves a path that must name a type.
    pub fn resolve_type_name(&mut self, path: &ast::Path<'a>) -> CheckResult<QualifiedType> {
        let resolution = self.resolve_path(path, LookupFilter::TypeOrNamespace)?;
        self.resolution_as_type(resolution, path.last())
    }

    /// `struct S` in a parameter or a cast. As in C++, it declares `S` in the namespace round it if
    /// nothing has.
    fn elaborated_type(&mut self, path: &ast::Path<'a>) -> CheckResult<QualifiedType> {
        if let Some(name) = path.as_plain()
            && self
                .cx
                .try_resolve_name(name.name, LookupFilter::TypeOrNamespace)
                .is_none()
        {
            let (_, ty) = self
                .cx
                .model
                .program
                .types
                .declare_struct(self.cx.symbols[name.name].into(), name.span);
            let declared = DeclaredName {
                entity: Entity::Type(ty.into()),
                span: name.span,
            };
            self.cx
                .model
                .scopes
                .declare_in(self.cx.current_namespace(), name.name, declared);
            return Ok(ty.into());
        }
        self.resolve_type_name(path)
    }

    /// Returns the type that a resolved name gives with the template arguments of its `segment`. It
    /// fails if the name is not a type.
    pub fn resolution_as_type(
        &mut self,
        resolution: Resolution<'a>,
        segment: ast::Segment<'a>,
    ) -> CheckResult<QualifiedType> {
        let (name, span) = (segment.ident.name, segment.ident.span);
        match (resolution, segment.args) {
            (Resolution::Builtin(BuiltinEntity::Type(ty)), None) => Ok(ty.into()),
            (Resolution::Builtin(BuiltinEntity::Struct(row)), None) => {
                Ok(self.cx.builtin_struct(row).into())
            }
            (Resolution::Declared(Entity::Type(qualified)), None) => {
                reject_error_type(qualified.ty).map(|_| qualified)
            }
            (
                Resolution::Builtin(BuiltinEntity::Decltype),
                Some(&[ast::TemplateArg::Expr(operand)]),
            ) => self.expressions().check_decltype(operand),
            (
                Resolution::Builtin(BuiltinEntity::Template(generic))
                | Resolution::Declared(Entity::BuiltinTemplate(generic)),
                args,
            ) => self.resolve_builtin_template(generic, args.unwrap_or(&[]), span),
            (Resolution::Declared(Entity::Template(template)), Some(args)) => {
                self.resolve_type_instance(template, args, span)
            }
            (Resolution::Declared(Entity::Template(_)), None) => self.cx.error(
                Code::TemplateArguments,
                span,
                format!("the template `{}` needs arguments", &self.cx.symbols[name]),
            ),
            (Resolution::Builtin(BuiltinEntity::Type(_)), Some(_)) => self.cx.error(
                Code::TemplateArguments,
                span,
                format!("`{}` is not a template", &self.cx.symbols[name]),
            ),
            _ => self.cx.error(
                Code::NotAType,
                span,
                format!("`{}` is not a type", &self.cx.symbols[name]),
            ),
        }
    }

    /// Returns the array of `element` with these dimensions, or `element` itself if there are none.
    /// Only the outermost dimension may lack a length.
    pub fn apply_dimensions(
        &mut self,
        element: QualifiedType,
        dimensions: &[ast::Dimension<'a>],
    ) -> CheckResult<QualifiedType> {
        let mut ty = element.ty;
        for dimension in dimensions.iter().rev() {
            self.require_complete(ty, dimension.span)?;
            let length = dimension
                .length
                .map(|length| self.array_length(length))
                .transpose()?;
            ty = self.cx.model.program.types.array(ty, length);
            self.require_bounded_size(ty, dimension.span)?;
        }
        Ok(QualifiedType { ty, ..element })
    }

    fn array_length(&mut self, length: &ast::Expr<'a>) -> CheckResult<u32> {
        match self
            .expressions()
            .check_constant_integer(length, "an array's length")?
        {
            count @ ..=0 => self.cx.error(
                Code::InvalidArray,
                length.span,
                format!("an array's length must be positive, and this is {count}"),
            ),
            count => u32::try_from(count)
                .or_else(|_| self.cx.fail(limits::TYPE_SIZE.exceeded(length.span))),
        }
    }
}
