//! Finds a template's arguments by matching the terms of its declaration against the types that it
//! is given.

use crate::sema::calls::{CallMismatch, CallSite};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{
    BuiltinTemplate, QualifiedType, TemplateArgument, TemplateId, TemplateName, TemplatedDecl, Term,
};
use crate::sema::tree::Param;
use crate::types::{Ty, TyKind};

/// The template arguments that matching has found so far.
#[derive(Clone)]
pub struct Deduction<'a> {
    /// What each parameter has been found to be. In partial ordering it is a term of the other
    /// template.
    pub found: Vec<Option<Term<'a>>>,
    /// So many leading parameters were given outright, and are not deduced.
    explicit: usize,
    /// The first parameter that two places disagree about, with what the second place makes it.
    conflict: Option<(usize, Term<'a>)>,
}

impl Deduction<'_> {
    /// Starts a deduction in which the leading parameters have these `explicit` arguments.
    pub fn new(param_count: usize, explicit: &[Option<TemplateArgument>]) -> Self {
        let mut found: Vec<_> = explicit
            .iter()
            .map(|argument| argument.map(Term::Known))
            .collect();
        found.resize(param_count.max(explicit.len()), None);
        Deduction {
            found,
            explicit: explicit.len(),
            conflict: None,
        }
    }

    /// Returns the argument of each parameter, or `None` where no known one has been found.
    pub fn arguments(&self) -> Vec<Option<TemplateArgument>> {
        self.found
            .iter()
            .map(|term| {
                if let Some(Term::Known(argument)) = *term {
                    Some(argument)
                } else {
                    None
                }
            })
            .collect()
    }
}

