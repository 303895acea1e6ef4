//! Turns a type as written, with its keywords and dimensions, into a type.

use super::names::{Builtin, Meaning};
use super::scopes::{Declared, Entity, Wanted};
use super::tree::ExprKind;
use super::{Checked, Checker, known};
use crate::base::{Code, Diagnostic, Span, Warning, limits};
use crate::syntax::ast::{self, Modifiers, TypeKind};
use crate::target::Majorness;
use crate::types::{LayoutRule, MajornessSource, Norm, Resource, Ty, TyKind};

/// A type with the keywords that a typedef or a template argument carries along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Qualified {
    pub ty: Ty,
    pub majorness: Option<(Majorness, MajornessSource)>,
    pub norm: Option<Norm>,
    pub is_const: bool,
    /// `globallycoherent`.
    pub is_coherent: bool,
}

impl From<Ty> for Qualified {
    fn from(ty: Ty) -> Qualified {
        Qualified {
            ty,
            majorness: None,
            norm: None,
            is_const: false,
            is_coherent: false,
        }
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn majorness(&self, qualified: Qualified) -> (Majorness, MajornessSource) {
        let is_matrix = self.program.types.innermost(qualified.ty).is_matrix();
        let by_flag = if is_matrix {
            self.options.majorness
        } else {
            Majorness::default()
        };
        qualified
            .majorness
            .unwrap_or((by_flag, MajornessSource::Flag))
    }

    /// The type of a value, so an instance of a struct template gets its members.
    pub(super) fn resolve_type(&mut self, written: &ast::Type<'a>) -> Checked<Qualified> {
        let qualified = self.resolve_type_lazily(written)?;
        self.instantiate(qualified.ty, written.span)?;
        Ok(qualified)
    }

    /// The type in an alias or in a template's argument, which is only named.
    pub(super) fn resolve_type_lazily(&mut self, written: &ast::Type<'a>) -> Checked<Qualified> {
        let bare = match written.kind {
            TypeKind::Named(ref path) => self.type_named(path)?,
            TypeKind::Elaborated(ref path) => self.elaborated_type(path)?,
            TypeKind::Array(element, dimensions) => {
                let element = self.resolve_type_lazily(element)?;
                self.with_dimensions(element, dimensions)?
            }
            TypeKind::Struct(record) => self.struct_type(record, written.span)?.into(),
            TypeKind::Enum(enumeration) => self.enum_type(enumeration, written.span)?.into(),
        };
        if written.modifiers.is_empty() && written.pack_matrix.is_none() {
            Ok(bare)
        } else {
            self.qualify(bare, written)
        }
    }

    pub(super) fn type_named(&mut self, path: &ast::Path<'a>) -> Checked<Qualified> {
        let meaning = self.path(path, Wanted::TypeOrNamespace)?;
        self.meaning_as_type(meaning, path.last())
    }

    /// `struct S` in a parameter or a cast. As in C++, it declares `S` in the namespace round it if nothing has.
    fn elaborated_type(&mut self, path: &ast::Path<'a>) -> Checked<Qualified> {
        if let Some(name) = path.as_plain()
            && self.try_name(name.name, Wanted::TypeOrNamespace).is_none()
        {
            let (_, ty) = self
                .program
                .types
                .declare_struct(self.symbols[name.name].into(), name.span);
            let declared = Declared {
                entity: Entity::Type(ty.into()),
                span: name.span,
            };
            self.scopes
                .declare_in(self.scopes.namespace(), name.name, declared);
            return Ok(ty.into());
        }
        self.type_named(path)
    }

    /// `__decltype(operand)`. The name of a variable gives its declared type, `const` included.
    fn type_of(&mut self, operand: &ast::Expr<'a>) -> Checked<Qualified> {
        let value = self.unevaluated(|this| this.expression(operand))?;
        let is_const = match value.kind {
            _ if !matches!(
                operand.kind,
                ast::ExprKind::Name(_) | ast::ExprKind::Path(_)
            ) =>
            {
                false
            }
            ExprKind::Local(id) => self.program.locals[id].is_const,
            ExprKind::Global(id) => self.program.globals[id].is_const,
            ExprKind::Constant(_) => self.program.types.as_enum(value.ty).is_none(),
            _ => false,
        };
        Ok(Qualified {
            is_const,
            ..value.ty.concrete().into()
        })
    }

    pub(super) fn meaning_as_type(
        &mut self,
        meaning: Meaning<'a>,
        segment: ast::Segment<'a>,
    ) -> Checked<Qualified> {
        let (name, span) = (segment.ident.name, segment.ident.span);
        match (meaning, segment.args) {
            (Meaning::Builtin(Builtin::Type(ty)), None) => Ok(ty.into()),
            (Meaning::Builtin(Builtin::Struct(row)), None) => Ok(self.builtin_struct(row).into()),
            (Meaning::Declared(Entity::Type(qualified)), None) => {
                known(qualified.ty).map(|_| qualified)
            }
            (Meaning::Builtin(Builtin::Decltype), Some(&[ast::TemplateArg::Expr(operand)])) => {
                self.type_of(operand)
            }
            (
                Meaning::Builtin(Builtin::Generic(generic))
                | Meaning::Declared(Entity::BuiltinTemplate(generic)),
                args,
            ) => self.generic_type(generic, args.unwrap_or(&[]), span),
            (Meaning::Declared(Entity::Template(template)), Some(args)) => {
                self.type_instance(template, args, span)
            }
            (Meaning::Declared(Entity::Template(_)), None) => self.error(
                Code::TemplateArguments,
                span,
                format!("the template `{}` needs arguments", &self.symbols[name]),
            ),
            (Meaning::Builtin(Builtin::Type(_)), Some(_)) => self.error(
                Code::TemplateArguments,
                span,
                format!("`{}` is not a template", &self.symbols[name]),
            ),
            _ => self.error(
                Code::NotAType,
                span,
                format!("`{}` is not a type", &self.symbols[name]),
            ),
        }
    }

    pub(super) fn qualify(
        &mut self,
        mut qualified: Qualified,
        written: &ast::Type,
    ) -> Checked<Qualified> {
        let (modifiers, span) = (written.modifiers, written.span);
        for pair in [
            Modifiers::ROW_MAJOR | Modifiers::COLUMN_MAJOR,
            Modifiers::SNORM | Modifiers::UNORM,
        ] {
            if modifiers.contains(pair) {
                return self.error(
                    Code::InvalidModifier,
                    span,
                    format!("{} contradict each other", spell(pair, " and ")),
                );
            }
        }
        if modifiers.contains(Modifiers::UNSIGNED) {
            qualified.ty = match qualified.ty.as_numeric() {
                Some((scalar, _)) if scalar.is_integer() => {
                    qualified.ty.with_element(scalar.integer(false))
                }
                _ => {
                    return self.error(
                        Code::InvalidModifier,
                        span,
                        format!("`{}` cannot be `unsigned`", self.type_name(qualified.ty)),
                    );
                }
            };
        }
        let keyword = [
            (Modifiers::ROW_MAJOR, Majorness::Row),
            (Modifiers::COLUMN_MAJOR, Majorness::Column),
        ]
        .into_iter()
        .find(|&(keyword, _)| modifiers.contains(keyword));
        if self.program.types.innermost(qualified.ty).is_matrix() {
            let by_pragma = written
                .pack_matrix
                .map(|majorness| (majorness, MajornessSource::Pragma));
            let by_keyword = keyword.map(|(_, majorness)| (majorness, MajornessSource::Keyword));
            qualified.majorness = by_keyword.or(qualified.majorness).or(by_pragma);
        } else if let Some((keyword, _)) = keyword {
            let message = format!(
                "{} has no effect on `{}`, which is not a matrix",
                spell(keyword, ""),
                self.type_name(qualified.ty)
            );
            self.report(Diagnostic::warning(
                Warning::IgnoredMajorness,
                span,
                message,
            ));
        }
        if let (Some(pragma), TypeKind::Named(path)) = (written.pack_matrix, &written.kind)
            && path.args().is_some()
        {
            qualified.ty = self.with_packed_elements(qualified.ty, pragma);
        }
        if modifiers.intersects(Modifiers::SNORM | Modifiers::UNORM) {
            if self
                .program
                .types
                .innermost(qualified.ty)
                .as_numeric()
                .is_some_and(|(scalar, _)| !scalar.is_float())
            {
                return self.error(
                    Code::InvalidModifier,
                    span,
                    "only floats can be `snorm` or `unorm`",
                );
            }
            qualified.norm = Some(if modifiers.contains(Modifiers::SNORM) {
                Norm::Signed
            } else {
                Norm::Unsigned
            });
        }
        if modifiers.contains(Modifiers::REORDERCOHERENT) {
            return self.fail(Diagnostic::unsupported(
                span,
                "shader model 6.9's `reordercoherent`",
            ));
        }
        if modifiers.contains(Modifiers::GLOBALLYCOHERENT) {
            let types = &self.program.types;
            if !types
                .as_resource(types.innermost(qualified.ty))
                .is_some_and(Resource::is_writable)
            {
                let message = format!(
                    "`{}` cannot be `globallycoherent`",
                    self.type_name(qualified.ty)
                );
                return self.fail(
                    Diagnostic::error(Code::InvalidModifier, span, message)
                        .note("only a writable resource can"),
                );
            }
            qualified.is_coherent = true;
        }
        qualified.is_const |= modifiers.contains(Modifiers::CONST);
        Ok(qualified)
    }

    /// Only the outermost dimension may lack a length.
    pub(super) fn with_dimensions(
        &mut self,
        element: Qualified,
        dimensions: &[ast::Dimension<'a>],
    ) -> Checked<Qualified> {
        let mut ty = element.ty;
        for dimension in dimensions.iter().rev() {
            self.require_complete(ty, dimension.span)?;
            let length = dimension
                .length
                .map(|length| self.array_length(length))
                .transpose()?;
            ty = self.program.types.array(ty, length);
            self.require_bounded_size(ty, dimension.span)?;
        }
        Ok(Qualified { ty, ..element })
    }

    fn array_length(&mut self, length: &ast::Expr<'a>) -> Checked<u32> {
        match self.constant_integer(length, "an array's length")? {
            count @ ..=0 => self.error(
                Code::InvalidArray,
                length.span,
                format!("an array's length must be positive, and this is {count}"),
            ),
            count => {
                u32::try_from(count).or_else(|_| self.fail(limits::TYPE_SIZE.exceeded(length.span)))
            }
        }
    }

    pub(super) fn require_bounded_size(&mut self, ty: Ty, span: Span) -> Checked<()> {
        let contents = self.program.types.contents(ty);
        // Only an explicit offset can make a type far larger than its scalars. No rule is looser than std140.
        let bytes = match contents.has_vulkan_offsets {
            true => {
                self.program
                    .types
                    .layout(ty, Majorness::default(), LayoutRule::Std140)
                    .size
            }
            false => 0,
        };
        let measures = [
            (limits::TYPE_SIZE, contents.leaves),
            (limits::TYPE_DEPTH, contents.depth.into()),
            (limits::TYPE_BYTES, bytes.into()),
        ];
        match measures
            .into_iter()
            .find(|&(limit, count)| !limit.allows(count))
        {
            Some((limit, _)) => self.fail(limit.exceeded(span)),
            None => Ok(()),
        }
    }

    /// Refuses a type of which there can be no value.
    pub(super) fn require_complete(&mut self, ty: Ty, span: Span) -> Checked<()> {
        self.instantiate(known(ty)?, span)?;
        match self.program.types.kind(ty) {
            TyKind::Void => self.error(
                Code::IncompleteType,
                span,
                "there are no values of type `void`",
            ),
            TyKind::String => self.error(
                Code::IncompleteType,
                span,
                "only a global can be a `string`",
            ),
            TyKind::Array(_, None) => {
                self.error(Code::InvalidArray, span, "this array needs a length")
            }
            TyKind::Struct(id) if !self.records[id].is_complete => {
                let record = &self.program.types[id];
                let message = format!(
                    "`{}` is used before its definition is complete",
                    record.name
                );
                self.fail(
                    Diagnostic::error(Code::IncompleteType, span, message)
                        .related(record.span, "declared here"),
                )
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn spell(modifiers: Modifiers, separator: &str) -> String {
    let words: Vec<String> = modifiers
        .iter_names()
        .map(|(name, _)| format!("`{}`", name.to_lowercase()))
        .collect();
    words.join(separator)
}
