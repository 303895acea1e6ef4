//! Decides whether two terms stand for the same type, value or template.
//!
//! A *term* is a type, a value or a template as a tree, in which `Param(n)` is the template's
//! parameter number `n`.
//!
//! Terms are canonical, so they are compared part by part. The one difficulty is that a type with
//! no parameter in it is a single `Known` term, which must be *unfolded* to show its parts:
//!
//! ```text
//! Known(float3)    unfolds to    Instance(vector, [Known(float), Known(3)])
//! Known(int[2])    unfolds to    Array(Known(int), Known(2))
//! ```
//!
//! A type is unfolded one level at a time, and only as far as the other term goes. Deduction
//! unfolds types in the same way.

use crate::sema::declarations::DeclChecker;
use crate::sema::model::{BuiltinTemplate, QualifiedType, TemplateArgument, TemplateName, Term};
use crate::types::{Ty, TyKind};

/// For each parameter of a template, the term that takes its place, if it has one.
type Substitution<'s, 'a> = &'s [Option<Term<'a>>];

impl<'a> DeclChecker<'a, '_, '_> {
    /// Whether two terms are the same, apart from `row_major` and `column_major`.
    pub(super) fn is_same_term(&self, left: Term<'a>, right: Term<'a>) -> bool {
        self.compare_terms(left, right, None)
    }

    /// Whether two lists have the same terms.
    pub(super) fn are_same_terms(&self, left: &[Term<'a>], right: &[Term<'a>]) -> bool {
        self.compare_term_lists(left, right, None)
    }

