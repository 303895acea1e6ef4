//! Structs: their bases, fields, bit-fields and methods.

use super::rules::Declaration;
use super::scopes::{Declared, Entity, Member, ScopeId, Wanted};
use super::templates::{Argument, TemplateId};
use super::tree::{Attributes, Expr, ExprKind, Specifiers};
use super::type_syntax::Qualified;
use super::variables::Variable;
use super::{Checked, Checker, Reported};
use crate::base::{Code, Diagnostic, Span};
use crate::builtins::attributes::{Attribute, Sites};
use crate::syntax::ast::{self, DeclKind, Ident, Modifiers};
use crate::types::{BitField, Field, StructId, Ty};

/// What the checker knows of a struct besides its storage.
#[derive(Clone, Copy, Default)]
pub struct Record<'a> {
    pub scope: Option<ScopeId>,
    pub base: Option<Ty>,
    pub is_complete: bool,
    pub is_anonymous: bool,
    is_interface: bool,
    /// A member's declaration had an error, so a name that is missing says nothing new.
    has_invalid_members: bool,
    pub instance_of: Option<(TemplateId, &'a [Argument])>,
}

/// The fields of the struct being defined.
struct Storage<'a> {
    owner: Ty,
    fields: Vec<Field>,
    specifiers: Vec<Specifiers<'a>>,
}

