//! Builds the terms of the types and the expressions in a template's declaration.
//!
//! Syntax is *dependent* if it names a template parameter. The functions called `dependent_…`
//! return `None` for syntax that does not, so that the caller can evaluate the largest such part in
//! one piece:
//!
//! ```text
//! N + 2 * 3    `2`, `3` and `2 * 3` each give None, and `N` gives Param(0).
//!              So the sum is dependent, and evaluates its other operand: Param(0) + Known(6).
//! ```
//!
//! Types and expressions are both passed as a [`TemplateArg`], which is either of the two.

use super::environment::{TermEnvironment, UNKNOWN_TERM};
use crate::sema::context::Checker;
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{Entity, LookupFilter, TemplatedDecl, Term, TermOperation};
use crate::sema::names::Resolution;
use crate::syntax::ast::{self, ExprKind, Modifiers, TemplateArg, TemplateParam, TypeKind};

/// A list of operands or template arguments, in which only the dependent items have terms so far.
pub struct PartialTermList<'w, 'a> {
    pub written: &'w [TemplateArg<'a>],
    /// For each item of `written`, its term if it is dependent.
    pub dependent: Vec<Option<Term<'a>>>,
}

impl PartialTermList<'_, '_> {
    /// Whether any item is dependent.
    pub fn is_dependent(&self) -> bool {
        self.dependent.iter().any(Option::is_some)
    }
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns the term of a type or an expression, whether or not it is dependent.
    pub(super) fn build_term(
        &mut self,
        written: TemplateArg<'a>,
        env: TermEnvironment<'_, 'a>,
    ) -> Term<'a> {
        match self.dependent_term(written, env) {
            Some(term) => term,
            None => self.evaluate_to_term(written, None),
        }
    }

    /// Returns the term of a declared type: `element` with the array `dimensions` after the name.
    pub(super) fn declarator_term(
        &mut self,
        element: &'a ast::Type<'a>,
        dimensions: &[ast::Dimension<'a>],
        env: TermEnvironment<'_, 'a>,
    ) -> Term<'a> {
        let bump = self.cx.bump;
        let mut term = self.build_term(TemplateArg::Type(element), env);

        // `T a[2][3]` is two arrays of three, so the last dimension is the innermost.
        for dimension in dimensions.iter().rev() {
            let length = dimension
                .length
                .map(|written| &*bump.alloc(self.build_term(TemplateArg::Expr(written), env)));
            term = Term::Array(bump.alloc(term), length);
        }
        term
    }

    /// Returns the term of dependent syntax, or `None` if the syntax can be evaluated.
    pub(super) fn dependent_term(
        &mut self,
        written: TemplateArg<'a>,
        env: TermEnvironment<'_, 'a>,
    ) -> Option<Term<'a>> {
        if !env.spend(1) {
            return Some(UNKNOWN_TERM);
        }
        match written {
            TemplateArg::Type(ty) => self.dependent_type_term(ty, env),
            TemplateArg::Expr(expr) => self.dependent_expression_term(expr, env),
        }
    }

    /// Returns the term of syntax that is not dependent, by checking it tentatively. If the syntax
    /// is the argument of a known parameter, that is `param`.
    pub(super) fn evaluate_to_term(
        &mut self,
        written: TemplateArg<'a>,
        param: Option<&TemplateParam<'a>>,
    ) -> Term<'a> {
        // The syntax may be a part of the operand of `__decltype`, so no call in it is ever made.
        let evaluated = self.expressions().unevaluated(|this| {
            this.tentatively(|this| this.declarations().resolve_argument_for(param, written))
        });
        if let Ok(argument) = evaluated {
            return Term::Known(argument);
        }
        // A name that is neither a type nor a constant integer, such as the function in `f(N)`, is
        // compared by its spelling.
        if let TemplateArg::Expr(expr) = written
            && let ExprKind::Name(name) = expr.kind
        {
            return Term::Computed(TermOperation::Name(name), &[]);
        }
        UNKNOWN_TERM
    }

    /// Builds the terms of the dependent items of a list, and leaves the others unevaluated.
    pub(super) fn begin_term_list<'w>(
        &mut self,
        written: &'w [TemplateArg<'a>],
        env: TermEnvironment<'_, 'a>,
    ) -> PartialTermList<'w, 'a> {
        let mut dependent = Vec::with_capacity(written.len());
        for &item in written {
            dependent.push(self.dependent_term(item, env));
        }
        PartialTermList { written, dependent }
    }

    /// Evaluates the items of a list that are not dependent, and returns the terms of all items.
    pub(super) fn finish_term_list(&mut self, list: &PartialTermList<'_, 'a>) -> &'a [Term<'a>] {
        let mut terms = Vec::with_capacity(list.written.len());
        for (&item, dependent) in list.written.iter().zip(&list.dependent) {
            terms.push(dependent.unwrap_or_else(|| self.evaluate_to_term(item, None)));
        }
        self.cx.bump.alloc_slice_copy(&terms)
    }

    /// Returns the terms of all the items of a list, if any item is dependent.
    fn dependent_term_list(
        &mut self,
        written: &[TemplateArg<'a>],
        env: TermEnvironment<'_, 'a>,
    ) -> Option<&'a [Term<'a>]> {
        let list = self.begin_term_list(written, env);
        if !list.is_dependent() {
            return None;
        }
        Some(self.finish_term_list(&list))
    }

    /// Returns the term of a dependent type. Of its keywords, only `const` is kept.
    fn dependent_type_term(
        &mut self,
        ty: &'a ast::Type<'a>,
        env: TermEnvironment<'_, 'a>,
    ) -> Option<Term<'a>> {
        let term = match &ty.kind {
            TypeKind::Named(path) | TypeKind::Elaborated(path) => {
                self.dependent_path_term(path, env)?
            }
            // `struct Box<T>` without braces is only a name.
            TypeKind::Struct(record)
                if record.members.is_none()
                    && let Some(path) = &record.name =>
            {
                self.dependent_path_term(path, env)?
            }
            TypeKind::Array(element, dimensions) => self.declarator_term(element, dimensions, env),
            TypeKind::Struct(_) | TypeKind::Enum(_) => UNKNOWN_TERM,
        };

        if ty.modifiers.contains(Modifiers::CONST) && !matches!(term, Term::Const(_)) {
            return Some(Term::Const(self.cx.bump.alloc(term)));
        }
        Some(term)
    }

    /// Returns the term of a dependent expression. In a template's argument, the parser also gives
    /// a type such as `T` or `T[2]` as an expression.
    fn dependent_expression_term(
        &mut self,
        expr: &'a ast::Expr<'a>,
        env: TermEnvironment<'_, 'a>,
    ) -> Option<Term<'a>> {
        match expr.kind {
            ExprKind::Name(name) => env.term_for(name),
            ExprKind::Path(path) => self.dependent_path_term(path, env),
            ExprKind::Paren(inner) => self.dependent_term(TemplateArg::Expr(inner), env),
            ExprKind::Index(..) => self.dependent_subscript_term(expr, env),
            _ => {
                let (operation, operands) = split_operation(expr)?;
                let operands = self.dependent_term_list(&operands, env)?;
                Some(Term::Computed(operation, operands))
            }
        }
    }

    /// Returns the term of dependent subscripts. They are nearly always an array type, `T[N][2]`.
    fn dependent_subscript_term(
        &mut self,
        mut expr: &'a ast::Expr<'a>,
        env: TermEnvironment<'_, 'a>,
    ) -> Option<Term<'a>> {
        // List the subscripts from the last to the first, and then what they apply to: `2, N, T`.
        let mut parts = Vec::new();
        while let ExprKind::Index(inner, subscript) = expr.kind {
            parts.push(TemplateArg::Expr(subscript));
            expr = inner;
        }
        parts.push(TemplateArg::Expr(expr));
        let (&base, subscripts) = self.dependent_term_list(&parts, env)?.split_last()?;

        // An element of a table of constants, `sizes[N]`, is a value and no array type.
        let bump = self.cx.bump;
        if matches!(base, Term::Computed(..)) && !self.is_type_without_typename(expr, env) {
            let operands = bump.alloc_slice_copy(&[&[base], subscripts].concat());
            return Some(Term::Computed(TermOperation::Other, operands));
        }

        let mut term = base;
        for length in subscripts {
            term = Term::Array(bump.alloc(term), Some(length));
        }
        Some(term)
    }

    /// Whether an expression whose term is computed is a type all the same: a parameter that stands
    /// for one, an alias template or `__decltype`. A member such as `T::sizes` is a value.
    fn is_type_without_typename(
        &mut self,
        expr: &ast::Expr<'a>,
        env: TermEnvironment<'_, 'a>,
    ) -> bool {
        let path = match expr.kind {
            ExprKind::Name(name) => return env.term_for(name).is_some(),
            ExprKind::Path(path) => path,
            _ => return false,
        };
        match self.tentatively(|this| this.resolve_path(path, LookupFilter::Template)) {
            Ok(Resolution::Declared(Entity::Template(id))) => {
                let templated = self.cx.model.templates[id].declared.templated;
                matches!(templated, TemplatedDecl::Alias(..))
            }
            Ok(resolution) => resolution.is_type(),
            Err(_) => false,
        }
    }
}

