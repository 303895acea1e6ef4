//! Declares and defines structs, with their bases and methods. A `class` and an `interface` are
//! structs too.
//!
//! `struct S` is a part of a type, so it may name, declare or define a struct:
//!
//! ```text
//! struct S;                 declares S, which is incomplete
//! struct S : Base { … };    defines the S that was declared
//! struct S s;               names it
//! ```
//!
//! A definition is checked in a scope of its own, in this order: the bases, the declarations of the
//! members, the limits on the struct's size, and last the bodies of the methods.

use super::DeclChecker;
use super::fields::StructFields;
use crate::base::{Code, Span};
use crate::sema::context::{CheckResult, Checker};
use crate::sema::expressions::BodyState;
use crate::sema::model::{
    DeclaredName, Entity, LookupFilter, OverloadSetId, PendingStruct, RecordInfo, ScopeId,
};
use crate::sema::names::Resolution;
use crate::sema::tree::{FunctionId, Specifiers};
use crate::syntax::ast::{self, DeclKind, Ident, TypeKind};
use crate::types::{Field, StructId, Ty};

/// The methods so far of a struct that is being defined.
#[derive(Default)]
struct StructMethods {
    /// The methods that the struct declares, whose bodies are pending.
    own: Vec<FunctionId>,
    /// The name and the overloads of each `using Base::method;`.
    inherited: Vec<(Ident, OverloadSetId)>,
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns the type of `struct S`, with or without members, and declares or defines the struct
    /// as need be.
    pub fn resolve_struct_specifier(
        &mut self,
        written: &'a ast::Struct<'a>,
        span: Span,
    ) -> CheckResult<Ty> {
        let Some(path) = &written.name else {
            return self.define_anonymous_struct(written, span);
        };

        let (id, ty) = self.find_or_declare_struct(written, path, span)?;
        if written.members.is_some() {
            let parent = match self.resolve_qualifier(path)? {
                Some(qualifier) => qualifier,
                None => self.cx.parent_scope_for_struct(),
            };
            self.define_struct(id, ty, written, parent)?;
        }
        Ok(ty)
    }

    fn define_anonymous_struct(
        &mut self,
        written: &'a ast::Struct<'a>,
        span: Span,
    ) -> CheckResult<Ty> {
        let types = &mut self.cx.model.program.types;
        let (id, ty) = types.declare_struct("(unnamed struct)".into(), span);
        let parent = self.cx.parent_scope_for_struct();
        self.cx.model.records[id].is_anonymous = true;
        self.define_struct(id, ty, written, parent)?;
        Ok(ty)
    }

    /// Returns the struct that `struct path` refers to, and declares it if the name is new. It
    /// fails if the name is not a struct's, or if `written` would define the struct a second time.
    fn find_or_declare_struct(
        &mut self,
        written: &ast::Struct<'a>,
        path: &ast::Path<'a>,
        span: Span,
    ) -> CheckResult<(StructId, Ty)> {
        let name = path.ident;
        let is_definition = written.members.is_some();

        let earlier = if !path.qualifiers().is_empty() || path.args().is_some() {
            let entity = Entity::Type(self.resolve_type_name(path)?);
            Some(DeclaredName { entity, span })
        } else if is_definition {
            // A definition hides a struct of an outer scope, and does not complete it.
            self.cx
                .lookup_innermost(name.name, LookupFilter::TypeOrNamespace)
        } else {
            self.cx
                .lookup_unqualified(name.name, LookupFilter::TypeOrNamespace)
        };
        let earlier = match earlier {
            Some(earlier) if !matches!(earlier.entity, Entity::Invalid) => earlier,
            _ => return Ok(self.declare_named_struct(name)),
        };

        if let Entity::Type(known) = earlier.entity
            && let Some(id) = self.types().as_struct(known.ty)
            && !(is_definition && self.cx.model.records[id].has_definition())
        {
            return Ok((id, known.ty));
        }
        Err(self.cx.report_redefinition(name, earlier))
    }

    /// Declares a new struct, still without members, in the innermost block or scope.
    fn declare_named_struct(&mut self, name: Ident) -> (StructId, Ty) {
        let types = &mut self.cx.model.program.types;
        let (id, ty) = types.declare_struct(self.cx.symbols[name.name].into(), name.span);
        let declared = DeclaredName {
            entity: Entity::Type(ty.into()),
            span: name.span,
        };
        self.cx.bind_name(name.name, declared);
        // An earlier use of the name was an error, whose mark would now hide the struct.
        self.cx.model.scopes.forget_invalid(name.name);
        (id, ty)
    }

    /// Checks the bases and the members of a declared struct, in a new scope inside `parent`.
    pub fn define_struct(
        &mut self,
        id: StructId,
        ty: Ty,
        written: &'a ast::Struct<'a>,
        parent: ScopeId,
    ) -> CheckResult<()> {
        self.check_struct_attributes(ty, written.attributes);
        self.note_reflection_qualifier(parent, self.types()[id].span);
        if let Some(path) = written.name
            && self.cx.options.mangles_names
        {
            let name = self.cx.symbols[path.ident.name].into();
            // An instance of a template already has its link name, with its arguments, and keeps
            // it.
            let template_args = None;
            self.note_link_name(ty, name, template_args, parent, written.is_class);
        }

        let model = &mut self.cx.model;
        let scope = model.scopes.create(parent);
        model.scopes[scope].record = Some(ty);
        model.records[id].scope = Some(scope);
        model.records[id].is_interface = written.is_interface;

        // The members do not belong to a function that the struct is defined or instantiated in.
        let mut member_checker = DeclChecker {
            cx: self.cx,
            body: &mut BodyState::default(),
        };
        member_checker.in_scope(scope, |this| this.define_members(id, ty, written, parent))
    }

