//! Makes the instances of struct templates and alias templates.
//!
//! As in C++, a struct's instance is made in two steps:
//!
//! ```text
//! template <class T> struct Box { T item; };
//! typedef Box<void> Nothing;    // 1. Naming an instance only declares it, so this is no error.
//! Box<int> box;                 // 2. Needing a value or a member instantiates its definition.
//! ```
//!
//! The second step chooses a specialization, checks its members with the parameters bound, and adds
//! the members that are defined outside the struct. An alias has only the first step, in which its
//! type is resolved.

use super::binding::BoundParameters;
use crate::base::{Code, Span};
use crate::sema::context::{CheckResult, Checker};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{
    PendingStruct, QualifiedType, TemplateArgument, TemplateId, TemplatePattern, TemplatedDecl,
};
use crate::syntax::ast::TemplateArg;
use crate::types::{LinkArgument, StructId, Ty};

/// An instance's name shows its arguments only if they take at most this many bytes. The names of
/// nested instances such as `Pair<Pair<…>, Pair<…>>` would double at each level.
const MOST_ARGUMENT_BYTES_IN_NAME: usize = 256;

/// The declaration that a struct's instance gets its members from.
struct InstanceSource<'a> {
    pattern: TemplatePattern<'a>,
    /// The parameters of `pattern`, bound for the instance.
    bound: BoundParameters<'a>,
    /// The index of the specialization, or `None` if `pattern` is the primary template.
    specialization: Option<usize>,
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns the type `Name<written>`, where the name is that of template `id`. A struct's
    /// instance is only declared, and gets its members from [`Self::instantiate_struct`].
    pub fn resolve_type_instance(
        &mut self,
        id: TemplateId,
        written: &[TemplateArg<'a>],
        span: Span,
    ) -> CheckResult<QualifiedType> {
        let given = self.resolve_written_arguments(id, written)?;
        let key = self.written_key(id, &given);
        if let Some(&instance) = self.cx.model.templates.type_instances.get(&key) {
            return Ok(instance);
        }
        let instance = self.find_or_make_type_instance(id, &given, span)?;
        self.cx.model.templates.type_instances.insert(key, instance);
        Ok(instance)
    }

    /// Returns the instance of template `id` whose leading arguments are `given`.
    fn find_or_make_type_instance(
        &mut self,
        id: TemplateId,
        given: &[Option<TemplateArgument>],
        span: Span,
    ) -> CheckResult<QualifiedType> {
        let primary = self.cx.model.templates[id].declared;
        let bound = self.bind_parameters(primary, given, span)?;
        let key = (id, bound.args);
        if let Some(&instance) = self.cx.model.templates.type_instances.get(&key) {
            return Ok(instance);
        }

        let instance = match primary.templated {
            TemplatedDecl::Variable(..) => {
                let message = "this is a variable, not a type";
                return self.cx.error(Code::NotAType, span, message);
            }
            TemplatedDecl::Alias(ty, dimensions) => {
                let instantiation = self.cx.new_instantiation(span)?;
                self.in_instantiation(instantiation, |this| {
                    this.in_scope(bound.scope, |this| {
                        let element = this.resolve_type_lazily(ty)?;
                        this.apply_dimensions(element, dimensions)
                    })
                })?
            }
            TemplatedDecl::Struct(_) | TemplatedDecl::Function(..) => {
                self.declare_struct_instance(id, bound.args).into()
            }
        };
        self.cx.model.templates.type_instances.insert(key, instance);
        Ok(instance)
    }

    /// Gives an instance of a struct template its members, if it has none yet and its template has
    /// a definition. It does the same for a struct inside an instance. Any other type is left as it
    /// is.
    #[inline]
    pub fn instantiate_struct(&mut self, ty: Ty, span: Span) -> CheckResult<()> {
        let Some(record) = self.types().as_struct(ty) else {
            return Ok(());
        };
        let info = &self.cx.model.records[record];
        if info.scope.is_some() || (info.instance_of.is_none() && info.pending.is_none()) {
            return Ok(());
        }
        self.define_struct_on_demand(record, ty, span)
    }

    /// Checks the members of `record`, whose type is `ty`, because the code at `span` needs them.
    fn define_struct_on_demand(&mut self, record: StructId, ty: Ty, span: Span) -> CheckResult<()> {
        let info = self.cx.model.records[record];
        let instantiation = self.cx.new_instantiation(span)?;
        self.outside_tentative_check(|this| {
            this.in_instantiation(instantiation, |this| {
                match (info.pending, info.instance_of) {
                    (Some(pending), _) => this.define_pending_struct(record, ty, pending),
                    (None, Some((id, args))) => {
                        this.define_struct_instance(record, ty, id, args, span)
                    }
                    (None, None) => {
                        unreachable!("the struct has a template or a pending definition")
                    }
                }
            })
        })
    }

    /// Checks the definition of a struct inside an instance, as if it stood where it is written.
    fn define_pending_struct(
        &mut self,
        record: StructId,
        ty: Ty,
        pending: PendingStruct<'a>,
    ) -> CheckResult<()> {
        let limit = &mut self.cx.model.scopes[pending.parent].visible_members;
        let outer_limit = std::mem::replace(limit, pending.visible_members);
        let result = self.define_struct(record, ty, pending.written, pending.parent);
        self.cx.model.scopes[pending.parent].visible_members = outer_limit;
        result
    }

    /// Adds an incomplete struct for the instance of template `id` with these arguments.
    fn declare_struct_instance(&mut self, id: TemplateId, args: &'a [TemplateArgument]) -> Ty {
        let spellings: Vec<String> = args.iter().map(|&arg| self.spell_argument(arg)).collect();
        let mut list = spellings.join(", ");
        if list.len() > MOST_ARGUMENT_BYTES_IN_NAME {
            list = "…".into();
        }

        let ident = self.cx.model.templates[id].name;
        let name = format!("{}<{list}>", &self.cx.symbols[ident.name]);
        let (record, ty) = self.cx.model.program.types.declare_struct(name, ident.span);
        self.cx.model.records[record].instance_of = Some((id, args));

        if self.cx.options.mangles_names {
            self.note_link_name_of_instance(ty, id, args);
        }
        ty
    }

    /// Records what the linker's name for the instance `ty` is made of.
    fn note_link_name_of_instance(&mut self, ty: Ty, id: TemplateId, args: &[TemplateArgument]) {
        let link_argument = |&argument: &TemplateArgument| match argument {
            TemplateArgument::Type(qualified) => LinkArgument::Type(qualified.ty),
            TemplateArgument::Value(number) => LinkArgument::Value(number),
            TemplateArgument::Template(_) => LinkArgument::Template(self.spell_argument(argument)),
        };
        let arguments = args.iter().map(link_argument).collect();

        let template = &self.cx.model.templates[id];
        let name = self.cx.symbols[template.name.name].into();
        let primary = template.declared;
        let is_class =
            matches!(primary.templated, TemplatedDecl::Struct(written) if written.is_class);
        self.note_link_name(ty, name, Some(arguments), primary.scope, is_class);
    }

    /// Checks the members of `record`, whose type is `ty`, as the instance of template `id` with
    /// `args`. If what it is made from has no definition yet, the struct stays incomplete.
    fn define_struct_instance(
        &mut self,
        record: StructId,
        ty: Ty,
        id: TemplateId,
        args: &'a [TemplateArgument],
        span: Span,
    ) -> CheckResult<()> {
        let Some(source) = self.find_instance_source(id, args, span)? else {
            return Ok(());
        };
        let written = match source.pattern.templated {
            TemplatedDecl::Struct(written) if written.members.is_some() => written,
            _ => return Ok(()),
        };

        self.define_struct(record, ty, written, source.bound.scope)?;
        self.define_out_of_line_members(id, source.specialization, source.bound.args)
    }

    /// Returns the specialization of template `id` that matches `args`, or else the definition of
    /// the primary template if there is one.
    fn find_instance_source(
        &mut self,
        id: TemplateId,
        args: &'a [TemplateArgument],
        span: Span,
    ) -> CheckResult<Option<InstanceSource<'a>>> {
        if let Some(chosen) = self.choose_specialization(id, args, span)? {
            return Ok(Some(InstanceSource {
                pattern: chosen.pattern,
                bound: chosen.bound,
                specialization: Some(chosen.index),
            }));
        }

        let Some(pattern) = self.cx.model.templates[id].defined else {
            return Ok(None);
        };
        let scope = self.rebind_parameters(pattern, args, span)?;
        Ok(Some(InstanceSource {
            pattern,
            bound: BoundParameters { scope, args },
            specialization: None,
        }))
    }
}
