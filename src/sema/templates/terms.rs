//! Types and values as a template's declaration writes them, before its parameters have arguments.
//!
//! A [`Term`] is what C++ calls a dependent type in canonical form. Parameters are numbered, aliases are expanded, default
//! arguments are filled in, and every part that depends on no parameter is evaluated. So with
//! `template <class T> using Pair = vector<T, 2>`, both `Pair<U>` and `vector<U, 1 + 1>` are `vector<#0, 2>`.
//! Deduction, partial ordering and the matching of a definition to its declaration all work on terms.

use std::cell::Cell;

use super::{Argument, Pattern, Subject, TemplateId, TemplateName};
use crate::base::Symbol;
use crate::sema::Checker;
use crate::sema::scopes::Wanted;
use crate::syntax::ast::{
    self, BinaryOp, ExprKind, Modifiers, TemplateArg, TemplateParamKind, TypeKind, UnaryOp,
};

#[derive(Clone, Copy, Debug)]
pub enum Term<'a> {
    Known(Argument),
    /// One of the template's own parameters, by its position.
    Param(usize),
    Const(&'a Term<'a>),
    /// The element, and the length if there is one.
    Array(&'a Term<'a>, Option<&'a Term<'a>>),
    /// A template, which may itself be a parameter, and all its arguments.
    Instance(&'a Term<'a>, &'a [Term<'a>]),
    /// Something like `N + 1` or `typename T::type`, from which no argument can be deduced.
    Computed(Operation, &'a [Term<'a>]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    /// `operands[0]::name<operands[1..]>`, or the same after a dot.
    Member(Symbol),
    /// The name of a function, a variable or `__decltype`, with any template arguments as the operands.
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

const UNKNOWN: Term = Term::Computed(Operation::Other, &[]);

/// Each alias may double a term, so one declaration may build only this many nodes.
const MOST_NODES: usize = 4096;
/// An alias or a default argument counts as this many nodes, which bounds the depth of one that names itself.
const EXPANSION_COST: usize = 16;

/// The terms of a function template's declaration.
#[derive(Clone, Copy)]
pub struct Signature<'a> {
    /// The type of each template parameter that is a value.
    pub value_types: &'a [Term<'a>],
    /// The types of the function's parameters, without `const`.
    pub params: &'a [Term<'a>],
    pub result: Term<'a>,
}

/// What the names of template parameters stand for while syntax is turned into terms.
#[derive(Clone, Copy)]
struct Environment<'e, 'a> {
    params: &'a [ast::TemplateParam<'a>],
    /// A term for each of the leading parameters.
    terms: &'e [Term<'a>],
    nodes_left: &'e Cell<usize>,
}

impl<'a> Environment<'_, 'a> {
    fn spend(self, nodes: usize) -> bool {
        self.nodes_left
            .set(self.nodes_left.get().saturating_sub(nodes));
        self.nodes_left.get() > 0
    }

    fn lookup(self, name: Symbol) -> Option<Term<'a>> {
        let index = self
            .params
            .iter()
            .position(|param| param.name.is_some_and(|param| param.name == name))?;
        let term = *self.terms.get(index)?;
        let is_too_large = term.any(&mut |_| !self.spend(1));
        Some(if is_too_large { UNKNOWN } else { term })
    }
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

