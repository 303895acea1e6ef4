//! Declares the data members of a struct: fields, bit-fields and anonymous structs.

use super::DeclChecker;
use super::rules::DeclarationKind;
use super::variables::VariableDecl;
use crate::base::{Code, Diagnostic};
use crate::builtins::attributes::{Attribute, Sites};
use crate::sema::context::CheckResult;
use crate::sema::model::{DeclaredName, Entity, LookupFilter, QualifiedType, StructMember};
use crate::sema::tree::{Attributes, Expr, ExprKind, Specifiers};
use crate::syntax::ast::{self, Ident, Modifiers};
use crate::types::{BitField, Field, Ty};

/// The fields of the struct being defined.
pub struct StructFields<'a> {
    pub owner: Ty,
    pub fields: Vec<Field>,
    pub specifiers: Vec<Specifiers<'a>>,
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns the stored form of a member of a struct or a constant buffer.
    pub(super) fn make_field(
        &mut self,
        name: Ident,
        qualified: QualifiedType,
        attributes: Attributes,
    ) -> Field {
        let ((majorness, majorness_source), stored) = (
            self.cx.majorness_of(qualified),
            self.cx.model.program.types.stored(qualified.ty),
        );
        let vulkan_offset = attributes.integer(Attribute::Offset);
        Field {
            declared: qualified.ty,
            majorness,
            majorness_source,
            vulkan_offset,
            ..Field::new(&self.cx.symbols[name.name], stored, name.span)
        }
    }

    /// Declares the fields, or the static members, of one declaration in a struct.
    pub(super) fn declare_data_members(
        &mut self,
        written: &ast::Type<'a>,
        declarators: &'a [ast::Declarator<'a>],
        attributes: &[ast::Attribute<'a>],
        storage: &mut StructFields<'a>,
    ) -> CheckResult<()> {
        if written.modifiers.contains(Modifiers::STATIC) {
            return self.for_each_variable(written, declarators, |this, variable| {
                this.declare_static_variable(variable, None)
            });
        }
        self.validate_specifiers(written, DeclarationKind::Field);
        let attributes = self.check_attributes(attributes, Sites::FIELD);
        if declarators.is_empty()
            && matches!(
                written.kind,
                ast::TypeKind::Struct(ast::Struct { name: None, .. })
            )
        {
            return self.anonymous_member(written, attributes, storage);
        }
        self.for_each_variable(written, declarators, |this, variable| {
            this.data_member(variable, attributes, storage)
        })
    }

    /// `struct { int x, y; };` is a field without a name, whose own fields are found as if they
    /// were its owner's.
    fn anonymous_member(
        &mut self,
        written: &ast::Type<'a>,
        attributes: Attributes<'a>,
        storage: &mut StructFields<'a>,
    ) -> CheckResult<()> {
        let qualified = self.resolve_type(written)?;
        let field = storage.fields.len() as u32;
        let name = Ident {
            name: self.cx.symbols.intern(&format!("anonymous{field}")),
            span: written.span,
        };
        storage
            .fields
            .push(self.make_field(name, qualified, attributes));
        storage.specifiers.push(self.make_specifiers(
            None,
            written.modifiers,
            qualified,
            attributes,
        ));

        let (owner, ty, is_const) = (storage.owner, qualified.ty, qualified.is_const);
        let scope = self.struct_scope(ty, written.span)?;
        for name in self.cx.model.scopes.member_names(scope) {
            if let Some(DeclaredName {
                entity: Entity::Member(inner),
                ..
            }) = self
                .cx
                .model
                .scopes
                .declared_in(scope, name.name, LookupFilter::Anything)
            {
                let member = StructMember {
                    owner,
                    field,
                    ty,
                    bits: None,
                    is_const,
                    inner: Some(inner),
                };
                self.cx
                    .declare_name(name, Entity::Member(self.cx.bump.alloc(member)));
            }
        }
        Ok(())
    }

    fn data_member(
        &mut self,
        variable: VariableDecl<'a>,
        attributes: Attributes<'a>,
        storage: &mut StructFields<'a>,
    ) -> CheckResult<()> {
        let VariableDecl {
            name,
            qualified,
            modifiers,
            declarator,
            ..
        } = variable;
        self.require_complete(qualified.ty, name.span)?;
        if let Some(init) = declarator.init {
            return self.cx.error(
                Code::InvalidDeclaration,
                init.span,
                "a field cannot have an initializer",
            );
        }
        let annotations = self.check_annotations(declarator.annotations);
        self.validate_field_annotations(&variable, &annotations);
        // `uint a : N` is a bit-field if `N` is a constant, and a semantic otherwise.
        let named_width = declarator.annotations.first().filter(|_| {
            let found = annotations.semantic.and_then(|semantic| {
                self.cx
                    .lookup_unqualified(semantic.name, LookupFilter::Anything)
            });
            let is_constant = matches!(
                found.map(|found| found.entity),
                Some(Entity::Alias(Expr {
                    kind: ExprKind::Constant(_),
                    ..
                }))
            );
            is_constant && self.cx.in_template_instance()
        });
        let field = self.make_field(name, qualified, attributes);
        if variable.is_dependent
            && self.types().innermost(field.ty).is_matrix()
            && field.majorness != self.cx.options.majorness
            && !modifiers.intersects(Modifiers::ROW_MAJOR | Modifiers::COLUMN_MAJOR)
        {
            self.cx
                .model
                .program
                .dependent_matrices
                .push((name.span, field.majorness));
        }
        let (field, bits) = match annotations.bit_width.or(named_width.copied()) {
            Some(width) => self
                .bit_field(field, width, &mut storage.fields)
                .map(|(unit, bits)| (unit, Some(bits)))?,
            None => (Some(field), None),
        };
        if let Some(field) = field {
            storage.fields.push(field);
            storage.specifiers.push(Specifiers {
                access: annotations.access,
                has_access: annotations.reads + annotations.writes > 0,
                ..self.make_specifiers(annotations.semantic, modifiers, qualified, attributes)
            });
        }
        if declarator.name.is_some() {
            let member = StructMember {
                owner: storage.owner,
                field: storage.fields.len() as u32 - 1,
                ty: qualified.ty,
                bits,
                is_const: qualified.is_const,
                inner: None,
            };
            self.cx
                .declare_name(name, Entity::Member(self.cx.bump.alloc(member)));
        }
        Ok(())
    }

    /// Packs a bit-field into the last unit if that has its size and room for it, and else gives a
    /// new unit. The offset and the width follow.
    fn bit_field(
        &mut self,
        field: Field,
        width: &ast::Expr<'a>,
        fields: &mut [Field],
    ) -> CheckResult<(Option<Field>, (u8, u8))> {
        self.cx.require_2021("bit-fields", width.span)?;
        let Some(scalar) = self
            .cx
            .model
            .underlying_scalar(field.ty)
            .filter(|scalar| !scalar.is_float() && !scalar.is_min_precision())
        else {
            return self.cx.error(
                Code::InvalidBitField,
                field.span,
                format!(
                    "a bit-field is an integer, not `{}`",
                    self.cx.model.type_name(field.declared)
                ),
            );
        };
        let count = self
            .expressions()
            .check_constant_integer(width, "a bit-field's width")?;
        if !(i64::from(!field.name.is_empty())..=scalar.bits().into()).contains(&count) {
            let message = format!(
                "the width of this bit-field must be from 1 to {}, not {count}",
                scalar.bits()
            );
            return self.cx.fail(Diagnostic::error(
                Code::InvalidBitField,
                width.span,
                message,
            ));
        }
        let last = fields.last_mut().filter(|unit| {
            !unit.bit_fields.is_empty() && unit.ty.element().bits() == scalar.bits()
        });
        let used = |unit: &Field| {
            unit.bit_fields
                .last()
                .map_or(0, |bits| bits.offset + bits.width)
        };
        let bits = |offset, width| BitField {
            name: field.name.clone(),
            declared: field.declared,
            offset,
            width,
        };
        let (width, room) = (count as u8, scalar.bits() as u8);
        match last {
            // A width of zero closes the unit.
            Some(unit) if width == 0 || used(unit) + width <= room => {
                let offset = used(unit);
                unit.bit_fields
                    .push(bits(offset, if width == 0 { room - offset } else { width }));
                Ok((None, (offset, width)))
            }
            _ if width == 0 => Ok((None, (0, 0))),
            _ => {
                let (ty, bit_fields) = (
                    Ty::scalar(scalar.integer(scalar.is_signed())),
                    vec![bits(0, width)],
                );
                Ok((
                    Some(Field {
                        ty,
                        declared: ty,
                        bit_fields,
                        ..field
                    }),
                    (0, width),
                ))
            }
        }
    }
}