fn type_term<'a>(qualified: impl Into<QualifiedType>) -> Term<'a> {
    Term::Known(TemplateArgument::Type(qualified.into()))
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// A known type as a term with the same outermost form as `like`, if it has that form.
    fn taken_apart(&self, term: Term<'a>, like: Term<'a>) -> Term<'a> {
        let Term::Known(TemplateArgument::Type(qualified)) = term else {
            return term;
        };
        let types = self.types();
        match (like, types.kind(qualified.ty)) {
            (Term::Const(_), _) if qualified.is_const => {
                Term::Const(self.cx.bump.alloc(type_term(QualifiedType {
                    is_const: false,
                    ..qualified
                })))
            }
            (Term::Array(..), TyKind::Array(element, length)) => {
                let length = length.map(|length| {
                    &*self
                        .cx
                        .bump
                        .alloc(Term::Known(TemplateArgument::Value(length.into())))
                });
                Term::Array(
                    self.cx.bump.alloc(type_term(QualifiedType {
                        ty: element,
                        ..qualified
                    })),
                    length,
                )
            }
            (Term::Instance(..), TyKind::Struct(id)) if !qualified.is_const => {
                match self.cx.model.records[id].instance_of {
                    Some((template, args)) => {
                        self.instance_term(TemplateName::Declared(template), args)
                    }
                    None => term,
                }
            }
            (Term::Instance(..), _) if !qualified.is_const => {
                match BuiltinTemplate::of(types, qualified.ty) {
                    Some((generic, args)) => {
                        self.instance_term(TemplateName::Builtin(generic), &args)
                    }
                    None => term,
                }
            }
            _ => term,
        }
    }

    fn instance_term(&self, template: TemplateName, args: &[TemplateArgument]) -> Term<'a> {
        let args = self
            .cx
            .bump
            .alloc_slice_fill_iter(args.iter().copied().map(Term::Known));
        Term::Instance(
            self.cx
                .bump
                .alloc(Term::Known(TemplateArgument::Template(template))),
            args,
        )
    }

    /// Whether two terms are the same. A `substitution` first replaces the parameters in `left`.
    pub(super) fn is_same_term(
        &self,
        left: Term<'a>,
        right: Term<'a>,
        substitution: Option<&[Option<Term<'a>>]>,
    ) -> bool {
        let same =
            |left: &Term<'a>, right: &Term<'a>| self.is_same_term(*left, *right, substitution);
        if let Some(found) = substitution {
            let is_open = |index: usize| !matches!(found[index], Some(Term::Known(_)));
            match (left, right) {
                (Term::Param(index), _) => {
                    return found[index].is_some_and(|it| self.is_same_term(it, right, None));
                }
                // Both terms have matched the same arguments, so two that have become constants are
                // equal.
                (Term::Computed(..), Term::Known(_)) => {
                    return !left
                        .any(&mut |part| matches!(part, Term::Param(index) if is_open(index)));
                }
                _ => {}
            }
        }
        match (self.taken_apart(left, right), self.taken_apart(right, left)) {
            (Term::Known(left), Term::Known(right)) => {
                left.without_majorness() == right.without_majorness()
            }
            (Term::Param(left), Term::Param(right)) => left == right,
            (Term::Const(left), Term::Const(right)) => same(left, right),
            (Term::Array(left, None), Term::Array(right, None)) => same(left, right),
            (Term::Array(left, Some(left_length)), Term::Array(right, Some(right_length))) => {
                same(left, right) && same(left_length, right_length)
            }
            (Term::Instance(left, left_args), Term::Instance(right, right_args)) => {
                same(left, right) && self.are_same_terms(left_args, right_args, substitution)
            }
            (Term::Computed(left, left_operands), Term::Computed(right, right_operands)) => {
                left == right && self.are_same_terms(left_operands, right_operands, substitution)
            }
            _ => false,
        }
    }

    /// Whether two lists have the same terms, as `is_same_term` compares them.
    pub(super) fn are_same_terms(
        &self,
        left: &[Term<'a>],
        right: &[Term<'a>],
        substitution: Option<&[Option<Term<'a>>]>,
    ) -> bool {
        left.len() == right.len()
            && left
                .iter()
                .zip(right)
                .all(|(&left, &right)| self.is_same_term(left, right, substitution))
    }

    /// Deduces the parameters in `pattern` from `given`, and tells whether the two match.
    ///
    /// It goes on after a mismatch, because a call may still convert the argument: `float4` for
    /// `vector<T, 3>`.
    fn deduce(&self, deduction: &mut Deduction<'a>, pattern: Term<'a>, given: Term<'a>) -> bool {
        match (pattern, self.taken_apart(given, pattern)) {
            (Term::Computed(..), _) => true,
            (Term::Known(_), _) => self.is_same_term(pattern, given, None),
            (Term::Param(index), _) => {
                let first = *deduction.found[index].get_or_insert(given);
                let agrees = index < deduction.explicit || self.is_same_term(first, given, None);
                if !agrees {
                    deduction.conflict.get_or_insert((index, given));
                }
                agrees
            }
            (Term::Const(pattern), Term::Const(given)) => self.deduce(deduction, *pattern, *given),
            (Term::Array(pattern, pattern_length), Term::Array(given, given_length)) => {
                let lengths_match = match (pattern_length, given_length) {
                    (Some(pattern), Some(given)) => self.deduce(deduction, *pattern, *given),
                    _ => pattern_length.is_none() && given_length.is_none(),
                };
                self.deduce(deduction, *pattern, *given) && lengths_match
            }
            (Term::Instance(pattern, pattern_args), Term::Instance(given, given_args)) => {
                self.deduce(deduction, *pattern, *given)
                    && self.deduce_all(deduction, pattern_args, given_args)
            }
            _ => false,
        }
    }

    /// Deduces from each pair of a pattern and a given term, and returns whether all of them match.
    pub(super) fn deduce_all(
        &self,
        deduction: &mut Deduction<'a>,
        patterns: &[Term<'a>],
        given: &[Term<'a>],
    ) -> bool {
        let mut all_match = patterns.len() == given.len();
        for (&pattern, &given) in patterns.iter().zip(given) {
            all_match &= self.deduce(deduction, pattern, given);
        }
        all_match
    }

    /// Deduces from one argument of a call, which may derive from the struct that the parameter
    /// asks for.
    fn deduce_from_argument(&self, deduction: &mut Deduction<'a>, pattern: Term<'a>, ty: Ty) {
        let mut ty = ty;
        if matches!(pattern, Term::Instance(..)) && self.cx.model.base_of(ty).is_some() {
            let mut lineage =
                std::iter::successors(Some(ty), |&derived| self.cx.model.base_of(derived));
            ty = lineage
                .find(|&base| self.deduce(&mut deduction.clone(), pattern, type_term(base)))
                .unwrap_or(ty);
        }
        self.deduce(deduction, pattern, type_term(ty));
    }

    /// The arguments of function template `id` for a call with arguments of these types. An
    /// explicit specialization also gives the type of its `result`.
    pub(super) fn deduce_call(
        &mut self,
        id: TemplateId,
        explicit: &[Option<TemplateArgument>],
        types: &[Ty],
        result: Option<Ty>,
    ) -> Result<Vec<Option<TemplateArgument>>, CallMismatch> {
        let pattern = self.cx.model.templates[id].declared;
        let TemplatedDecl::Function(written, _) = pattern.templated else {
            unreachable!("an overload is a function")
        };
        let signature = self.template_signature(id);
        let most = signature.params.len();
        let least = written
            .params
            .iter()
            .take(most)
            .take_while(|param| param.declarator.init.is_none())
            .count();
        if !(least..=most).contains(&types.len()) {
            return Err(CallMismatch::Count { least, most });
        }
        let mut deduction = Deduction::new(pattern.params.len(), explicit);
        let mut literals = Vec::new();
        for (&param, &ty) in signature.params.iter().zip(types) {
            if ty != ty.concrete() {
                literals.push((param, ty));
            } else if param.deduces(explicit.len()) {
                self.deduce_from_argument(&mut deduction, param, ty);
            }
        }
        if let Some(result) = result {
            self.deduce(&mut deduction, signature.result, type_term(result));
        }
        if let Some((index, Term::Known(second))) = deduction.conflict
            && let Some(Term::Known(first)) = deduction.found[index]
        {
            let name = pattern.params[index]
                .name
                .map_or("_", |name| &self.cx.symbols[name.name]);
            let [first, second] = [first, second].map(|argument| self.spell_argument(argument));
            return Err(CallMismatch::Other(format!(
                "`{name}` would be both `{first}` and `{second}`"
            )));
        }
        // A literal adapts to the other arguments, and decides only what they leave open. A float
        // goes first.
        literals.sort_by_key(|(_, ty)| !ty.element().is_float());
        for (param, ty) in literals {
            self.deduce(&mut deduction, param, type_term(ty.concrete()));
        }
        Ok(deduction.arguments())
    }

    /// Whether an argument must be converted for a parameter such as `vector<T, 3>`, which C++
    /// would match only exactly.
    pub fn needs_inexact_deduction(
        &mut self,
        id: TemplateId,
        params: &[Param],
        site: CallSite,
    ) -> bool {
        let explicit = site.name.args.map_or(0, <[_]>::len);
        self.template_signature(id)
            .params
            .iter()
            .zip(params)
            .zip(site.args)
            .any(|((term, param), arg)| {
                arg.ty.concrete() != param.ty
                    && !matches!(term, Term::Param(_))
                    && self.cx.model.base_distance(arg.ty, param.ty).is_none()
                    && term.deduces(explicit)
            })
    }
}
