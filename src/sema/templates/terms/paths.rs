//! Builds the term of a name or a path that depends on a template's parameters.
//!
//! ```text
//! template <class U, int N = 4> struct Row;
//! template <class U> using Pair = vector<U, 2>;
//!
//! T          Param(0)                                   a parameter
//! T::type    Computed(Member(type), [Param(0)])         a member of something dependent
//! Row<T>     Instance(Row, [Param(0), Known(4)])        the defaults are filled in
//! Pair<T>    Instance(vector, [Param(0), Known(2)])     an alias is expanded
//! Any<int>   Instance(Param(1), [Known(int)])           a template template parameter
//! pi<T>      Computed(Name(pi), [Param(0)])             a variable or a function
//! ```
//!
//! Defaults and aliases are resolved here so that all spellings of a type give the same term.

use super::environment::{TermEnvironment, UNKNOWN_TERM};
use super::syntax::PartialTermList;
use crate::base::Symbol;
use crate::sema::context::Checker;
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{
    LookupFilter, TemplateArgument, TemplateName, TemplatePattern, TemplatedDecl, Term,
    TermOperation,
};
use crate::syntax::ast::{self, TemplateArg, TemplateParam, TemplateParamKind};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns the term of a path, or `None` if no part of the path names a parameter.
    pub(super) fn dependent_path_term(
        &mut self,
        path: &ast::Path<'a>,
        env: TermEnvironment<'_, 'a>,
    ) -> Option<Term<'a>> {
        let name = path.ident.name;
        let is_unqualified = path.qualifiers().is_empty() && !path.rest().global;
        let param = if is_unqualified {
            env.term_for(name)
        } else {
            None
        };
        let args = self.begin_term_list(path.args().unwrap_or(&[]), env);

        // A member of something dependent cannot be looked up until there is an instance.
        if let Some(qualifier) = path.outer(self.cx.bump)
            && let Some(owner) = self.dependent_path_term(&qualifier, env)
        {
            let operands = [&[owner], self.finish_term_list(&args)].concat();
            let operands = self.cx.bump.alloc_slice_copy(&operands);
            return Some(Term::Computed(TermOperation::Member(name), operands));
        }
        if path.args().is_none() {
            return param;
        }

        // What is left is `name<args>`.
        match param {
            // In an expanded alias, a template template parameter may stand for a known template.
            Some(Term::Known(TemplateArgument::Template(template))) => {
                Some(self.template_use_term(template, name, &args, env))
            }
            Some(param) => {
                let template = self.cx.bump.alloc(param);
                Some(Term::Instance(template, self.finish_term_list(&args)))
            }
            None if !args.is_dependent() => None,
            None => match self.try_resolve_template(path) {
                Some(template) => Some(self.template_use_term(template, name, &args, env)),
                None => Some(Term::Computed(
                    TermOperation::Name(name),
                    self.finish_term_list(&args),
                )),
            },
        }
    }

    /// Returns the terms of all the arguments of `template`: those that are written, and then the
    /// defaults of the rest.
    pub(super) fn instance_argument_terms(
        &mut self,
        template: TemplateName,
        given: &PartialTermList<'_, 'a>,
        env: TermEnvironment<'_, 'a>,
    ) -> &'a [Term<'a>] {
        let mut terms = Vec::new();
        match template {
            TemplateName::Builtin(builtin) => {
                terms.extend_from_slice(self.finish_term_list(given));
                let omitted = builtin.defaults().into_iter().skip(terms.len());
                terms.extend(omitted.map(Term::Known));
            }
            TemplateName::Declared(id) => {
                let pattern = self.cx.model.templates[id].declared;
                for (index, param) in pattern.params.iter().enumerate() {
                    let term = match given.written.get(index) {
                        Some(&written) => given.dependent[index]
                            .unwrap_or_else(|| self.evaluate_to_term(written, Some(param))),
                        None => self.default_argument_term(pattern, param, &terms, env),
                    };
                    let term = self.convert_value_term(term, pattern, param, &terms, env);
                    terms.push(term);
                }
            }
        }
        self.cx.bump.alloc_slice_copy(&terms)
    }

    /// Returns the struct, alias, variable or built-in template that a path names, if it names one.
    /// It reports nothing.
    fn try_resolve_template(&mut self, path: &ast::Path<'a>) -> Option<TemplateName> {
        let resolution = self.tentatively(|this| this.resolve_path(path, LookupFilter::Template));
        resolution.ok()?.as_template()
    }

    /// Returns the term of `name<given>`, where the name refers to `template`.
    fn template_use_term(
        &mut self,
        template: TemplateName,
        name: Symbol,
        given: &PartialTermList<'_, 'a>,
        env: TermEnvironment<'_, 'a>,
    ) -> Term<'a> {
        let args = self.instance_argument_terms(template, given, env);
        if let TemplateName::Declared(id) = template {
            let pattern = self.cx.model.templates[id].declared;
            match pattern.templated {
                TemplatedDecl::Alias(ty, dimensions) => {
                    return self.expand_template_part(pattern, args, env, |this, alias_env| {
                        this.declarator_term(ty, dimensions, alias_env)
                    });
                }
                // An instance of a variable template is a value, from which nothing is deduced.
                TemplatedDecl::Variable(..) => {
                    return Term::Computed(TermOperation::Name(name), args);
                }
                TemplatedDecl::Struct(_) | TemplatedDecl::Function(..) => {}
            }
        }
        Term::Instance(self.cx.bump.alloc(Term::known_template(template)), args)
    }

    /// Returns the term of the default argument of `param`, a parameter of `pattern`. `earlier` has
    /// the arguments of the parameters before it.
    fn default_argument_term(
        &mut self,
        pattern: TemplatePattern<'a>,
        param: &TemplateParam<'a>,
        earlier: &[Term<'a>],
        env: TermEnvironment<'_, 'a>,
    ) -> Term<'a> {
        let Some(default) = param.default else {
            return UNKNOWN_TERM;
        };
        self.expand_template_part(pattern, earlier, env, |this, default_env| {
            let dependent = this.dependent_term(default, default_env);
            dependent.unwrap_or_else(|| this.evaluate_to_term(default, Some(param)))
        })
    }

    /// Converts a known value to the type of `param`, a parameter of `pattern`, so that `-1`
    /// matches the `uint` with all bits set. Any other term is returned as it is. `earlier` has the
    /// arguments of the parameters before `param`, which its type may name.
    fn convert_value_term(
        &mut self,
        term: Term<'a>,
        pattern: TemplatePattern<'a>,
        param: &TemplateParam<'a>,
        earlier: &[Term<'a>],
        env: TermEnvironment<'_, 'a>,
    ) -> Term<'a> {
        let Term::Known(TemplateArgument::Value(number)) = term else {
            return term;
        };
        let TemplateParamKind::Value(written_type) = param.kind else {
            return term;
        };
        // These two values are the same in every type.
        if number == 0 || number == 1 {
            return term;
        }

        let param_type = self.expand_template_part(pattern, earlier, env, |this, type_env| {
            this.build_term(TemplateArg::Type(written_type), type_env)
        });
        if let Term::Known(TemplateArgument::Type(qualified)) = param_type
            && let Some(scalar) = self.cx.model.underlying_scalar(qualified.ty)
        {
            return Term::known_value(scalar.decode_int(scalar.encode_int(number)));
        }
        term
    }
}