    /// Checks the bases and the members of a struct whose scope is the current one.
    ///
    /// An error in a member is noted in the struct's record, and the struct stays usable. The
    /// definition fails only if the struct is too large.
    fn define_members(
        &mut self,
        id: StructId,
        ty: Ty,
        written: &'a ast::Struct<'a>,
        parent: ScopeId,
    ) -> CheckResult<()> {
        // As in C++, a struct's name is also a member of the struct: the injected class name.
        if let Some(path) = written.name {
            self.cx.declare_name(path.ident, Entity::Type(ty.into()));
        }

        let mut storage = StructFields::new(ty);
        let mut methods = StructMethods::default();
        let mut has_errors = false;
        for base in written.bases {
            if self.add_base(id, base, &mut storage).is_err() {
                has_errors = true;
                break;
            }
        }
        let mut is_unsound = has_errors;
        for member in written.members.unwrap_or(&[]) {
            let errors_before = self.cx.diagnostics.error_count();
            let result = self.declare_struct_member(member, &mut storage, &mut methods);
            has_errors |= result.is_err();
            if let DeclKind::Variables(..) = member.kind {
                is_unsound |= result.is_err() || self.cx.diagnostics.error_count() > errors_before;
            }
        }

        for (name, set) in methods.inherited {
            self.import_inherited_methods(name, set);
        }

        let model = &mut self.cx.model;
        model
            .program
            .define_struct(id, ty, storage.fields, is_unsound);
        model.program.field_specifiers[id] = self.cx.bump.alloc_slice_copy(&storage.specifiers);
        model.records[id].is_complete = true;
        model.records[id].has_invalid_members = has_errors;

        if let Err(error) = self.require_bounded_size(ty, self.types()[id].span) {
            self.discard_members(id, parent);
            self.cx.model.program.unsound_structs.insert(ty);
            return Err(error);
        }

        // A method sees every member, so the bodies come last.
        for method in methods.own {
            self.check_pending_body(method);
        }
        Ok(())
    }

    /// Checks one declaration in a struct. Its fields are added to `storage`, and a method is added
    /// to `methods` with its body left pending.
    fn declare_struct_member(
        &mut self,
        member: &'a ast::Decl<'a>,
        storage: &mut StructFields<'a>,
        methods: &mut StructMethods,
    ) -> CheckResult<()> {
        match member.kind {
            // As in C++, a struct in a template's instance is defined only when it is needed.
            DeclKind::Variables(ty, [])
                if self.cx.in_template_instance()
                    && let TypeKind::Struct(written) = ty.kind
                    && let Some(path) = &written.name
                    && written.members.is_some() =>
            {
                let (id, _) = self.find_or_declare_struct(written, path, ty.span)?;
                self.cx.model.records[id].pending = Some(PendingStruct {
                    written,
                    parent: self.cx.position.scope,
                    visible_members: Some(self.cx.model.scopes.member_count()),
                });
                Ok(())
            }
            DeclKind::Variables(written, declarators) => {
                self.declare_data_members(written, declarators, member.attributes, storage)
            }
            DeclKind::Function(function) => {
                let id = self.declare_function(function, member.attributes)?;
                methods.own.push(id);
                Ok(())
            }
            DeclKind::Using(path) => match self.resolve_path(path, LookupFilter::Anything)? {
                Resolution::Declared(Entity::Functions(set)) => {
                    methods.inherited.push((path.ident, set));
                    Ok(())
                }
                _ => self.check_using_declaration(path),
            },
            _ => self.check_declaration(member),
        }
    }

    /// Empties a struct that is too large. A later use of one of its members reports nothing more.
    fn discard_members(&mut self, id: StructId, parent: ScopeId) {
        let model = &mut self.cx.model;
        model.program.types.define_struct(id, Vec::new());
        model.records[id] = RecordInfo {
            scope: Some(model.scopes.create(parent)),
            is_complete: true,
            has_invalid_members: true,
            ..RecordInfo::default()
        };
    }

    /// Makes the struct `id` derive from the struct that `path` names. The base becomes the first
    /// field, and its members become visible in the current scope.
    fn add_base(
        &mut self,
        id: StructId,
        path: &ast::Path<'a>,
        storage: &mut StructFields<'a>,
    ) -> CheckResult<()> {
        let span = path.span();
        let (base, is_dependent) = self.tracking_dependence(|this| this.resolve_type_name(path));
        let base = base?.ty;
        let Some(base_id) = self.types().as_struct(base) else {
            let base_name = self.cx.model.type_name(base);
            let message = format!("a base must be a struct, and `{base_name}` is not");
            return self.cx.error(Code::InvalidBase, span, message);
        };
        self.require_complete(base, span)?;

        // An interface has no data, and the struct defines each of its methods again.
        if self.cx.model.records[base_id].is_interface {
            return Ok(());
        }
        if self.cx.model.records[id].base.is_some() {
            let message = "a struct can have only one base";
            return self.cx.error(Code::InvalidBase, span, message);
        }
        self.cx.model.records[id].base = Some(base);

        let scope = self.cx.position.scope;
        let base_scope = self.struct_scope(base, span)?;
        let scopes = &mut self.cx.model.scopes;
        scopes.import(scope, base_scope);
        scopes[scope].has_dependent_base = is_dependent && scopes[scope].is_instance;

        let field = Field {
            is_base: true,
            ..Field::new(self.cx.model.type_name(base), base, span)
        };
        storage.push(field, Specifiers::default());
        Ok(())
    }
}