/// Returns the operation and the operands of an operator, a call, a cast or a `sizeof`. Any other
/// expression gives `None`.
fn split_operation<'a>(expr: &ast::Expr<'a>) -> Option<(TermOperation, Vec<TemplateArg<'a>>)> {
    use TemplateArg::{Expr, Type};
    let split = match expr.kind {
        ExprKind::Unary(op, operand) => (TermOperation::Unary(op), vec![Expr(operand)]),
        ExprKind::Binary(op, left, right) => {
            (TermOperation::Binary(op), vec![Expr(left), Expr(right)])
        }
        ExprKind::Assign(_, left, right) | ExprKind::Comma(left, right) => {
            (TermOperation::Other, vec![Expr(left), Expr(right)])
        }
        ExprKind::Conditional(parts) => (TermOperation::Conditional, parts.map(Expr).to_vec()),
        ExprKind::Call(call) => {
            let mut operands = vec![Expr(call.callee)];
            operands.extend(call.args.iter().map(|&arg| Expr(arg)));
            (TermOperation::Call, operands)
        }
        ExprKind::Member(object, name) => {
            let operands = [&[Expr(object)], name.args().unwrap_or(&[])].concat();
            (TermOperation::Member(name.ident.name), operands)
        }
        ExprKind::Cast(cast) => (TermOperation::Cast, vec![Type(cast.ty), Expr(cast.operand)]),
        ExprKind::SizeOf(operand) => (TermOperation::SizeOf, vec![Expr(operand)]),
        ExprKind::SizeOfType(ty) => (TermOperation::SizeOf, vec![Type(ty)]),

        ExprKind::Name(_)
        | ExprKind::Path(_)
        | ExprKind::Paren(_)
        | ExprKind::Index(..)
        | ExprKind::Literal(_)
        | ExprKind::String(_)
        | ExprKind::This
        | ExprKind::List(_)
        | ExprKind::Error => return None,
    };
    Some(split)
}
