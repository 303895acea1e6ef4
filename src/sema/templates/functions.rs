//! Makes the instances of function templates, as far as their signatures.
//!
//! ```text
//! template <class T> typename T::Texel fetch(T image);
//! fetch(atlas);    // an instance with T = Atlas, whose result type is Atlas::Texel
//! fetch(1.0f);     // `float::Texel` is an error, so this template is not a viable candidate
//! ```
//!
//! 1. The template's arguments are written in the call or deduced from it.
//! 2. The parameters are bound to them. If an instance or an explicit specialization with these
//!    arguments exists, it is used again.
//! 3. Otherwise the signature is checked, and becomes a new function with no body.
//!
//! An error in step 2 or 3 is not reported, and only rules the template out: in C++'s words,
//! "substitution failure is not an error" (SFINAE). The body is checked by `queued_bodies`, and
//! only if overload resolution goes on to choose the instance.

use super::call_deduction::GivenTypes;
use super::redeclarations::have_same_param_kinds;
use crate::base::Span;
use crate::sema::calls::{CallMismatch, CallSite};
use crate::sema::context::{Checker, ErrorReported};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{TemplateArgument, TemplateId, TemplateName, TemplatedDecl};
use crate::sema::tree::{Function, FunctionId};
use crate::syntax::ast::{Segment, TemplateParam, TemplateParamKind};
use crate::types::Ty;

/// The result of substituting arguments into a function template.
enum SubstitutedFunction<'a> {
    /// An instance or an explicit specialization already has the arguments.
    Existing(FunctionId),
    /// The signature of a new instance, and its complete arguments.
    New(Function<'a>, &'a [TemplateArgument]),
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns the instance of function template `id` that a call would use, or why there is none.
    pub fn instantiate_for_call(
        &mut self,
        id: TemplateId,
        site: CallSite<'_, 'a>,
    ) -> Result<FunctionId, CallMismatch> {
        let arg_types: Vec<Ty> = site.args.iter().map(|arg| arg.ty).collect();
        let given = GivenTypes {
            args: &arg_types,
            result: None,
        };
        self.instantiate_function(id, site.name, given, site.span)
    }

    /// Returns the instance of function template `id` whose arguments are those written after
    /// `name`, and those deduced from the `given` types.
    pub(super) fn instantiate_function(
        &mut self,
        id: TemplateId,
        name: Segment<'a>,
        given: GivenTypes,
        span: Span,
    ) -> Result<FunctionId, CallMismatch> {
        let pattern = self.cx.model.templates[id].declared;
        let TemplatedDecl::Function(written, attributes) = pattern.templated else {
            unreachable!("an overload is a function")
        };

        // The explicit arguments are part of the call, so their errors are reported.
        let explicit = self
            .resolve_written_arguments(id, name.args.unwrap_or(&[]))
            .map_err(|ErrorReported| CallMismatch::AlreadyReported)?;
        let deduced = self.deduce_function_arguments(id, &explicit, given)?;

        self.check_template_template_arguments(pattern.params, &deduced)?;

        let substituted = self.substituting(|this| {
            let bound = this.bind_parameters(pattern, &deduced, span)?;
            if let Some(function) = this.find_function_instance(id, bound.args) {
                return Ok(SubstitutedFunction::Existing(function));
            }
            let signature = this.in_scope(bound.scope, |this| {
                this.check_function_signature(written, attributes)
            });
            Ok(SubstitutedFunction::New(signature, bound.args))
        })?;

        match substituted {
            SubstitutedFunction::Existing(function) => Ok(function),
            SubstitutedFunction::New(signature, args) => {
                let function = self.cx.model.program.functions.push(signature);
                let templates = &mut self.cx.model.templates;
                templates.function_instances.insert((id, args), function);
                templates
                    .function_instance_keys
                    .insert(function, (id, args));
                Ok(function)
            }
        }
    }

    /// Fails if one of `args` is a template with other kinds of parameters than its own parameter,
    /// such as `template <class, int> class C`, asks for.
    fn check_template_template_arguments(
        &self,
        params: &[TemplateParam<'a>],
        args: &[Option<TemplateArgument>],
    ) -> Result<(), CallMismatch> {
        for (param, &arg) in params.iter().zip(args) {
            if let TemplateParamKind::Template(wanted) = param.kind
                && let Some(TemplateArgument::Template(TemplateName::Declared(id))) = arg
                && !have_same_param_kinds(wanted, self.cx.model.templates[id].declared.params)
            {
                let name = self.spell_template_param(param);
                let reason = format!("`{name}` takes a template with other parameters");
                return Err(CallMismatch::Other(reason));
            }
        }
        Ok(())
    }

    /// Returns the explicit specialization of template `id` for these arguments, or else the
    /// instance that has been made for them.
    fn find_function_instance(
        &self,
        id: TemplateId,
        args: &'a [TemplateArgument],
    ) -> Option<FunctionId> {
        let templates = &self.cx.model.templates;
        let specialization_key = (id, self.without_layout_keywords(args));
        if let Some(&specialization) = templates.function_specializations.get(&specialization_key) {
            return Some(specialization);
        }
        templates.function_instances.get(&(id, args)).copied()
    }
}
