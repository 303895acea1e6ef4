//! Turns the types and values in a template's declaration into [`Term`]s, which deduction and
//! partial ordering can match.
//!
//! ```text
//! template <class T, int N> void f(vector<T, 1 + 1> a, float b[N], Row<N + 1> c);
//!
//! a    Instance(vector, [Param(0), Known(2)])
//! b    Array(Known(float), Param(1))
//! c    Instance(Row, [Computed(+, [Param(1), Known(1)])])
//! ```
//!
//! Syntax is *dependent* if it names one of the template's parameters. Only dependent syntax is
//! taken apart here. The largest parts that are not dependent, such as `1 + 1`, go to the ordinary
//! checker and become `Known` terms. That check is tentative, so an error in a signature is left
//! for an instance to find.
//!
//! This file has the entry points.
//!
//! - `environment` says what the parameters' names stand for, and bounds the size of the terms.
//! - `syntax` walks types and expressions.
//! - `paths` handles names, which includes expanding aliases and filling in default arguments.

mod environment;
mod paths;
mod syntax;

use crate::sema::declarations::DeclChecker;
use crate::sema::model::{
    SignatureTerms, TemplateArgument, TemplateId, TemplateName, TemplatePattern, TemplatedDecl,
    Term,
};
use crate::syntax::ast::{self, TemplateArg, TemplateParamKind};
use crate::types::Ty;
use environment::TermEnvironment;

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns the terms of the signature of function template `id`, which are built only once.
    pub(super) fn template_signature(&mut self, id: TemplateId) -> SignatureTerms<'a> {
        let template = &self.cx.model.templates[id];
        if let Some(signature) = template.signature {
            return signature;
        }
        let signature = self.build_signature_terms(template.declared);
        self.cx.model.templates[id].signature = Some(signature);
        signature
    }

    /// Builds the terms of the signature of one declaration of a function template.
    pub(super) fn build_signature_terms(
        &mut self,
        pattern: TemplatePattern<'a>,
    ) -> SignatureTerms<'a> {
        let TemplatedDecl::Function(function, _) = pattern.templated else {
            unreachable!("only a function has a signature")
        };
        self.with_own_params(pattern, |this, env| {
            let params = this.function_param_terms(function, env);
            let result = this.declarator_term(function.result, function.result_dimensions, env);
            SignatureTerms {
                value_types: this.value_param_type_terms(pattern, env),
                params,
                result: this.term_without_const(result),
            }
        })
    }

    /// Builds the terms of the arguments that `pattern`, a specialization or a member's definition,
    /// has `written` after the name of template `id`. The defaults of that template are filled in.
    pub(super) fn argument_terms(
        &mut self,
        id: TemplateId,
        pattern: TemplatePattern<'a>,
        written: &[TemplateArg<'a>],
    ) -> &'a [Term<'a>] {
        self.with_own_params(pattern, |this, env| {
            let args = this.begin_term_list(written, env);
            this.instance_argument_terms(TemplateName::Declared(id), &args, env)
        })
    }

    /// Whether a path names any of the pattern's parameters.
    pub(super) fn is_dependent_path(
        &mut self,
        pattern: TemplatePattern<'a>,
        path: &ast::Path<'a>,
    ) -> bool {
        self.with_own_params(pattern, |this, env| {
            this.dependent_path_term(path, env).is_some()
        })
    }

    /// Builds the types of a function's parameters. The `void` of `f(void)` is no parameter.
    fn function_param_terms(
        &mut self,
        function: &ast::Function<'a>,
        env: TermEnvironment<'_, 'a>,
    ) -> &'a [Term<'a>] {
        let mut terms = Vec::new();
        for param in function.params {
            let term = self.declarator_term(param.ty, param.declarator.dimensions, env);
            if !is_void(term) {
                terms.push(self.term_without_const(term));
            }
        }
        self.cx.bump.alloc_slice_copy(&terms)
    }

    /// Builds the type of each template parameter of `pattern` that is a value.
    fn value_param_type_terms(
        &mut self,
        pattern: TemplatePattern<'a>,
        env: TermEnvironment<'_, 'a>,
    ) -> &'a [Term<'a>] {
        let mut terms = Vec::new();
        for param in pattern.params {
            if let TemplateParamKind::Value(ty) = param.kind {
                terms.push(self.build_term(TemplateArg::Type(ty), env));
            }
        }
        self.cx.bump.alloc_slice_copy(&terms)
    }

    /// Removes `const` from a type and from an array's elements, since it is not a part of a
    /// function's signature. A known type loses its other keywords too.
    fn term_without_const(&self, term: Term<'a>) -> Term<'a> {
        match term {
            Term::Const(inner) => self.term_without_const(*inner),
            Term::Array(element, length) => {
                let element = self.term_without_const(*element);
                Term::Array(self.cx.bump.alloc(element), length)
            }
            Term::Known(TemplateArgument::Type(qualified)) => Term::known_type(qualified.ty),
            _ => term,
        }
    }
}

fn is_void(term: Term) -> bool {
    matches!(term, Term::Known(TemplateArgument::Type(qualified)) if qualified.ty == Ty::VOID)
}
