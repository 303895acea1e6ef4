//! Declares the data members of a struct.
//!
//! A member gives two things: a [`Field`], which is its storage, and a [`StructMember`], which is
//! what its name refers to. They are not one to one. Several bit-fields share a field, and an
//! anonymous struct is one field that brings several names.

use super::DeclChecker;
use super::annotations::Annotations;
use super::inline_spirv::spirv_storage_class;
use super::rules::DeclarationKind;
use super::variables::VariableDecl;
use crate::base::Code;
use crate::builtins::attributes::{Attribute, Sites};
use crate::sema::context::CheckResult;
use crate::sema::model::{Entity, LookupFilter, QualifiedType, StructMember};
use crate::sema::tree::{Attributes, ExprKind, Specifiers};
use crate::syntax::ast::{self, Ident, Modifiers, TypeKind};
use crate::types::{Field, Ty};

/// The fields so far of a struct that is being defined.
pub struct StructFields<'a> {
    /// The struct that is being defined.
    pub owner: Ty,
    pub fields: Vec<Field>,
    /// The specifiers of each of the `fields`, at the same index.
    pub specifiers: Vec<Specifiers<'a>>,
}

impl<'a> StructFields<'a> {
    pub fn new(owner: Ty) -> Self {
        StructFields {
            owner,
            fields: Vec::new(),
            specifiers: Vec::new(),
        }
    }

    pub fn push(&mut self, field: Field, specifiers: Specifiers<'a>) {
        self.fields.push(field);
        self.specifiers.push(specifiers);
    }
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Declares the fields, or the static members, of one declaration in a struct.
    pub(super) fn declare_data_members(
        &mut self,
        written: &ast::Type<'a>,
        declarators: &'a [ast::Declarator<'a>],
        attributes: &[ast::Attribute<'a>],
        storage: &mut StructFields<'a>,
    ) -> CheckResult<()> {
        if written.modifiers.contains(Modifiers::STATIC) {
            let attributes = self.check_inline_spirv_attributes(attributes);
            return self.for_each_variable(written, declarators, |this, mut variable| {
                let enclosing_block = None;
                variable.attributes = attributes;
                match spirv_storage_class(attributes) {
                    Some(class) => {
                        this.declare_inline_spirv_variable(variable, class, enclosing_block)
                    }
                    None => this.declare_static_variable(variable, enclosing_block),
                }
            });
        }

        self.validate_specifiers(written, DeclarationKind::Field);
        let attributes = self.check_attributes(attributes, Sites::FIELD);
        if let TypeKind::Struct(record) = written.kind
            && record.name.is_none()
            && declarators.is_empty()
        {
            return self.declare_anonymous_member(written, attributes, storage);
        }

        self.for_each_variable(written, declarators, |this, variable| {
            this.declare_field(variable, attributes, storage)
        })
    }

    /// Returns the storage of a member of a struct or a constant buffer.
    pub(super) fn make_field(
        &mut self,
        name: Ident,
        qualified: QualifiedType,
        attributes: Attributes,
    ) -> Field {
        let (majorness, majorness_source) = self.cx.majorness_of(qualified);
        let stored = self.cx.model.program.types.stored(qualified.ty);
        Field {
            declared: qualified.ty,
            majorness,
            majorness_source,
            vulkan_offset: attributes.integer(Attribute::Offset),
            ..Field::new(&self.cx.symbols[name.name], stored, name.span)
        }
    }

