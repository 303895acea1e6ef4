//! Resolves a type as the source writes it: its name, and the dimensions that make it an array.

use crate::base::{Code, Diagnostic, limits};
use crate::sema::context::{CheckResult, reject_error_type};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{BuiltinEntity, DeclaredName, Entity, LookupFilter, QualifiedType};
use crate::sema::names::Resolution;
use crate::syntax::ast::{self, Ident, TypeKind};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Resolves the type of a value. If it is an instance of a struct template, it gets its
    /// members.
    pub fn resolve_type(&mut self, written: &ast::Type<'a>) -> CheckResult<QualifiedType> {
        let qualified = self.resolve_type_lazily(written)?;
        self.instantiate_struct(qualified.ty, written.span)?;
        Ok(qualified)
    }

    /// Resolves a type that is only named, as in an alias or a template argument. No struct is
    /// instantiated for it.
    pub fn resolve_type_lazily(&mut self, written: &ast::Type<'a>) -> CheckResult<QualifiedType> {
        let span = written.span;
        let base = match &written.kind {
            TypeKind::Named(path) => self.resolve_type_name(path)?,
            TypeKind::Elaborated(path) => self.resolve_elaborated_type(path)?,
            TypeKind::Array(element, dimensions) => {
                let element = self.resolve_type_lazily(element)?;
                self.apply_dimensions(element, dimensions)?
            }
            TypeKind::Struct(record) => self.resolve_struct_specifier(record, span)?.into(),
            TypeKind::Enum(enumeration) => self.resolve_enum_specifier(enumeration, span)?.into(),
        };

        if written.modifiers.is_empty() && written.pack_matrix.is_none() {
            return Ok(base);
        }
        self.apply_qualifiers(base, written)
    }

    /// Resolves a path that must name a type.
    pub fn resolve_type_name(&mut self, path: &ast::Path<'a>) -> CheckResult<QualifiedType> {
        let resolution = self.resolve_path(path, LookupFilter::TypeOrNamespace)?;
        self.resolution_as_type(resolution, path.last())
    }

    /// Whether `name` has a meaning where a type or a namespace is expected. Nothing is reported.
    pub fn is_known_type_name(&mut self, name: Ident) -> bool {
        self.cx
            .try_resolve_name(name.name, LookupFilter::TypeOrNamespace)
            .is_some()
    }

    /// Resolves `struct S` in a parameter or a cast. As in C++, an unknown `S` is thereby declared
    /// in the enclosing namespace.
    fn resolve_elaborated_type(&mut self, path: &ast::Path<'a>) -> CheckResult<QualifiedType> {
        let name = match path.as_plain() {
            Some(name) if !self.is_known_type_name(name) => name,
            _ => return self.resolve_type_name(path),
        };

        let types = &mut self.cx.model.program.types;
        let (_, ty) = types.declare_struct(self.cx.symbols[name.name].into(), name.span);
        let declared = DeclaredName {
            entity: Entity::Type(ty.into()),
            span: name.span,
        };
        let namespace = self.cx.current_namespace();
        self.cx
            .model
            .scopes
            .declare_in(namespace, name.name, declared);
        Ok(ty.into())
    }

    /// Returns the type that a resolved name gives with the template arguments of its `segment`. It
    /// fails if the name is not a type.
    pub fn resolution_as_type(
        &mut self,
        resolution: Resolution<'a>,
        segment: ast::Segment<'a>,
    ) -> CheckResult<QualifiedType> {
        use Resolution::{Builtin, Declared};

        let Ident { name, span } = segment.ident;
        match (resolution, segment.args) {
            // A type, without arguments.
            (Builtin(BuiltinEntity::Type(ty)), None) => Ok(ty.into()),
            (Builtin(BuiltinEntity::Struct(row)), None) => Ok(self.cx.builtin_struct(row).into()),
            (Declared(Entity::Type(qualified)), None) => {
                reject_error_type(qualified.ty)?;
                Ok(qualified)
            }

            // Something that makes a type from its arguments.
            (Builtin(BuiltinEntity::Decltype), Some(&[ast::TemplateArg::Expr(operand)])) => {
                self.expressions().check_decltype(operand)
            }
            (Builtin(BuiltinEntity::Template(template)), args)
            | (Declared(Entity::BuiltinTemplate(template)), args) => {
                self.resolve_builtin_template(template, args.unwrap_or(&[]), span)
            }
            (Declared(Entity::Template(template)), Some(args)) => {
                self.resolve_type_instance(template, args, span)
            }

            // The rest are errors.
            (Declared(Entity::Template(_)), None) => {
                let message = format!("the template `{}` needs arguments", &self.cx.symbols[name]);
                self.cx.error(Code::TemplateArguments, span, message)
            }
            (Builtin(BuiltinEntity::Type(_)), Some(_)) => {
                let message = format!("`{}` is not a template", &self.cx.symbols[name]);
                self.cx.error(Code::TemplateArguments, span, message)
            }
            _ => {
                let message = format!("`{}` is not a type", &self.cx.symbols[name]);
                self.cx.error(Code::NotAType, span, message)
            }
        }
    }

    /// Returns the array of `element` with these dimensions, or `element` itself if there are none.
    /// Only the outermost dimension may lack a length.
    pub fn apply_dimensions(
        &mut self,
        mut element: QualifiedType,
        dimensions: &[ast::Dimension<'a>],
    ) -> CheckResult<QualifiedType> {
        if element.is_reference
            && let Some(dimension) = dimensions.first()
        {
            self.cx
                .refuse_in_substitution(dimension.span, "an array of references")?;
            element.is_reference = false;
        }

        // `T a[2][3]` is two arrays of three, so the last dimension is applied first.
        let mut ty = element.ty;
        for dimension in dimensions.iter().rev() {
            self.require_complete(ty, dimension.span)?;
            let length = match dimension.length {
                Some(written) => Some(self.check_array_length(written)?),
                None => None,
            };
            ty = self.cx.model.program.types.array(ty, length);
            self.require_bounded_size(ty, dimension.span)?;
        }
        Ok(QualifiedType { ty, ..element })
    }

    /// Evaluates the length of an array, which must be a positive constant.
    fn check_array_length(&mut self, written: &ast::Expr<'a>) -> CheckResult<u32> {
        let length = self
            .expressions()
            .check_constant_integer(written, "an array's length")?;
        if length == 0 {
            let message = "hlslc does not support an array of length 0";
            let error = Diagnostic::error(Code::InvalidArray, written.span, message);
            return self
                .cx
                .fail(error.help("leave it out with `#if`, or give it one element"));
        }
        if length < 0 {
            let message = format!("an array's length must be positive, and this is {length}");
            return self.cx.error(Code::InvalidArray, written.span, message);
        }
        match u32::try_from(length) {
            Ok(length) => Ok(length),
            Err(_) => self.cx.fail(limits::TYPE_SIZE.exceeded(written.span)),
        }
    }
}
