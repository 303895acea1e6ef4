//! Turns the types and values in a template's declaration into [`Term`]s, which are patterns over
//! the template's parameters.

use std::cell::Cell;

use crate::base::Symbol;
use crate::sema::context::Checker;
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{
    LookupFilter, SignatureTerms, TemplateArgument, TemplateId, TemplateName, TemplatePattern,
    TemplatedDecl, Term, TermOperation,
};
use crate::sema::names::Resolution;
use crate::syntax::ast::{self, ExprKind, Modifiers, TemplateArg, TemplateParamKind, TypeKind};

const UNKNOWN: Term = Term::Computed(TermOperation::Other, &[]);

/// Each alias may double a term, so one declaration may build only this many nodes.
const MOST_NODES: usize = 4096;

/// An alias or a default argument counts as this many nodes, which bounds the depth of one that
/// names itself.
const EXPANSION_COST: usize = 16;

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

impl<'a> DeclChecker<'a, '_, '_> {
    /// Runs `build` where the pattern was declared, with each of its parameters standing for
    /// itself.
    fn with_own_params<T>(
        &mut self,
        pattern: TemplatePattern<'a>,
        build: impl FnOnce(&mut Self, Environment<'_, 'a>) -> T,
    ) -> T {
        let terms: Vec<Term> = (0..pattern.params.len()).map(Term::Param).collect();
        let environment = Environment {
            params: pattern.params,
            terms: &terms,
            nodes_left: &Cell::new(MOST_NODES),
        };
        let scope = self
            .cx
            .model
            .scopes
            .create_for_parameters(pattern.scope, pattern.definition_point);
        self.in_scope(scope, |this| build(this, environment))
    }