impl<'a> Checker<'a, '_> {
    pub(super) fn record_scope(&mut self, ty: Ty, span: Span) -> Checked<ScopeId> {
        self.instantiate(ty, span)?;
        match self
            .program
            .types
            .as_struct(ty)
            .and_then(|id| self.records[id].scope)
        {
            Some(scope) => Ok(scope),
            None => self.require_complete(ty, span).and(Err(Reported)),
        }
    }

    pub(super) fn has_invalid_members(&self, ty: Ty) -> bool {
        self.program
            .types
            .as_struct(ty)
            .is_some_and(|id| self.records[id].has_invalid_members)
    }

    pub(super) fn base_of(&self, ty: Ty) -> Option<Ty> {
        self.records[self.program.types.as_struct(ty)?].base
    }

    /// How many steps of inheritance lead from `derived` to `base`.
    pub(super) fn base_distance(&self, derived: Ty, base: Ty) -> Option<u32> {
        std::iter::successors(self.base_of(derived), |&ty| self.base_of(ty))
            .position(|ty| ty == base)
            .map(|steps| steps as u32 + 1)
    }

    pub(super) fn is_or_derives_from(&self, ty: Ty, base: Ty) -> bool {
        ty == base || self.base_distance(ty, base).is_some()
    }

    /// The part of an object that is `base`, which it is or derives from.
    pub(super) fn as_base(&self, mut object: &'a Expr<'a>, base: Ty) -> &'a Expr<'a> {
        while let Some(next) = self.base_of(object.ty).filter(|_| object.ty != base) {
            object = self.place(
                ExprKind::Field(object, 0),
                next,
                object.span,
                object.assignable,
            );
        }
        object
    }

    /// `typedef struct { … } Name;`
    pub(super) fn name_anonymous(&mut self, ty: Ty, name: Ident) {
        if let Some(id) = self
            .program
            .types
            .as_struct(ty)
            .filter(|&id| self.records[id].is_anonymous)
        {
            self.records[id].is_anonymous = false;
            self.program
                .types
                .rename_struct(id, self.symbols[name.name].into());
        }
    }

    /// `struct S`, with or without members.
    pub(super) fn struct_type(&mut self, written: &'a ast::Struct<'a>, span: Span) -> Checked<Ty> {
        let Some(path) = &written.name else {
            let ((id, ty), parent) = (
                self.program
                    .types
                    .declare_struct("(unnamed struct)".into(), span),
                self.scopes.enclosing(),
            );
            self.records[id].is_anonymous = true;
            return self.define_struct(id, ty, written, parent).map(|()| ty);
        };
        let (name, is_plain) = (
            path.ident,
            path.qualifiers().is_empty() && path.args().is_none(),
        );
        let earlier = match written.members {
            _ if !is_plain => Some(Declared {
                entity: Entity::Type(self.type_named(path)?),
                span,
            }),
            Some(_) => self.scopes.here(name.name, Wanted::TypeOrNamespace),
            None => self.scopes.lookup(name.name, Wanted::TypeOrNamespace),
        };
        let (id, ty) = match earlier.filter(|earlier| !matches!(earlier.entity, Entity::Invalid)) {
            Some(Declared {
                entity: Entity::Type(Qualified { ty, .. }),
                ..
            }) if let Some(id) = self.program.types.as_struct(ty)
                && (written.members.is_none() || self.records[id].scope.is_none()) =>
            {
                (id, ty)
            }
            Some(earlier) => return Err(self.redefinition(name, earlier)),
            None => {
                let (id, ty) = self
                    .program
                    .types
                    .declare_struct(self.symbols[name.name].into(), name.span);
                self.scopes.declare(
                    name.name,
                    Declared {
                        entity: Entity::Type(ty.into()),
                        span: name.span,
                    },
                );
                self.scopes.forget_invalid(name.name);
                (id, ty)
            }
        };
        if written.members.is_some() {
            let parent = self
                .qualifier(path)?
                .unwrap_or_else(|| self.scopes.enclosing());
            self.define_struct(id, ty, written, parent)?;
        }
        Ok(ty)
    }

    /// Notes the namespaces and structs round a declaration in `scope`, which Direct3D's reflection has in its name.
    pub(super) fn note_qualifier(&mut self, scope: ScopeId, declaration: Span) {
        self.program.types.qualifiers.remove(&declaration);
        for scope in std::iter::successors(Some(&self.scopes[scope]), |scope| {
            Some(&self.scopes[scope.parent?])
        }) {
            let types = &mut self.program.types;
            if let Some(name) = scope
                .name
                .map(|name| self.symbols[name].into())
                .or(scope.record.map(|it| types.name(it)))
            {
                types
                    .qualifiers
                    .entry(declaration)
                    .or_default()
                    .insert_str(0, &(name + "::"));
            }
        }
    }

    pub(super) fn define_struct(
        &mut self,
        id: StructId,
        ty: Ty,
        written: &'a ast::Struct<'a>,
        parent: ScopeId,
    ) -> Checked<()> {
        self.type_attributes(ty, written.attributes, Sites::STRUCT);
        self.note_qualifier(parent, self.program.types[id].span);
        if let Some(path) = written.name.filter(|_| self.needs_link_names()) {
            self.note_link_name(
                ty,
                self.symbols[path.ident.name].into(),
                None,
                parent,
                written.is_class,
            );
        }
        let scope = self.scopes.create(parent);
        self.scopes[scope].record = Some(ty);
        (self.records[id].scope, self.records[id].is_interface) =
            (Some(scope), written.is_interface);
        let (outer, outer_body) = (self.scopes.enter(scope), std::mem::take(&mut self.body));
        if let Some(name) = written.name.map(|path| path.ident) {
            self.declare(name, Entity::Type(ty.into()));
        }
        let (mut storage, mut methods) = (
            Storage {
                owner: ty,
                fields: Vec::new(),
                specifiers: Vec::new(),
            },
            Vec::new(),
        );
        let mut outcome = written
            .bases
            .iter()
            .try_for_each(|base| self.inherit(id, base, &mut storage));
        for member in written.members.unwrap_or(&[]) {
            let checked = match member.kind {
                DeclKind::Variables(field_type, declarators) => {
                    self.data_members(field_type, declarators, member.attributes, &mut storage)
                }
                DeclKind::Function(function) => self
                    .declare_function(function, member.attributes)
                    .map(|method| methods.push(method)),
                _ => self.declaration(member),
            };
            outcome = outcome.and(checked);
        }
        self.program.types.define_struct(id, storage.fields);
        self.program.field_specifiers[id] = self.bump.alloc_slice_copy(&storage.specifiers);
        (
            self.records[id].is_complete,
            self.records[id].has_invalid_members,
        ) = (true, outcome.is_err());
        let size = self.require_bounded_size(ty, self.program.types[id].span);
        if size.is_err() {
            self.program.types.define_struct(id, Vec::new());
            self.records[id] = Record {
                scope: Some(self.scopes.create(parent)),
                is_complete: true,
                has_invalid_members: true,
                ..Record::default()
            };
        }
        // A method sees every member, so the bodies come last.
        methods
            .into_iter()
            .filter(|_| size.is_ok())
            .for_each(|method| self.define_function(method));
        self.scopes.restore(outer);
        self.body = outer_body;
        size
    }

    fn inherit(
        &mut self,
        id: StructId,
        path: &ast::Path<'a>,
        storage: &mut Storage<'a>,
    ) -> Checked<()> {
        let (base, is_dependent) = self.noting_dependence(|this| this.type_named(path));
        let base = base?.ty;
        let Some(base_id) = self.program.types.as_struct(base) else {
            return self.error(
                Code::InvalidBase,
                path.span(),
                format!(
                    "a base must be a struct, and `{}` is not",
                    self.type_name(base)
                ),
            );
        };
        self.require_complete(base, path.span())?;
        // An interface has no data, and the struct defines each of its methods again.
        if self.records[base_id].is_interface {
            return Ok(());
        }
        if self.records[id].base.replace(base).is_some() {
            self.records[id].base = Some(storage.fields[0].ty);
            return self.error(
                Code::InvalidBase,
                path.span(),
                "a struct can have only one base",
            );
        }
        let (scope, base_scope) = (
            self.scopes.position.scope,
            self.record_scope(base, path.span())?,
        );
        self.scopes.import(scope, base_scope);
        self.scopes[scope].has_dependent_base = is_dependent && self.scopes[scope].is_instance;
        storage.fields.push(Field {
            is_base: true,
            ..Field::new(self.type_name(base), base, path.span())
        });
        storage.specifiers.push(Specifiers::default());
        Ok(())
    }

    pub(super) fn field_for(
        &mut self,
        name: Ident,
        qualified: Qualified,
        attributes: Attributes,
    ) -> Field {
        let ((majorness, majorness_source), stored) = (
            self.majorness(qualified),
            self.program.types.stored(qualified.ty),
        );
        let vulkan_offset = attributes.integer(Attribute::Offset);
        Field {
            declared: qualified.ty,
            majorness,
            majorness_source,
            vulkan_offset,
            ..Field::new(&self.symbols[name.name], stored, name.span)
        }
    }

    fn data_members(
        &mut self,
        written: &ast::Type<'a>,
        declarators: &'a [ast::Declarator<'a>],
        attributes: &[ast::Attribute<'a>],
        storage: &mut Storage<'a>,
    ) -> Checked<()> {
        if written.modifiers.contains(Modifiers::STATIC) {
            return self.each_variable(written, declarators, |this, variable| {
                this.static_variable(variable, None)
            });
        }
        self.check_specifiers(written, Declaration::Field);
        let attributes = self.attributes(attributes, Sites::FIELD);
        if declarators.is_empty()
            && matches!(
                written.kind,
                ast::TypeKind::Struct(ast::Struct { name: None, .. })
            )
        {
            return self.anonymous_member(written, attributes, storage);
        }
        self.each_variable(written, declarators, |this, variable| {
            this.data_member(variable, attributes, storage)
        })
    }

    /// `struct { int x, y; };` is a field without a name, whose own fields are found as if they were its owner's.
    fn anonymous_member(
        &mut self,
        written: &ast::Type<'a>,
        attributes: Attributes<'a>,
        storage: &mut Storage<'a>,
    ) -> Checked<()> {
        let qualified = self.resolve_type(written)?;
        let field = storage.fields.len() as u32;
        let name = Ident {
            name: self.symbols.intern(&format!("anonymous{field}")),
            span: written.span,
        };
        storage
            .fields
            .push(self.field_for(name, qualified, attributes));
        storage
            .specifiers
            .push(self.specifiers(None, written.modifiers, qualified, attributes));

        let (owner, ty, is_const) = (storage.owner, qualified.ty, qualified.is_const);
        let scope = self.record_scope(ty, written.span)?;
        for name in self.scopes.member_names(scope) {
            if let Some(Declared {
                entity: Entity::Member(inner),
                ..
            }) = self.scopes.own(scope, name.name, Wanted::Anything)
            {
                let member = Member {
                    owner,
                    field,
                    ty,
                    bits: None,
                    is_const,
                    inner: Some(inner),
                };
                self.declare(name, Entity::Member(self.bump.alloc(member)));
            }
        }
        Ok(())
    }

    fn data_member(
        &mut self,
        variable: Variable<'a>,
        attributes: Attributes<'a>,
        storage: &mut Storage<'a>,
    ) -> Checked<()> {
        let Variable {
            name,
            qualified,
            modifiers,
            declarator,
            ..
        } = variable;
        self.require_complete(qualified.ty, name.span)?;
        if let Some(init) = declarator.init {
            return self.error(
                Code::InvalidDeclaration,
                init.span,
                "a field cannot have an initializer",
            );
        }
        let annotations = self.annotations(declarator.annotations);
        self.check_field_annotations(&variable, &annotations);
        // `uint a : N` is a bit-field if `N` is a constant, and a semantic otherwise.
        let named_width = declarator.annotations.first().filter(|_| {
            let found = annotations
                .semantic
                .and_then(|semantic| self.scopes.lookup(semantic.name, Wanted::Anything));
            let is_constant = matches!(
                found.map(|found| found.entity),
                Some(Entity::Alias(Expr {
                    kind: ExprKind::Constant(_),
                    ..
                }))
            );
            is_constant && self.scopes[self.scopes.position.scope].is_instance
        });
        let field = self.field_for(name, qualified, attributes);
        if variable.is_dependent
            && self.program.types.innermost(field.ty).is_matrix()
            && field.majorness != self.options.majorness
            && !modifiers.intersects(Modifiers::ROW_MAJOR | Modifiers::COLUMN_MAJOR)
        {
            self.program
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
                ..self.specifiers(annotations.semantic, modifiers, qualified, attributes)
            });
        }
        if declarator.name.is_some() {
            let member = Member {
                owner: storage.owner,
                field: storage.fields.len() as u32 - 1,
                ty: qualified.ty,
                bits,
                is_const: qualified.is_const,
                inner: None,
            };
            self.declare(name, Entity::Member(self.bump.alloc(member)));
        }
        Ok(())
    }

    /// Packs a bit-field into the last unit if that has its size and room for it, and else gives a new unit.
    /// The offset and the width follow.
    fn bit_field(
        &mut self,
        field: Field,
        width: &ast::Expr<'a>,
        fields: &mut [Field],
    ) -> Checked<(Option<Field>, (u8, u8))> {
        self.require_2021("bit-fields", width.span)?;
        let Some(scalar) = self
            .constant_scalar(field.ty)
            .filter(|scalar| !scalar.is_float() && !scalar.is_min_precision())
        else {
            return self.error(
                Code::InvalidBitField,
                field.span,
                format!(
                    "a bit-field is an integer, not `{}`",
                    self.type_name(field.declared)
                ),
            );
        };
        let count = self.constant_integer(width, "a bit-field's width")?;
        if !(i64::from(!field.name.is_empty())..=scalar.bits().into()).contains(&count) {
            let message = format!(
                "the width of this bit-field must be from 1 to {}, not {count}",
                scalar.bits()
            );
            return self.fail(Diagnostic::error(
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
