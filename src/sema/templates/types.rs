//! Makes the instances of struct and alias templates.

use crate::base::{Code, Span};
use crate::sema::context::{CheckResult, Checker};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{QualifiedType, RecordInfo, TemplateArgument, TemplateId, TemplatedDecl};
use crate::syntax::ast::{self, TemplateArg};
use crate::types::{LinkArgument, StructId, Ty};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns the type `Name<args>` of a struct or an alias template. As in C++, naming a struct
    /// does not yet instantiate it.
    pub fn resolve_type_instance(
        &mut self,
        id: TemplateId,
        written: &[TemplateArg<'a>],
        span: Span,
    ) -> CheckResult<QualifiedType> {
        let (given, declared) = (
            self.resolve_written_arguments(id, written)?,
            self.cx.model.templates[id].declared,
        );
        let (scope, args) = self.bind_parameters(declared, &given, span)?;
        if let Some(&known) = self.cx.model.templates.type_instances.get(&(id, args)) {
            return Ok(known);
        }
        let instance = match declared.templated {
            TemplatedDecl::Variable(..) => {
                return self
                    .cx
                    .error(Code::NotAType, span, "this is a variable, not a type");
            }
            TemplatedDecl::Alias(ty, dimensions) => {
                let instantiation = self.cx.new_instantiation(span)?;
                let resolve = |this: &mut Self| {
                    this.resolve_type_lazily(ty)
                        .and_then(|element| this.apply_dimensions(element, dimensions))
                };
                self.in_instantiation(instantiation, |this| this.in_scope(scope, resolve))?
            }
            TemplatedDecl::Struct(_) | TemplatedDecl::Function(..) => {
                self.declare_instance(id, args).into()
            }
        };
        self.cx
            .model
            .templates
            .type_instances
            .insert((id, args), instance);
        Ok(instance)
    }

    fn declare_instance(&mut self, id: TemplateId, args: &'a [TemplateArgument]) -> Ty {
        let name = self.cx.model.templates[id].name;
        let list = args
            .iter()
            .map(|&arg| self.spell_argument(arg))
            .collect::<Vec<_>>()
            .join(", ");
        // Names of nested instances would double at each level.
        let list = if list.len() > 256 { "…" } else { &list };
        let (record, ty) = self.cx.model.program.types.declare_struct(
            format!("{}<{list}>", &self.cx.symbols[name.name]),
            name.span,
        );
        self.cx.model.records[record].instance_of = Some((id, args));
        if self.needs_link_names() {
            let argument = |&argument: &TemplateArgument| match argument {
                TemplateArgument::Type(qualified) => LinkArgument::Type(qualified.ty),
                TemplateArgument::Value(number) => LinkArgument::Value(number),
                TemplateArgument::Template(_) => {
                    LinkArgument::Template(self.spell_argument(argument))
                }
            };
            let (arguments, declared) = (
                args.iter().map(argument).collect(),
                self.cx.model.templates[id].declared,
            );
            let is_class =
                matches!(declared.templated, TemplatedDecl::Struct(written) if written.is_class);
            self.note_link_name(
                ty,
                self.cx.symbols[name.name].into(),
                Some(arguments),
                declared.scope,
                is_class,
            );
        }
        ty
    }

    /// Gives an instance of a struct template its members, if it has none yet and its template has
    /// a definition. Any other type is left as it is.
    #[inline]
    pub fn instantiate_struct(&mut self, ty: Ty, span: Span) -> CheckResult<()> {
        let Some(record) = self.types().as_struct(ty) else {
            return Ok(());
        };
        let RecordInfo {
            scope: None,
            instance_of: Some((id, args)),
            ..
        } = self.cx.model.records[record]
        else {
            return Ok(());
        };
        let instantiation = self.cx.new_instantiation(span)?;
        self.in_instantiation(instantiation, |this| {
            this.define_instance(record, ty, id, args, span)
        })
    }

    fn define_instance(
        &mut self,
        record: StructId,
        ty: Ty,
        id: TemplateId,
        args: &'a [TemplateArgument],
        span: Span,
    ) -> CheckResult<()> {
        let (pattern, scope, place, own_args) = match (
            self.choose_specialization(id, args, span)?,
            self.cx.model.templates[id].defined,
        ) {
            (Some(chosen), _) => (
                chosen.pattern,
                chosen.scope,
                Some(chosen.place),
                chosen.args,
            ),
            (None, Some(pattern)) => (
                pattern,
                self.rebind_parameters(pattern, args, span)?,
                None,
                args,
            ),
            (None, None) => return Ok(()),
        };
        let TemplatedDecl::Struct(
            written @ ast::Struct {
                members: Some(_), ..
            },
        ) = pattern.templated
        else {
            return Ok(());
        };
        // An error inside a struct is an error, even if a call is only being tried.
        let trial = self.cx.tentative.take();
        let outcome = self
            .define_struct(record, ty, written, scope)
            .and_then(|()| self.define_out_of_line_members(id, place, own_args));
        self.cx.tentative = trial;
        outcome
    }
}