    /// Returns the terms of a function template's signature, which are built only once.
    pub(super) fn template_signature(&mut self, id: TemplateId) -> SignatureTerms<'a> {
        if let Some(known) = self.cx.model.templates[id].signature {
            return known;
        }
        let signature = self.build_signature_terms(self.cx.model.templates[id].declared);
        self.cx.model.templates[id].signature = Some(signature);
        signature
    }

    /// Builds the terms of the signature of a function template's declaration.
    pub(super) fn build_signature_terms(
        &mut self,
        pattern: TemplatePattern<'a>,
    ) -> SignatureTerms<'a> {
        let TemplatedDecl::Function(function, _) = pattern.templated else {
            unreachable!("only a function has a signature")
        };
        self.with_own_params(pattern, |this, environment| {
            let mut params = Vec::new();
            for param in function.params {
                let term = this.declarator_term(param.ty, param.declarator.dimensions, environment);
                if !matches!(term, Term::Known(TemplateArgument::Type(qualified)) if qualified.ty == crate::types::Ty::VOID) {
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
            SignatureTerms {
                value_types: this.cx.bump.alloc_slice_copy(&value_types),
                params: this.cx.bump.alloc_slice_copy(&params),
                result: this.without_const(result),
            }
        })
    }

    /// Builds the terms of the arguments that a specialization, or a member's definition, writes
    /// after the name of template `id`.
    pub(super) fn argument_terms(
        &mut self,
        id: TemplateId,
        pattern: TemplatePattern<'a>,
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
    pub(super) fn is_dependent_path(
        &mut self,
        pattern: TemplatePattern<'a>,
        path: &ast::Path<'a>,
    ) -> bool {
        self.with_own_params(pattern, |this, environment| {
            this.path_term(path, environment).is_some()
        })
    }

    fn without_const(&self, term: Term<'a>) -> Term<'a> {
        match term {
            Term::Const(inner) => self.without_const(*inner),
            Term::Array(element, length) => {
                Term::Array(self.cx.bump.alloc(self.without_const(*element)), length)
            }
            Term::Known(TemplateArgument::Type(qualified)) => {
                Term::Known(TemplateArgument::Type(qualified.ty.into()))
            }
            _ => term,
        }
    }

    fn term(&mut self, written: TemplateArg<'a>, environment: Environment<'_, 'a>) -> Term<'a> {
        self.dependent_term(written, environment)
            .unwrap_or_else(|| self.evaluated(written, None))
    }

    /// The term for syntax that names no parameter. It is the argument of `param`, if that is
    /// given.
    fn evaluated(
        &mut self,
        written: TemplateArg<'a>,
        param: Option<&ast::TemplateParam<'a>>,
    ) -> Term<'a> {
        match (
            self.tentatively(|this| this.resolve_argument_for(param, written)),
            written,
        ) {
            (Ok(argument), _) => Term::Known(argument),
            (
                Err(_),
                TemplateArg::Expr(&ast::Expr {
                    kind: ExprKind::Name(name),
                    ..
                }),
            ) => Term::Computed(TermOperation::Name(name), &[]),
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
                self.cx.bump.alloc(term),
                length.map(|length| &*self.cx.bump.alloc(length)),
            );
        }
        term
    }

    /// The term for syntax that names a parameter, or `None` if it names none and so can be
    /// evaluated.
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
            Term::Const(self.cx.bump.alloc(term))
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
            ExprKind::Unary(op, operand) => (TermOperation::Unary(op), vec![Expr(operand)]),
            ExprKind::Binary(op, left, right) => {
                (TermOperation::Binary(op), vec![Expr(left), Expr(right)])
            }
            ExprKind::Assign(_, left, right) | ExprKind::Comma(left, right) => {
                (TermOperation::Other, vec![Expr(left), Expr(right)])
            }
            ExprKind::Conditional(parts) => (TermOperation::Conditional, parts.map(Expr).to_vec()),
            ExprKind::Call(call) => (
                TermOperation::Call,
                [call.callee]
                    .iter()
                    .chain(call.args)
                    .map(|&part| Expr(part))
                    .collect(),
            ),
            ExprKind::Member(object, name) => (
                TermOperation::Member(name.ident.name),
                [&[Expr(object)], name.args().unwrap_or(&[])].concat(),
            ),
            ExprKind::Cast(cast) => (TermOperation::Cast, vec![Type(cast.ty), Expr(cast.operand)]),
            ExprKind::SizeOf(operand) => (TermOperation::SizeOf, vec![Expr(operand)]),
            ExprKind::SizeOfType(ty) => (TermOperation::SizeOf, vec![Type(ty)]),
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
        self.cx.bump.alloc_slice_copy(&terms)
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
        if matches!(element, Term::Computed(TermOperation::Name(_), _)) {
            let operands = self
                .cx
                .bump
                .alloc_slice_copy(&[&[*element], lengths].concat());
            return Some(Term::Computed(TermOperation::Other, operands));
        }
        Some(lengths.iter().fold(*element, |inner, length| {
            Term::Array(self.cx.bump.alloc(inner), Some(length))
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
            .outer(self.cx.bump)
            .and_then(|outer| self.path_term(&outer, environment))
        {
            let operands = [&[owner], self.completed_list(written, &dependent)].concat();
            return Some(Term::Computed(
                TermOperation::Member(name),
                self.cx.bump.alloc_slice_copy(&operands),
            ));
        }
        if path.args().is_none() || param.is_none() && dependent.iter().all(Option::is_none) {
            return param;
        }
        let template = match param {
            Some(Term::Known(TemplateArgument::Template(template))) => Some(template),
            Some(param) => {
                return Some(Term::Instance(
                    self.cx.bump.alloc(param),
                    self.completed_list(written, &dependent),
                ));
            }
            None => self
                .tentatively(|this| this.resolve_path(path, LookupFilter::Template))
                .ok()
                .and_then(Resolution::as_template),
        };
        let Some(template) = template else {
            return Some(Term::Computed(
                TermOperation::Name(name),
                self.completed_list(written, &dependent),
            ));
        };
        let args = self.all_arguments(template, written, &dependent, environment);
        if let TemplateName::Declared(id) = template {
            let pattern = self.cx.model.templates[id].declared;
            match pattern.templated {
                TemplatedDecl::Alias(ty, dimensions) => {
                    return Some(self.expand(pattern, args, environment, |this, inner| {
                        this.declarator_term(ty, dimensions, inner)
                    }));
                }
                TemplatedDecl::Variable(..) => {
                    return Some(Term::Computed(TermOperation::Name(name), args));
                }
                TemplatedDecl::Struct(_) | TemplatedDecl::Function(..) => {}
            }
        }
        Some(Term::Instance(
            self.cx
                .bump
                .alloc(Term::Known(TemplateArgument::Template(template))),
            args,
        ))
    }

    /// Builds a part of another template's declaration, with `args` in place of its leading
    /// parameters.
    fn expand(
        &mut self,
        pattern: TemplatePattern<'a>,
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
        let scope = self
            .cx
            .model
            .scopes
            .create_for_parameters(pattern.scope, pattern.definition_point);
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
            TemplateName::Declared(id) => self.cx.model.templates[id].declared,
            TemplateName::Builtin(generic) => {
                let mut args = self.completed_list(written, dependent).to_vec();
                args.extend(
                    generic
                        .defaults()
                        .into_iter()
                        .skip(args.len())
                        .map(Term::Known),
                );
                return self.cx.bump.alloc_slice_copy(&args);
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
        self.cx.bump.alloc_slice_copy(&args)
    }

    /// Converts a known value to its parameter's type, so that `-1` matches the `uint` with all
    /// bits set.
    fn as_param_value(
        &mut self,
        term: Term<'a>,
        param: &ast::TemplateParam<'a>,
        pattern: TemplatePattern<'a>,
        earlier: &[Term<'a>],
        environment: Environment<'_, 'a>,
    ) -> Term<'a> {
        let (Term::Known(TemplateArgument::Value(number)), TemplateParamKind::Value(written)) =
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
            Term::Known(TemplateArgument::Type(qualified))
                if let Some(scalar) = self.cx.model.underlying_scalar(qualified.ty) =>
            {
                Term::Known(TemplateArgument::Value(
                    scalar.decode_int(scalar.encode_int(number)),
                ))
            }
            _ => term,
        }
    }
}
