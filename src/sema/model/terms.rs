//! Types and values as a template's declaration writes them, before its parameters have arguments.
//!
//! A [`Term`] is what C++ calls a dependent type in canonical form. Parameters are numbered,
//! aliases are expanded, default arguments are filled in, and every part that depends on no
//! parameter is evaluated. So with `template <class T> using Pair = vector<T, 2>`, both `Pair<U>`
//! and `vector<U, 1 + 1>` are `vector<#0, 2>`. Deduction, partial ordering and the matching of a
//! definition to its declaration all work on terms.

use super::templates::TemplateArgument;
use crate::base::Symbol;
use crate::syntax::ast::{BinaryOp, UnaryOp};

/// A type, a value or a template, which may mention the parameters of the template that it is in.
#[derive(Clone, Copy, Debug)]
pub enum Term<'a> {
    /// Something that depends on no parameter.
    Known(TemplateArgument),
    /// One of the template's own parameters, by its position.
    Param(usize),
    /// A type with the keyword `const`.
    Const(&'a Term<'a>),
    /// The element, and the length if there is one.
    Array(&'a Term<'a>, Option<&'a Term<'a>>),
    /// A template, which may itself be a parameter, and all its arguments.
    Instance(&'a Term<'a>, &'a [Term<'a>]),
    /// Something like `N + 1` or `typename T::type`, from which no argument can be deduced.
    Computed(TermOperation, &'a [Term<'a>]),
}

impl<'a> Term<'a> {
    /// Whether `test` holds for the term or for any term inside it.
    pub fn any(self, test: &mut impl FnMut(Term<'a>) -> bool) -> bool {
        test(self)
            || match self {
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

    /// Whether matching the term would find a parameter other than the first `explicit` ones.
    pub fn deduces(self, explicit: usize) -> bool {
        match self {
            Term::Known(_) | Term::Computed(..) => false,
            Term::Param(index) => index >= explicit,
            Term::Const(inner) => inner.deduces(explicit),
            Term::Array(element, length) => {
                element.deduces(explicit) || length.is_some_and(|length| length.deduces(explicit))
            }
            Term::Instance(template, args) => {
                template.deduces(explicit) || args.iter().any(|arg| arg.deduces(explicit))
            }
        }
    }
}

/// What a [`Term::Computed`] does with its operands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TermOperation {
    /// `operands[0]::name<operands[1..]>`, or the same after a dot.
    Member(Symbol),
    /// The name of a function, a variable or `__decltype`, with any template arguments as the
    /// operands.
    Name(Symbol),
    Unary(UnaryOp),
    Binary(BinaryOp),
    Conditional,
    Call,
    Cast,
    SizeOf,
    /// Any other expression, and whatever has an error or is too large to keep.
    Other,
}

/// The terms of a function template's declaration.
#[derive(Clone, Copy)]
pub struct SignatureTerms<'a> {
    /// The type of each template parameter that is a value.
    pub value_types: &'a [Term<'a>],
    /// The types of the function's parameters, without `const`.
    pub params: &'a [Term<'a>],
    pub result: Term<'a>,
}
