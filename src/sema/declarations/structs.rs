//! Declares and defines structs, with their bases and methods.

use super::DeclChecker;
use super::fields::StructFields;
use crate::base::{Code, Span};
use crate::builtins::attributes::Sites;
use crate::sema::context::{CheckResult, Checker};
use crate::sema::expressions::BodyState;
use crate::sema::model::{DeclaredName, Entity, LookupFilter, QualifiedType, RecordInfo, ScopeId};
use crate::sema::tree::Specifiers;
use crate::syntax::ast::{self, DeclKind, Ident};
use crate::types::{Field, StructId, Ty};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Gives an anonymous struct the name of its typedef, as in `typedef struct { … } Name;`.
    pub(super) fn name_anonymous_struct(&mut self, ty: Ty, name: Ident) {
        if let Some(id) = self
            .types()
            .as_struct(ty)
            .filter(|&id| self.cx.model.records[id].is_anonymous)
        {
            self.cx.model.records[id].is_anonymous = false;
            self.cx
                .model
                .program
                .types
                .rename_struct(id, self.cx.symbols[name.name].into());
        }
    }

    /// Returns the type of `struct S`, with or without members, and declares or defines the struct
    /// as need be.
    pub fn resolve_struct_specifier(
        &mut self,
        written: &'a ast::Struct<'a>,
        span: Span,
    ) -> CheckResult<Ty> {
        let Some(path) = &written.name else {
            let ((id, ty), parent) = (
                self.cx
                    .model
                    .program
                    .types
                    .declare_struct("(unnamed struct)".into(), span),
                self.cx.parent_scope_for_struct(),
            );
            self.cx.model.records[id].is_anonymous = true;
            return self.define_struct(id, ty, written, parent).map(|()| ty);
        };
        let (name, is_plain) = (
            path.ident,
            path.qualifiers().is_empty() && path.args().is_none(),
        );
        let earlier = match written.members {
            _ if !is_plain => Some(DeclaredName {
                entity: Entity::Type(self.resolve_type_name(path)?),
                span,
            }),
            Some(_) => self
                .cx
                .lookup_innermost(name.name, LookupFilter::TypeOrNamespace),
            None => self
                .cx
                .lookup_unqualified(name.name, LookupFilter::TypeOrNamespace),
        };
        let (id, ty) = match earlier.filter(|earlier| !matches!(earlier.entity, Entity::Invalid)) {
            Some(DeclaredName {
                entity: Entity::Type(QualifiedType { ty, .. }),
                ..
            }) if let Some(id) = self.types().as_struct(ty)
                && (written.members.is_none() || self.cx.model.records[id].scope.is_none()) =>
            {
                (id, ty)
            }
            Some(earlier) => return Err(self.cx.report_redefinition(name, earlier)),
            None => {
                let (id, ty) = self
                    .cx
                    .model
                    .program
                    .types
                    .declare_struct(self.cx.symbols[name.name].into(), name.span);
                self.cx.bind_name(
                    name.name,
                    DeclaredName {
                        entity: Entity::Type(ty.into()),
                        span: name.span,
                    },
                );
                self.cx.model.scopes.forget_invalid(name.name);
                (id, ty)
            }
        };
        if written.members.is_some() {
            let parent = self
                .resolve_qualifier(path)?
                .unwrap_or_else(|| self.cx.parent_scope_for_struct());
            self.define_struct(id, ty, written, parent)?;
        }
        Ok(ty)
    }

    /// Notes the namespaces and structs round a declaration in `scope`, which Direct3D's reflection
    /// has in its name.
    pub(super) fn note_reflection_qualifier(&mut self, scope: ScopeId, declaration: Span) {
        self.cx.model.program.types.qualifiers.remove(&declaration);
        for scope in std::iter::successors(Some(&self.cx.model.scopes[scope]), |scope| {
            Some(&self.cx.model.scopes[scope.parent?])
        }) {
            let types = &mut self.cx.model.program.types;
            if let Some(name) = scope
                .name
                .map(|name| self.cx.symbols[name].into())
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

    /// Checks the bases and the members of a declared struct, in a new scope inside `parent`.
    pub fn define_struct(
        &mut self,
        id: StructId,
        ty: Ty,
        written: &'a ast::Struct<'a>,
        parent: ScopeId,
    ) -> CheckResult<()> {
        self.check_type_attributes(ty, written.attributes, Sites::STRUCT);
        self.note_reflection_qualifier(parent, self.types()[id].span);
        if let Some(path) = written.name.filter(|_| self.needs_link_names()) {
            self.note_link_name(
                ty,
                self.cx.symbols[path.ident.name].into(),
                None,
                parent,
                written.is_class,
            );
        }
        let scope = self.cx.model.scopes.create(parent);
        self.cx.model.scopes[scope].record = Some(ty);
        (
            self.cx.model.records[id].scope,
            self.cx.model.records[id].is_interface,
        ) = (Some(scope), written.is_interface);

        // The members do not belong to a function that the struct is defined or instantiated in.
        let mut members = DeclChecker {
            cx: self.cx,
            body: &mut BodyState::default(),
        };
        members.in_scope(scope, |checker| {
            checker.define_members(id, ty, written, parent)
        })
    }

    /// Checks the bases and the members of a struct whose scope is the current one.
    fn define_members(
        &mut self,
        id: StructId,
        ty: Ty,
        written: &'a ast::Struct<'a>,
        parent: ScopeId,
    ) -> CheckResult<()> {
        if let Some(name) = written.name.map(|path| path.ident) {
            self.cx.declare_name(name, Entity::Type(ty.into()));
        }
        let (mut storage, mut methods) = (
            StructFields {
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
                DeclKind::Variables(field_type, declarators) => self.declare_data_members(
                    field_type,
                    declarators,
                    member.attributes,
                    &mut storage,
                ),
                DeclKind::Function(function) => self
                    .declare_function(function, member.attributes)
                    .map(|method| methods.push(method)),
                _ => self.check_declaration(member),
            };
            outcome = outcome.and(checked);
        }
        self.cx
            .model
            .program
            .types
            .define_struct(id, storage.fields);
        self.cx.model.program.field_specifiers[id] =
            self.cx.bump.alloc_slice_copy(&storage.specifiers);
        (
            self.cx.model.records[id].is_complete,
            self.cx.model.records[id].has_invalid_members,
        ) = (true, outcome.is_err());
        let size = self.require_bounded_size(ty, self.types()[id].span);
        if size.is_err() {
            self.cx.model.program.types.define_struct(id, Vec::new());
            self.cx.model.records[id] = RecordInfo {
                scope: Some(self.cx.model.scopes.create(parent)),
                is_complete: true,
                has_invalid_members: true,
                ..RecordInfo::default()
            };
        }
        // A method sees every member, so the bodies come last.
        methods
            .into_iter()
            .filter(|_| size.is_ok())
            .for_each(|method| self.check_pending_body(method));

        size
    }

    fn inherit(
        &mut self,
        id: StructId,
        path: &ast::Path<'a>,
        storage: &mut StructFields<'a>,
    ) -> CheckResult<()> {
        let (base, is_dependent) = self.tracking_dependence(|this| this.resolve_type_name(path));
        let base = base?.ty;
        let Some(base_id) = self.types().as_struct(base) else {
            return self.cx.error(
                Code::InvalidBase,
                path.span(),
                format!(
                    "a base must be a struct, and `{}` is not",
                    self.cx.model.type_name(base)
                ),
            );
        };
        self.require_complete(base, path.span())?;
        // An interface has no data, and the struct defines each of its methods again.
        if self.cx.model.records[base_id].is_interface {
            return Ok(());
        }
        if self.cx.model.records[id].base.replace(base).is_some() {
            self.cx.model.records[id].base = Some(storage.fields[0].ty);
            return self.cx.error(
                Code::InvalidBase,
                path.span(),
                "a struct can have only one base",
            );
        }
        let (scope, base_scope) = (
            self.cx.position.scope,
            self.struct_scope(base, path.span())?,
        );
        self.cx.model.scopes.import(scope, base_scope);
        self.cx.model.scopes[scope].has_dependent_base =
            is_dependent && self.cx.model.scopes[scope].is_instance;
        storage.fields.push(Field {
            is_base: true,
            ..Field::new(self.cx.model.type_name(base), base, path.span())
        });
        storage.specifiers.push(Specifiers::default());
        Ok(())
    }
}