    /// Whether two lists have the same terms once the parameters in `left` are replaced. Both lists
    /// must have matched the arguments of one instance.
    pub(super) fn are_same_terms_after(
        &self,
        substitution: Substitution<'_, 'a>,
        left: &[Term<'a>],
        right: &[Term<'a>],
    ) -> bool {
        self.compare_term_lists(left, right, Some(substitution))
    }

    /// Returns a known type as a term with the same outermost form as `like`: a `const` type, an
    /// array or an instance. If `term` is no known type of that form, it is returned as it is.
    pub(super) fn unfold_like(&self, term: Term<'a>, like: Term<'a>) -> Term<'a> {
        let qualified = match (term, like) {
            (Term::Known(TemplateArgument::Type(qualified)), _) if !qualified.is_reference => {
                qualified
            }
            (Term::Array(..), Term::Const(_)) => return self.with_const_outermost(term),
            _ => return term,
        };
        let unfolded = match like {
            Term::Const(_) if qualified.is_const => Some(self.unfold_const(qualified)),
            Term::Array(..) => self.unfold_array(qualified),
            Term::Instance(..) if !qualified.is_const => self.unfold_instance(qualified.ty),
            _ => None,
        };
        unfolded.unwrap_or(term)
    }

    /// Whether two terms are the same. A `substitution` first replaces the parameters in `left`.
    fn compare_terms(
        &self,
        left: Term<'a>,
        right: Term<'a>,
        substitution: Option<Substitution<'_, 'a>>,
    ) -> bool {
        if let Some(substitution) = substitution {
            match (left, right) {
                (Term::Param(index), _) => {
                    let replacement = substitution[index];
                    return replacement.is_some_and(|term| self.compare_terms(term, right, None));
                }
                // Terms are never evaluated. But both have matched the same arguments, so an
                // expression that has become a constant must equal the constant on the right.
                (Term::Computed(..), Term::Known(_)) => {
                    return becomes_constant(left, substitution);
                }
                _ => {}
            }
        }

        let same =
            |left: &Term<'a>, right: &Term<'a>| self.compare_terms(*left, *right, substitution);
        match (self.unfold_like(left, right), self.unfold_like(right, left)) {
            (Term::Known(left), Term::Known(right)) => {
                left.without_layout_keywords() == right.without_layout_keywords()
            }
            (Term::Param(left), Term::Param(right)) => left == right,
            (Term::Const(left), Term::Const(right)) => same(left, right),
            (Term::Array(left, None), Term::Array(right, None)) => same(left, right),
            (Term::Array(left, Some(left_length)), Term::Array(right, Some(right_length))) => {
                same(left, right) && same(left_length, right_length)
            }
            (Term::Instance(left, left_args), Term::Instance(right, right_args)) => {
                same(left, right) && self.compare_term_lists(left_args, right_args, substitution)
            }
            (Term::Computed(left, left_operands), Term::Computed(right, right_operands)) => {
                left == right
                    && self.compare_term_lists(left_operands, right_operands, substitution)
            }
            _ => false,
        }
    }

    /// Whether two lists have the same length, and `compare_terms` holds for each pair.
    fn compare_term_lists(
        &self,
        left: &[Term<'a>],
        right: &[Term<'a>],
        substitution: Option<Substitution<'_, 'a>>,
    ) -> bool {
        let mut pairs = left.iter().zip(right);
        left.len() == right.len()
            && pairs.all(|(&left, &right)| self.compare_terms(left, right, substitution))
    }

    /// Returns an array of `const` elements as a `const` array, which C++ takes for the same type.
    fn with_const_outermost(&self, term: Term<'a>) -> Term<'a> {
        let bump = self.cx.bump;
        match term {
            Term::Array(element, length) => match self.with_const_outermost(*element) {
                Term::Const(element) => Term::Const(bump.alloc(Term::Array(element, length))),
                _ => term,
            },
            Term::Known(TemplateArgument::Type(qualified)) if qualified.is_const => {
                self.unfold_const(qualified)
            }
            _ => term,
        }
    }

    /// Unfolds `const T` into the keyword and `T`.
    fn unfold_const(&self, qualified: QualifiedType) -> Term<'a> {
        let inner = Term::known_type(QualifiedType {
            is_const: false,
            ..qualified
        });
        Term::Const(self.cx.bump.alloc(inner))
    }

    /// Unfolds an array into its element and its length. The array's keywords go to the element.
    fn unfold_array(&self, qualified: QualifiedType) -> Option<Term<'a>> {
        let TyKind::Array(ty, length) = self.types().kind(qualified.ty) else {
            return None;
        };
        let bump = self.cx.bump;
        let element = bump.alloc(Term::known_type(QualifiedType { ty, ..qualified }));
        let length = length.map(|length| &*bump.alloc(Term::known_value(length.into())));
        Some(Term::Array(element, length))
    }

    /// Unfolds an instance of a declared or built-in template into the template and its arguments.
    fn unfold_instance(&self, ty: Ty) -> Option<Term<'a>> {
        if let Some((builtin, args)) = self.cx.model.builtins.spirv_instances.get(&ty) {
            return Some(self.known_instance_term(TemplateName::Builtin(*builtin), args));
        }
        if let Some(record) = self.types().as_struct(ty) {
            let (id, args) = self.cx.model.records[record].instance_of?;
            return Some(self.known_instance_term(TemplateName::Declared(id), args));
        }
        let (builtin, args) = BuiltinTemplate::of(self.types(), ty)?;
        Some(self.known_instance_term(TemplateName::Builtin(builtin), &args))
    }

    /// Returns the term `template<args>`, in which nothing depends on a parameter.
    fn known_instance_term(&self, template: TemplateName, args: &[TemplateArgument]) -> Term<'a> {
        let bump = self.cx.bump;
        let template = bump.alloc(Term::known_template(template));
        let args = bump.alloc_slice_fill_iter(args.iter().copied().map(Term::Known));
        Term::Instance(template, args)
    }
}

/// Whether the substitution replaces each parameter in `term` by something known.
fn becomes_constant(term: Term, substitution: Substitution) -> bool {
    let mut stays_dependent = |part: Term| match part {
        Term::Param(index) => !matches!(substitution[index], Some(Term::Known(_))),
        _ => false,
    };
    !term.any(&mut stays_dependent)
}
