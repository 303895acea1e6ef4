//! Deduces a function template's arguments from the types of a call's arguments.
//!
//! ```text
//! template <class T, int N> vector<T, N> scale(vector<T, N> v, T factor);
//! half3 h;
//! scale(h, 2.0);    // T = half and N = 3, from `h`. The literal adapts.
//! ```
//!
//! A *term* is a type as the template writes it, with the template's parameters left open.
//!
//! 1. Any explicit arguments, as in `scale<float>(…)`, fix the leading parameters.
//! 2. Each argument that is not a literal is matched against its parameter's term.
//! 3. If two of those disagree about a parameter, the template is not viable.
//! 4. The literals are matched last, and decide only the parameters that are still open. DXC would
//!    see a conflict between `half` and the literal above.
//!
//! A mismatch is not an error here. Overload resolution goes on to try the instance like any
//! function, and may convert the argument. A parameter that is still open takes its default, or
//! rules the template out, when the parameters are bound.

use super::deduction::Deduction;
use crate::sema::calls::{CallMismatch, CallSite, check_argument_count};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{TemplateArgument, TemplateId, TemplatedDecl, Term};
use crate::sema::tree::Param;
use crate::syntax::ast::TemplateParam;
use crate::types::Ty;

/// The types that a function template's arguments are deduced from.
#[derive(Clone, Copy)]
pub(super) struct GivenTypes<'t> {
    /// The types of a call's arguments, or of an explicit specialization's parameters.
    pub args: &'t [Ty],
    /// The result type of an explicit specialization. A call gives none.
    pub result: Option<Ty>,
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns the argument of each parameter of function template `id`, or `None` for a parameter
    /// that is neither `explicit` nor deduced.
    pub(super) fn deduce_function_arguments(
        &mut self,
        id: TemplateId,
        explicit: &[Option<TemplateArgument>],
        given: GivenTypes,
    ) -> Result<Vec<Option<TemplateArgument>>, CallMismatch> {
        let pattern = self.cx.model.templates[id].declared;
        let TemplatedDecl::Function(written, _) = pattern.templated else {
            unreachable!("an overload is a function")
        };
        let signature = self.template_signature(id);

        // `f(void)` has one parameter in its syntax, and none in its terms.
        let most = signature.params.len();
        let params = written.params.iter().take(most);
        let least = params
            .take_while(|param| param.declarator.init.is_none())
            .count();
        check_argument_count(given.args.len(), least, most)?;

        let mut deduction = Deduction::with_explicit(pattern.params.len(), explicit);
        let mut literals = Vec::new();
        for (&param, &ty) in signature.params.iter().zip(given.args) {
            // `concrete` changes only the type of a literal, to `int` or `float`.
            let is_literal = ty != ty.concrete();
            if is_literal {
                literals.push((param, ty));
            } else if param.deduces(explicit.len()) {
                let ty = self.matching_base(&deduction, param, ty).unwrap_or(ty);
                self.deduce(&mut deduction, param, Term::known_type(ty));
            }
        }
        if let Some(result) = given.result {
            self.deduce(&mut deduction, signature.result, Term::known_type(result));
        }
        self.reject_deduction_conflict(&deduction, pattern.params)?;

        // The first literal for an open parameter decides it, and conflicts no longer count. The
        // floats go first, so that `max2(1, 2.5)` deduces `float`.
        literals.sort_by_key(|(_, ty)| !ty.element().is_float());
        for (param, ty) in literals {
            self.deduce(&mut deduction, param, Term::known_type(ty.concrete()));
        }
        Ok(deduction.arguments())
    }

    /// Whether a call of an instance of template `id` must convert an argument for a parameter such
    /// as `vector<T, 3>`, which C++ would match only exactly. `params` are the instance's.
    pub fn needs_inexact_deduction(
        &mut self,
        id: TemplateId,
        params: &[Param],
        site: CallSite,
    ) -> bool {
        let explicit_count = site.name.args.unwrap_or(&[]).len();
        let terms = self.template_signature(id).params;

        for ((term, param), arg) in terms.iter().zip(params).zip(site.args) {
            // A plain `T` takes a literal of another type, and C++ too deduces from a base.
            let is_exact = arg.ty.concrete() == param.ty
                || matches!(term, Term::Param(_))
                || self.cx.model.base_distance(arg.ty, param.ty).is_some();
            if !is_exact && term.deduces(explicit_count) {
                return true;
            }
        }
        false
    }

    /// For a parameter such as `Base<T>` and an argument of a derived struct, returns the first
    /// type that matches the parameter among the struct and its bases. It leaves `deduction` as it
    /// is.
    fn matching_base(&self, deduction: &Deduction<'a>, param: Term<'a>, arg: Ty) -> Option<Ty> {
        let model = &self.cx.model;
        if !matches!(param, Term::Instance(..)) || model.base_of(arg).is_none() {
            return None;
        }
        std::iter::successors(Some(arg), |&derived| model.base_of(derived))
            .find(|&ty| self.deduce(&mut deduction.clone(), param, Term::known_type(ty)))
    }

    /// Fails if two arguments have deduced different things for one of `params`.
    fn reject_deduction_conflict(
        &self,
        deduction: &Deduction<'a>,
        params: &[TemplateParam],
    ) -> Result<(), CallMismatch> {
        if let Some(conflict) = deduction.conflict
            && let Term::Known(first) = conflict.first
            && let Term::Known(second) = conflict.second
        {
            let name = self.spell_template_param(&params[conflict.param]);
            let first = self.spell_argument(first);
            let second = self.spell_argument(second);
            let reason = format!("`{name}` would be both `{first}` and `{second}`");
            return Err(CallMismatch::Other(reason));
        }
        Ok(())
    }
}