    /// Declares a member such as `struct { int x, y; };`. It is a field without a name in the
    /// source, and `x` and `y` are found as if they were members of the enclosing struct.
    fn declare_anonymous_member(
        &mut self,
        written: &ast::Type<'a>,
        attributes: Attributes<'a>,
        storage: &mut StructFields<'a>,
    ) -> CheckResult<()> {
        let qualified = self.resolve_type(written)?;
        let index = storage.fields.len() as u32;
        let field_name = Ident {
            name: self.cx.symbols.intern(&format!("anonymous{index}")),
            span: written.span,
        };
        let field = self.make_field(field_name, qualified, attributes);
        let semantic = None;
        let specifiers = self.make_specifiers(semantic, written.modifiers, qualified, attributes);
        storage.push(field, specifiers);

        // Declare each field of the anonymous struct again, in the enclosing struct.
        let inner_scope = self.struct_scope(qualified.ty, written.span)?;
        for name in self.cx.model.scopes.member_names(inner_scope) {
            let scopes = &self.cx.model.scopes;
            if let Some(found) = scopes.declared_in(inner_scope, name.name, LookupFilter::Anything)
                && let Entity::Member(inner) = found.entity
            {
                let member = self.cx.bump.alloc(StructMember {
                    owner: storage.owner,
                    field: index,
                    ty: qualified.ty,
                    bits: None,
                    is_const: qualified.is_const,
                    inner: Some(inner),
                });
                self.cx.declare_name(name, Entity::Member(member));
            }
        }
        Ok(())
    }

    /// Declares one ordinary field or bit-field.
    fn declare_field(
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
            let message = "a field cannot have an initializer";
            return self.cx.error(Code::InvalidDeclaration, init.span, message);
        }
        let annotations = self.check_annotations(declarator.annotations);
        self.validate_field_annotations(&variable, &annotations);
        let named_width = self.named_bit_width(declarator, &annotations);

        // Give the member its storage.
        let field = self.make_field(name, qualified, attributes);
        self.note_dependent_matrix(&variable, &field);
        let specifiers = Specifiers {
            access: annotations.access,
            has_access: annotations.has_payload_access(),
            ..self.make_specifiers(annotations.semantic, modifiers, qualified, attributes)
        };
        let bits = match annotations.bit_width.or(named_width) {
            Some(width) => Some(self.add_bit_field(field, specifiers, width, storage)?),
            None => {
                storage.push(field, specifiers);
                None
            }
        };

        // A bit-field that is only padding has no name to declare.
        if declarator.name.is_some() {
            let member = self.cx.bump.alloc(StructMember {
                owner: storage.owner,
                field: storage.fields.len() as u32 - 1,
                ty: qualified.ty,
                bits,
                is_const: qualified.is_const,
                inner: None,
            });
            self.cx.declare_name(name, Entity::Member(member));
        }
        Ok(())
    }

    /// Returns the `N` of `uint a : N` if it is the width of a bit-field. It is a width if it names
    /// a constant and the struct lies in a template's instance. Otherwise it is a semantic.
    fn named_bit_width(
        &mut self,
        declarator: &ast::Declarator<'a>,
        annotations: &Annotations,
    ) -> Option<&'a ast::Expr<'a>> {
        let semantic = annotations.semantic?;
        let found = self
            .cx
            .lookup_unqualified(semantic.name, LookupFilter::Anything)?;
        if let Entity::Alias(value) = found.entity
            && let ExprKind::Constant(_) = value.kind
            && self.cx.in_template_instance()
        {
            return declarator.annotations.first().copied();
        }
        None
    }

    /// Records a matrix field whose type depends on a template's parameters, if its majorness is
    /// not the command line's and does not come from a keyword on the field itself. DXC drops the
    /// majorness of such a field, and the check for layouts that differ from DXC's warns of it.
    fn note_dependent_matrix(&mut self, variable: &VariableDecl, field: &Field) {
        let majorness_keywords = Modifiers::ROW_MAJOR | Modifiers::COLUMN_MAJOR;
        if variable.is_dependent
            && self.types().innermost(field.ty).is_matrix()
            && field.majorness != self.cx.options.majorness
            && !variable.modifiers.intersects(majorness_keywords)
        {
            let matrices = &mut self.cx.model.program.dependent_matrices;
            matrices.push((variable.name.span, field.majorness));
        }
    }
}