impl<'a> Checker<'a, '_> {
    /// Runs `build` where the pattern was declared, with each of its parameters standing for itself.
    fn with_own_params<T>(
        &mut self,
        pattern: Pattern<'a>,
        build: impl FnOnce(&mut Self, Environment<'_, 'a>) -> T,
    ) -> T {
        let terms: Vec<Term> = (0..pattern.params.len()).map(Term::Param).collect();
        let environment = Environment {
            params: pattern.params,
            terms: &terms,
            nodes_left: &Cell::new(MOST_NODES),
        };
        let scope = self.parameter_scope(pattern.scope, pattern.horizon);
        self.in_scope(scope, |this| build(this, environment))
    }

    pub(super) fn signature_of(&mut self, id: TemplateId) -> Signature<'a> {
        if let Some(known) = self.templates[id].signature {
            return known;
        }
        let signature = self.signature_terms(self.templates[id].declared);
        self.templates.declared[id].signature = Some(signature);
        signature
    }

    pub(super) fn signature_terms(&mut self, pattern: Pattern<'a>) -> Signature<'a> {
        let Subject::Function(function, _) = pattern.subject else {
            unreachable!("only a function has a signature")
        };
        self.with_own_params(pattern, |this, environment| {
            let mut params = Vec::new();
            for param in function.params {
                let term = this.declarator_term(param.ty, param.declarator.dimensions, environment);
                if !matches!(term, Term::Known(Argument::Type(qualified)) if qualified.ty == crate::types::Ty::VOID) {
                    params.push(this.without_const(term));
                }
            }
            let result = this.declarator_term(function.result, function.result_dimensions, environment);
            let mut value_types = Vec::new();
            for param in pattern.params {
                if let TemplateParamKind::Value(ty) = param.kind {
                    value_types.push(this.term(TemplateArg::Type(ty), environment));
                }
            }
            Signature {
                value_types: this.bump.alloc_slice_copy(&value_types),
                params: this.bump.alloc_slice_copy(&params),
                result: this.without_const(result),
            }
        })
    }

    /// The arguments that a specialization, or a member's definition, writes after the name of template `id`.
    pub(super) fn argument_terms(
        &mut self,
        id: TemplateId,
        pattern: Pattern<'a>,
        written: &[TemplateArg<'a>],
    ) -> &'a [Term<'a>] {
        self.with_own_params(pattern, |this, environment| {
            let dependent: Vec<_> = written
                .iter()
                .map(|&arg| this.dependent_term(arg, environment))
                .collect();
            this.all_arguments(TemplateName::Declared(id), written, &dependent, environment)
        })
    }

    /// Whether a path names any of the pattern's parameters.
    pub(super) fn is_dependent_path(&mut self, pattern: Pattern<'a>, path: &ast::Path<'a>) -> bool {
        self.with_own_params(pattern, |this, environment| {
            this.path_term(path, environment).is_some()
        })
    }

    fn without_const(&self, term: Term<'a>) -> Term<'a> {
        match term {
            Term::Const(inner) => self.without_const(*inner),
            Term::Array(element, length) => {
                Term::Array(self.bump.alloc(self.without_const(*element)), length)
            }
            Term::Known(Argument::Type(qualified)) => {
                Term::Known(Argument::Type(qualified.ty.into()))
            }
            _ => term,
        }
    }

    fn term(&mut self, written: TemplateArg<'a>, environment: Environment<'_, 'a>) -> Term<'a> {
        self.dependent_term(written, environment)
            .unwrap_or_else(|| self.evaluated(written, None))
    }

    /// The term for syntax that names no parameter. It is the argument of `param`, if that is given.
    fn evaluated(
        &mut self,
        written: TemplateArg<'a>,
        param: Option<&ast::TemplateParam<'a>>,
    ) -> Term<'a> {
        match (
            self.trial(|this| this.argument_for(param, written)),
            written,
        ) {
            (Ok(argument), _) => Term::Known(argument),
            (
                Err(_),
                TemplateArg::Expr(&ast::Expr {
                    kind: ExprKind::Name(name),
                    ..
                }),
            ) => Term::Computed(Operation::Name(name), &[]),
            (Err(_), _) => UNKNOWN,
        }
    }

    fn declarator_term(
        &mut self,
        element: &'a ast::Type<'a>,
        dimensions: &[ast::Dimension<'a>],
        environment: Environment<'_, 'a>,
    ) -> Term<'a> {
        let mut term = self.term(TemplateArg::Type(element), environment);
        for dimension in dimensions.iter().rev() {
            let length = dimension
                .length
                .map(|length| self.term(TemplateArg::Expr(length), environment));
            term = Term::Array(
                self.bump.alloc(term),
                length.map(|length| &*self.bump.alloc(length)),
            );
        }
        term
    }

    /// The term for syntax that names a parameter, or `None` if it names none and so can be evaluated.
    fn dependent_term(
        &mut self,
        written: TemplateArg<'a>,
        environment: Environment<'_, 'a>,
    ) -> Option<Term<'a>> {
        if !environment.spend(1) {
            return Some(UNKNOWN);
        }
        let ty = match written {
            TemplateArg::Expr(expr) => return self.expression_term(expr, environment),
            TemplateArg::Type(ty) => ty,
        };
        let term = match ty.kind {
            TypeKind::Named(ref path) | TypeKind::Elaborated(ref path) => {
                self.path_term(path, environment)?
            }
            TypeKind::Struct(ast::Struct {
                name: Some(path),
                members: None,
                ..
            }) => self.path_term(path, environment)?,
            TypeKind::Array(element, dimensions) => {
                self.declarator_term(element, dimensions, environment)
            }
            TypeKind::Struct(_) | TypeKind::Enum(_) => UNKNOWN,
        };
        let gains_const =
            ty.modifiers.contains(Modifiers::CONST) && !matches!(term, Term::Const(_));
        Some(if gains_const {
            Term::Const(self.bump.alloc(term))
        } else {
            term
        })
    }

    fn expression_term(
        &mut self,
        expr: &'a ast::Expr<'a>,
        environment: Environment<'_, 'a>,
    ) -> Option<Term<'a>> {
        use TemplateArg::{Expr, Type};
        let (operation, operands) = match expr.kind {
            ExprKind::Name(name) => return environment.lookup(name),
            ExprKind::Path(path) => return self.path_term(path, environment),
            ExprKind::Paren(inner) => return self.dependent_term(Expr(inner), environment),
            ExprKind::Index(..) => return self.array_term(expr, environment),
            ExprKind::Literal(_)
            | ExprKind::String(_)
            | ExprKind::This
            | ExprKind::List(_)
            | ExprKind::Error => {
                return None;
            }
            ExprKind::Unary(op, operand) => (Operation::Unary(op), vec![Expr(operand)]),
            ExprKind::Binary(op, left, right) => {
                (Operation::Binary(op), vec![Expr(left), Expr(right)])
            }
            ExprKind::Assign(_, left, right) | ExprKind::Comma(left, right) => {
                (Operation::Other, vec![Expr(left), Expr(right)])
            }
            ExprKind::Conditional(parts) => (Operation::Conditional, parts.map(Expr).to_vec()),
            ExprKind::Call(call) => (
                Operation::Call,
                [call.callee]
                    .iter()
                    .chain(call.args)
                    .map(|&part| Expr(part))
                    .collect(),
            ),
            ExprKind::Member(object, name) => (
                Operation::Member(name.ident.name),
                [&[Expr(object)], name.args().unwrap_or(&[])].concat(),
            ),
            ExprKind::Cast(cast) => (Operation::Cast, vec![Type(cast.ty), Expr(cast.operand)]),
            ExprKind::SizeOf(operand) => (Operation::SizeOf, vec![Expr(operand)]),
            ExprKind::SizeOfType(ty) => (Operation::SizeOf, vec![Type(ty)]),
        };
        Some(Term::Computed(
            operation,
            self.dependent_list(&operands, environment)?,
        ))
    }

    /// The terms of all of `written`, if any of them is dependent.
    fn dependent_list(
        &mut self,
        written: &[TemplateArg<'a>],
        environment: Environment<'_, 'a>,
    ) -> Option<&'a [Term<'a>]> {
        let dependent: Vec<_> = written
            .iter()
            .map(|&arg| self.dependent_term(arg, environment))
            .collect();
        if dependent.iter().all(Option::is_none) {
            return None;
        }
        Some(self.completed_list(written, &dependent))
    }

    /// Evaluates the items of `written` that have no `dependent` term.
    fn completed_list(
        &mut self,
        written: &[TemplateArg<'a>],
        dependent: &[Option<Term<'a>>],
    ) -> &'a [Term<'a>] {
        let complete =
            |(&arg, term): (_, &Option<_>)| term.unwrap_or_else(|| self.evaluated(arg, None));
        let terms: Vec<Term> = written.iter().zip(dependent).map(complete).collect();
        self.bump.alloc_slice_copy(&terms)
    }

    /// `T[N][2]`, which is parsed as subscripts.
    fn array_term(
        &mut self,
        mut expr: &'a ast::Expr<'a>,
        environment: Environment<'_, 'a>,
    ) -> Option<Term<'a>> {
        let mut parts = Vec::new();
        while let ExprKind::Index(element, length) = expr.kind {
            parts.push(TemplateArg::Expr(length));
            expr = element;
        }
        parts.push(TemplateArg::Expr(expr));
        let (element, lengths) = self.dependent_list(&parts, environment)?.split_last()?;
        // A subscript of a table of constants is a value, and no array type.
        if matches!(element, Term::Computed(Operation::Name(_), _)) {
            let operands = self.bump.alloc_slice_copy(&[&[*element], lengths].concat());
            return Some(Term::Computed(Operation::Other, operands));
        }
        Some(lengths.iter().fold(*element, |inner, length| {
            Term::Array(self.bump.alloc(inner), Some(length))
        }))
    }

    fn path_term(
        &mut self,
        path: &ast::Path<'a>,
        environment: Environment<'_, 'a>,
    ) -> Option<Term<'a>> {
        let name = path.ident.name;
        let is_unqualified = path.qualifiers().is_empty() && !path.rest().global;
        let param = if is_unqualified {
            environment.lookup(name)
        } else {
            None
        };
        let written = path.args().unwrap_or(&[]);
        let dependent: Vec<_> = written
            .iter()
            .map(|&arg| self.dependent_term(arg, environment))
            .collect();
        if let Some(owner) = path
            .outer(self.bump)
            .and_then(|outer| self.path_term(&outer, environment))
        {
            let operands = [&[owner], self.completed_list(written, &dependent)].concat();
            return Some(Term::Computed(
                Operation::Member(name),
                self.bump.alloc_slice_copy(&operands),
            ));
        }
        if path.args().is_none() || param.is_none() && dependent.iter().all(Option::is_none) {
            return param;
        }
        let template = match param {
            Some(Term::Known(Argument::Template(template))) => Some(template),
            Some(param) => {
                return Some(Term::Instance(
                    self.bump.alloc(param),
                    self.completed_list(written, &dependent),
                ));
            }
            None => self
                .trial(|this| this.path(path, Wanted::Template))
                .ok()
                .and_then(TemplateName::of),
        };
        let Some(template) = template else {
            return Some(Term::Computed(
                Operation::Name(name),
                self.completed_list(written, &dependent),
            ));
        };
        let args = self.all_arguments(template, written, &dependent, environment);
        if let TemplateName::Declared(id) = template {
            let pattern = self.templates[id].declared;
            match pattern.subject {
                Subject::Alias(ty, dimensions) => {
                    return Some(self.expand(pattern, args, environment, |this, inner| {
                        this.declarator_term(ty, dimensions, inner)
                    }));
                }
                Subject::Variable(..) => return Some(Term::Computed(Operation::Name(name), args)),
                Subject::Struct(_) | Subject::Function(..) => {}
            }
        }
        Some(Term::Instance(
            self.bump.alloc(Term::Known(Argument::Template(template))),
            args,
        ))
    }

    /// Builds a part of another template's declaration, with `args` in place of its leading parameters.
    fn expand(
        &mut self,
        pattern: Pattern<'a>,
        args: &[Term<'a>],
        outer: Environment<'_, 'a>,
        build: impl FnOnce(&mut Self, Environment<'_, 'a>) -> Term<'a>,
    ) -> Term<'a> {
        if !outer.spend(EXPANSION_COST) {
            return UNKNOWN;
        }
        let environment = Environment {
            params: pattern.params,
            terms: args,
            nodes_left: outer.nodes_left,
        };
        let scope = self.parameter_scope(pattern.scope, pattern.horizon);
        self.in_scope(scope, |this| build(this, environment))
    }

    /// The written arguments of a template, and then the defaults of the rest.
    fn all_arguments(
        &mut self,
        template: TemplateName,
        written: &[TemplateArg<'a>],
        dependent: &[Option<Term<'a>>],
        environment: Environment<'_, 'a>,
    ) -> &'a [Term<'a>] {
        let pattern = match template {
            TemplateName::Declared(id) => self.templates[id].declared,
            TemplateName::Builtin(generic) => {
                let mut args = self.completed_list(written, dependent).to_vec();
                args.extend(
                    generic
                        .defaults()
                        .into_iter()
                        .skip(args.len())
                        .map(Term::Known),
                );
                return self.bump.alloc_slice_copy(&args);
            }
        };
        let mut args: Vec<Term> = Vec::new();
        for (index, param) in pattern.params.iter().enumerate() {
            let term = match (written.get(index), param.default) {
                (Some(&arg), _) => {
                    dependent[index].unwrap_or_else(|| self.evaluated(arg, Some(param)))
                }
                (None, Some(default)) => self.expand(pattern, &args, environment, |this, inner| {
                    this.dependent_term(default, inner)
                        .unwrap_or_else(|| this.evaluated(default, Some(param)))
                }),
                (None, None) => UNKNOWN,
            };
            args.push(self.as_param_value(term, param, pattern, &args, environment));
        }
        self.bump.alloc_slice_copy(&args)
    }

    /// Converts a known value to its parameter's type, so that `-1` matches the `uint` with all bits set.
    fn as_param_value(
        &mut self,
        term: Term<'a>,
        param: &ast::TemplateParam<'a>,
        pattern: Pattern<'a>,
        earlier: &[Term<'a>],
        environment: Environment<'_, 'a>,
    ) -> Term<'a> {
        let (Term::Known(Argument::Value(number)), TemplateParamKind::Value(written)) =
            (term, param.kind)
        else {
            return term;
        };
        if matches!(number, 0 | 1) {
            return term;
        }
        match self.expand(pattern, earlier, environment, |this, inner| {
            this.term(TemplateArg::Type(written), inner)
        }) {
            Term::Known(Argument::Type(qualified))
                if let Some(scalar) = self.constant_scalar(qualified.ty) =>
            {
                Term::Known(Argument::Value(
                    scalar.decode_int(scalar.encode_int(number)),
                ))
            }
            _ => term,
        }
    }
}
