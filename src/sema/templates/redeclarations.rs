//! Adds a template to its scope, or joins it to an earlier declaration of the same template.
//!
//! ```text
//! template <class T> T twice(T x);            // a new template
//! template <class U> U twice(U y) { … }       // its definition: only the names differ
//! template <class T> T twice(T x[2]);         // an overload: the signature differs
//! ```
//!
//! A struct or a variable template is identified by its name. Function templates can be overloaded,
//! so two are the same only if their signatures have the same *terms*: the same types, with the
//! parameters numbered and not named. A *pattern* is the syntax of one declaration of a template.

use std::mem::discriminant;

use bumpalo::Bump;

use crate::base::Code;
use crate::sema::context::CheckResult;
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{
    Entity, LookupFilter, Overload, Template, TemplateId, TemplatePattern, TemplateSite,
    TemplatedDecl,
};
use crate::syntax::ast::{self, Ident, Modifiers, TemplateParam, TemplateParamKind};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Declares a template with a plain name in the current scope.
    pub(super) fn declare_template(
        &mut self,
        name: Ident,
        pattern: TemplatePattern<'a>,
    ) -> CheckResult<()> {
        // A second definition is not joined to the first, and so is declared as a new template.
        let definition = as_definition(pattern);
        let can_join = |earlier: &Template| earlier.defined.is_none() || definition.is_none();

        if let Some(id) = self.find_earlier_template(name, pattern, can_join)? {
            let template = &mut self.cx.model.templates[id];
            template.defined = template.defined.or(definition);
            if has_default_arguments(pattern) {
                template.declared =
                    merge_default_arguments(template.declared, pattern, self.cx.bump);
            }
            return Ok(());
        }

        let id = self.cx.model.templates.push(Template {
            name,
            declared: pattern,
            defined: definition,
            specializations: Default::default(),
            signature: None,
        });
        if let TemplatedDecl::Function(..) = pattern.templated {
            self.cx.add_overload(name, Overload::Template(id));
        } else {
            self.cx.declare_name(name, Entity::Template(id));
        }
        Ok(())
    }

    /// Defines a template with a qualified name. The current scope, which is the struct or the
    /// namespace that the qualifier names, must have declared it.
    pub(super) fn define_member_template(
        &mut self,
        name: Ident,
        pattern: TemplatePattern<'a>,
        site: TemplateSite<'a>,
    ) -> CheckResult<()> {
        let Some(id) = self.find_earlier_template(name, pattern, |_| true)? else {
            let spelling = &self.cx.symbols[name.name];
            let message = format!("no earlier template `{spelling}` has this signature");
            return self.cx.error(Code::InvalidDeclaration, name.span, message);
        };

        // A definition for one instance of a struct template replaces the general definition.
        let template = &mut self.cx.model.templates[id];
        if site.is_specialization || template.defined.is_none() {
            template.defined = as_definition(pattern);
        }
        Ok(())
    }

    /// Returns the template of the current scope that `pattern` declares again. Only the templates
    /// that pass `can_join` are considered.
    pub fn find_earlier_template(
        &mut self,
        name: Ident,
        pattern: TemplatePattern<'a>,
        can_join: impl Fn(&Template) -> bool,
    ) -> CheckResult<Option<TemplateId>> {
        let Some(found) = self.cx.lookup_innermost(name.name, LookupFilter::Template) else {
            return Ok(None);
        };

        match found.entity {
            Entity::Template(id) => {
                let earlier = &self.cx.model.templates[id];
                if are_same_kind_of_template(earlier.declared, pattern)
                    && earlier.declared.params.len() == pattern.params.len()
                    && can_join(earlier)
                {
                    return Ok(Some(id));
                }
            }
            Entity::Functions(set) => {
                let mut candidates = self.cx.model.templates_among(set);
                self.cx.count_comparisons(candidates.len(), name.span)?;
                candidates.retain(|&id| can_join(&self.cx.model.templates[id]));
                self.cx.count_deductions(candidates.len(), name.span)?;

                for id in candidates {
                    if self.redeclares_function_template(id, pattern) {
                        return Ok(Some(id));
                    }
                }
            }
            _ => {}
        }
        Ok(None)
    }

    /// Whether `pattern` declares function template `id` again, whatever it calls the parameters.
    fn redeclares_function_template(
        &mut self,
        id: TemplateId,
        pattern: TemplatePattern<'a>,
    ) -> bool {
        let earlier = self.cx.model.templates[id].declared;
        let TemplatedDecl::Function(first, _) = earlier.templated else {
            return false;
        };
        let TemplatedDecl::Function(second, _) = pattern.templated else {
            return false;
        };

        // The syntax alone tells many overloads apart, with no need for terms.
        if first.is_const != second.is_const
            || !have_same_outputs(first, second)
            || !have_same_param_kinds(earlier.params, pattern.params)
        {
            return false;
        }

        let first = self.template_signature(id);
        let second = self.build_signature_terms(pattern);
        self.are_same_terms(first.params, second.params)
            && self.are_same_terms(first.value_types, second.value_types)
            && self.is_same_term(first.result, second.result)
    }
}

/// Whether two declarations are both of functions, of structs, of aliases or of variables.
pub(super) fn are_same_kind_of_template<'a>(
    first: TemplatePattern<'a>,
    second: TemplatePattern<'a>,
) -> bool {
    discriminant(&first.templated) == discriminant(&second.templated)
}

/// Returns the pattern if it is a definition, and `None` if it is only a declaration.
fn as_definition(pattern: TemplatePattern) -> Option<TemplatePattern> {
    if pattern.templated.has_body() {
        Some(pattern)
    } else {
        None
    }
}

fn has_default_arguments(pattern: TemplatePattern) -> bool {
    pattern.params.iter().any(|param| param.default.is_some())
}

/// Returns the declaration that has the default arguments of both an `earlier` and a `later` one.
/// A default may name other parameters, so they are merged only if both use the same names.
fn merge_default_arguments<'a>(
    earlier: TemplatePattern<'a>,
    later: TemplatePattern<'a>,
    bump: &'a Bump,
) -> TemplatePattern<'a> {
    if !has_default_arguments(earlier) {
        return later;
    }
    let name = |param: &TemplateParam| param.name.map(|ident| ident.name);
    if !earlier
        .params
        .iter()
        .map(name)
        .eq(later.params.iter().map(name))
    {
        return earlier;
    }

    let merged =
        std::iter::zip(earlier.params, later.params).map(|(earlier, later)| TemplateParam {
            default: earlier.default.or(later.default),
            ..*later
        });
    TemplatePattern {
        params: bump.alloc_slice_fill_iter(merged),
        ..later
    }
}

/// Whether two functions have their `out` and `inout` parameters in the same positions, as far as
/// the shorter list goes.
fn have_same_outputs(first: &ast::Function, second: &ast::Function) -> bool {
    let is_output = |param: &ast::Param| param.ty.modifiers.contains(Modifiers::OUT);
    std::iter::zip(first.params, second.params)
        .all(|(one, other)| is_output(one) == is_output(other))
}

/// Whether two lists of template parameters have types, values and templates in the same positions.
pub(super) fn have_same_param_kinds<'a>(
    first: &[TemplateParam<'a>],
    second: &[TemplateParam<'a>],
) -> bool {
    use TemplateParamKind::Template;

    first.len() == second.len()
        && std::iter::zip(first, second).all(|(one, other)| match (one.kind, other.kind) {
            (Template(one), Template(other)) => have_same_param_kinds(one, other),
            (one, other) => discriminant(&one) == discriminant(&other),
        })
}
