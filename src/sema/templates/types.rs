//! Instances of struct and alias templates, and the choice among a struct's specializations.

use super::deduction::Deduction;
use super::{Argument, Pattern, Subject, TemplateId};
use crate::base::{Code, Span};
use crate::sema::scopes::ScopeId;
use crate::sema::type_syntax::Qualified;
use crate::sema::{Checked, Checker};
use crate::syntax::ast::{self, TemplateArg};
use crate::types::Ty;

impl<'a> Checker<'a, '_> {
    /// `Name<args>` of a struct or an alias.
    pub(in crate::sema) fn type_instance(
        &mut self,
        id: TemplateId,
        written: &[TemplateArg<'a>],
        span: Span,
    ) -> Checked<Qualified> {
        let (given, declared) = (self.written_arguments(written)?, self.templates[id].declared);
        let (scope, args) = self.bind(declared, &given, span)?;
        let known = self.templates.types.get(&(id, args)).copied();
        let is_settled = |known: &Qualified| {
            self.program.types.as_struct(known.ty).is_none_or(|id| self.records[id].scope.is_some())
        };
        if let Some(known) = known.filter(is_settled) {
            return Ok(known);
        }
        let origin = self.new_origin(span)?;
        self.under_origin(origin, |this| match declared.subject {
            Subject::Variable(..) => this.error(Code::NotAType, span, "this is a variable, not a type"),
            Subject::Alias(ty, dimensions) => {
                let aliased = this.in_scope(scope, |this| {
                    this.resolve_type(ty).and_then(|element| this.with_dimensions(element, dimensions))
                })?;
                this.templates.types.insert((id, args), aliased);
                Ok(aliased)
            }
            _ => this.struct_instance(id, args, known.map(|known| known.ty), span).map(Qualified::from),
        })
    }

    fn struct_instance(&mut self, id: TemplateId, args: &'a [Argument], known: Option<Ty>, span: Span) -> Checked<Ty> {
        let ty = known.unwrap_or_else(|| {
            let spell = |arg: &Argument| match *arg {
                Argument::Type(qualified) => self.type_name(qualified.ty),
                Argument::Value(number) => number.to_string(),
            };
            let (name, list) = (self.templates[id].name, args.iter().map(spell).collect::<Vec<_>>().join(", "));
            // Names of nested instances would double at each level.
            let list = if list.len() > 256 { "…" } else { &list };
            self.program.types.declare_struct(format!("{}<{list}>", &self.symbols[name.name]), name.span).1
        });
        let record = self.program.types.as_struct(ty).expect("the instance is a struct");
        self.templates.types.insert((id, args), ty.into());
        self.records[record].instance_of = Some((id, args));
        let specialized = self.specialization(id, args, span)?;
        let chosen = match (specialized, self.templates[id].defined) {
            (Some(specialized), _) => Some(specialized),
            (None, Some(pattern)) => Some((pattern, self.rebind(pattern, args, span)?)),
            (None, None) => None,
        };
        if let Some((Pattern { subject: Subject::Struct(written @ ast::Struct { members: Some(_), .. }), .. }, scope)) =
            chosen
        {
            // An error inside a struct is an error, even if a call is only being tried.
            let trial = self.templates.trial.take();
            let outcome = self.define_struct(record, ty, written, scope);
            self.templates.trial = trial;
            outcome?;
        }
        if let Some(scope) = self.records[record].scope.filter(|_| specialized.is_none()) {
            self.templates.declared[id].instances.push((scope, args));
            self.templates[id]
                .extras
                .clone()
                .into_iter()
                .try_for_each(|extra| self.define_instance_member(extra, (scope, args)))?;
        }
        Ok(ty)
    }

    /// The most specific specialization that matches, with the scope that binds its parameters.
    pub(super) fn specialization(
        &mut self,
        id: TemplateId,
        args: &[Argument],
        span: Span,
    ) -> Checked<Option<(Pattern<'a>, ScopeId)>> {
        let mut matches = Vec::new();
        for place in 0..self.templates[id].extras.len() {
            if self.templates.explicit.get(&(id, place)).is_some_and(|&own| own != args) {
                continue;
            }
            let pattern = self.templates[id].extras[place];
            let Some(written) = pattern.subject.specialized() else { continue };
            let mut deduction = Deduction::new(pattern, &[]);
            let bound = self.trial(|this| {
                written
                    .iter()
                    .zip(args)
                    .for_each(|(&written, &arg)| this.deduce_argument(&mut deduction, written, arg));
                let (scope, _) = this.bind(pattern, &deduction.found, span)?;
                let spelt = this.in_scope(scope, |this| this.written_arguments(written))?;
                let (_, own) = this.bind(this.templates[id].declared, &spelt, span)?;
                this.templates.explicit.extend(pattern.params.is_empty().then_some(((id, place), own)));
                Ok((own == args).then_some(scope))
            });
            matches.extend(bound.ok().flatten().map(|scope| {
                ((pattern.params.len(), super::deduction::bare_params(pattern, written)), pattern, scope)
            }));
        }
        matches.sort_by_key(|&(vagueness, pattern, _)| (vagueness, !pattern.subject.has_body()));
        match matches[..] {
            [(first, ..), (second, rival, _), ..] if first == second && rival.subject.has_body() => {
                self.error(Code::TemplateArguments, span, "several specializations match these arguments equally well")
            }
            _ => Ok(matches.first().map(|&(_, pattern, scope)| (pattern, scope))),
        }
    }
}
