//! Types and values as a template's declaration writes them, before its parameters have arguments.
//!
//! A *term* is what C++ calls a dependent type or value, in canonical form. Parameters are
//! numbered, aliases are expanded, default arguments are filled in, and what depends on no
//! parameter is evaluated. So two spellings of one type give equal terms:
//!
//! ```text
//! template <class T> using Pair = vector<T, 2>;
//! template <class U> void f(Pair<U> pair);            // Instance(vector, [Param(0), Known(2)])
//! template <class V> void f(vector<V, 1 + 1> pair);   // the same term, so the same template
//! ```
//!
//! Deduction, partial ordering and the matching of a definition to its declaration all work on
//! terms. They are in `sema::templates`, which also builds the terms from syntax.

use super::qualified_type::QualifiedType;
use super::templates::{TemplateArgument, TemplateName};
use crate::base::Symbol;
use crate::syntax::ast::{BinaryOp, UnaryOp};

/// A type, a value or a template, which may mention the parameters of the template that it is in.
#[derive(Clone, Copy, Debug)]
pub enum Term<'a> {
    /// A type, a value or a template that depends on no parameter.
    Known(TemplateArgument),
    /// One of the template's own parameters, by its position.
    Param(usize),
    /// A type with the keyword `const`.
    Const(&'a Term<'a>),
    /// An array type: its element, and its length unless it is written with `[]`.
    Array(&'a Term<'a>, Option<&'a Term<'a>>),
    /// An instance of a template: the template, which may itself be a parameter, and its arguments.
    Instance(&'a Term<'a>, &'a [Term<'a>]),
    /// An operation on other terms, such as `N + 1` or `typename T::type`. No argument can be
    /// deduced from it: C++ calls it a non-deduced context.
    Computed(TermOperation, &'a [Term<'a>]),
}

impl<'a> Term<'a> {
    /// Returns the term for a type that depends on no parameter.
    pub fn known_type(ty: impl Into<QualifiedType>) -> Self {
        Term::Known(TemplateArgument::Type(ty.into()))
    }

    /// Returns the term for an integer that depends on no parameter.
    pub fn known_value(number: i64) -> Self {
        Term::Known(TemplateArgument::Value(number))
    }

    /// Returns the term for a template that is not a parameter.
    pub fn known_template(template: TemplateName) -> Self {
        Term::Known(TemplateArgument::Template(template))
    }

    /// Whether `test` holds for the term or for any term inside it. The terms are visited from the
    /// outside in and from left to right, until `test` first holds.
    pub fn any(self, test: &mut impl FnMut(Term<'a>) -> bool) -> bool {
        if test(self) {
            return true;
        }
        match self {
            Term::Known(_) | Term::Param(_) => false,
            Term::Const(inner) => inner.any(test),
            Term::Array(element, length) => {
                element.any(test) || length.is_some_and(|length| length.any(test))
            }
            Term::Instance(template, args) => {
                template.any(test) || args.iter().any(|arg| arg.any(test))
            }
            Term::Computed(_, operands) => operands.iter().any(|operand| operand.any(test)),
        }
    }

    /// Whether matching the term against a type would deduce some parameter. The first
    /// `explicit_count` parameters do not count, because the call writes their arguments.
    pub fn deduces(self, explicit_count: usize) -> bool {
        let deduces = |part: &Term| part.deduces(explicit_count);
        match self {
            Term::Known(_) | Term::Computed(..) => false,
            Term::Param(index) => index >= explicit_count,
            Term::Const(inner) => deduces(inner),
            Term::Array(element, length) => deduces(element) || length.is_some_and(deduces),
            Term::Instance(template, args) => deduces(template) || args.iter().any(deduces),
        }
    }
}

/// What a [`Term::Computed`] does with its operands. The operation is never carried out: it only
/// tells two terms apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TermOperation {
    /// `owner::name<args>` or `owner.name<args>`. The operands are the owner and any arguments.
    Member(Symbol),
    /// The name of a function, a variable or `__decltype`. The operands are any template arguments.
    Name(Symbol),
    Unary(UnaryOp),
    Binary(BinaryOp),
    /// `test ? then : otherwise`.
    Conditional,
    /// A call. The operands are the callee and then the arguments.
    Call,
    /// A cast. The operands are the type and the value.
    Cast,
    SizeOf,
    /// Any other expression. With no operands, it stands for syntax that has an error or is too
    /// large to keep.
    Other,
}

/// The terms of a function template's declaration.
#[derive(Clone, Copy)]
pub struct SignatureTerms<'a> {
    /// The type of each template parameter that is a value, such as the `int` of `int N`.
    pub value_types: &'a [Term<'a>],
    /// The types of the function's parameters, without `const`.
    pub params: &'a [Term<'a>],
    /// The function's result type, without `const`.
    pub result: Term<'a>,
}
