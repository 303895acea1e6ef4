//! Checks a call of a method of a buffer or a texture, such as `image.Sample(sampler, uv)`.
//!
//! The method table in `crate::builtins` may have several rows with one name. There is no ranking
//! among them: the first row that the arguments convert to is chosen. `method_signatures` gives the
//! types of each row.

use super::CallSite;
use super::arguments::reject_truncation_to_scalar;
use super::method_signatures::{MethodSignature, is_comparison_sample};
use super::mismatch::{CallMismatch, RejectedCandidate, check_argument_count};
use crate::base::{Code, Diagnostic, Span};
use crate::builtins::methods::{self, Action, Method};
use crate::ir::Image;
use crate::sema::context::CheckResult;
use crate::sema::expressions::ExprChecker;
use crate::sema::model::QualifiedType;
use crate::sema::tree::{Callee, Expr, RawAccess};
use crate::syntax::ast::Ident;
use crate::target::Majorness;
use crate::types::{Access, Resource, Ty};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks a call whose object has the type `resource`, and builds its node.
    pub(super) fn check_resource_method_call(
        &mut self,
        resource: Resource,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let explicit = self.explicit_type_argument(site)?;

        let mut mismatches = Vec::new();
        for method in methods::of(resource) {
            if method.name != &self.cx.symbols[site.name.ident.name] {
                continue;
            }
            let signature = self.method_signature(method, resource, explicit, site.args);
            match self.check_method_arguments(&signature, resource, site.args) {
                Ok(()) => return self.build_method_call(&signature, resource, explicit, site),
                Err(mismatch) => mismatches.push((signature, mismatch)),
            }
        }

        if mismatches.is_empty() {
            return self
                .cx
                .fail(self.unknown_method_error(resource, site.name.ident));
        }
        let mut rejected = Vec::new();
        for (signature, mismatch) in mismatches {
            let named = signature.with_names(resource, self.types());
            rejected.push(RejectedCandidate::builtin(named, mismatch));
        }
        Err(self.report_no_match(site, rejected))
    }

    /// Checks the number of the arguments, and that each converts to its parameter.
    fn check_method_arguments(
        &self,
        signature: &MethodSignature,
        resource: Resource,
        args: &[&Expr],
    ) -> Result<(), CallMismatch> {
        let params = &signature.params;
        check_argument_count(args.len(), signature.required_count, params.len())?;

        let (roles, _) = signature.method.roles(resource);
        let is_scalar = roles.map(|role| signature.method.takes_scalar(role));
        reject_truncation_to_scalar(is_scalar, params, args)?;

        self.cx.model.argument_cost(params.iter().copied(), args)?;
        Ok(())
    }

    /// Checks what the chosen method needs besides its arguments, and builds the node. `explicit`
    /// is the `T` of a call such as `Load<T>(…)`.
    fn build_method_call(
        &mut self,
        signature: &MethodSignature,
        resource: Resource,
        explicit: Option<QualifiedType>,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let method = signature.method;

        // The only templates among the methods are a byte-address buffer's `Load` and `Store`. They
        // have `None` where `Load2` and its kin have a count of words.
        let mut majorness = Majorness::default();
        if let Action::LoadBytes(None) | Action::StoreBytes(None) = method.action {
            majorness = self.check_raw_access(signature, explicit, site.span)?;
        } else if explicit.is_some() {
            let message = format!("`{}` is not a template", method.name);
            return self.cx.error(Code::TemplateArguments, site.span, message);
        }
        self.check_texel_type_for_method(method, resource.element, site.span)?;

        // These methods give a value, and also change the buffer's counter.
        if let Action::Increment | Action::Decrement | Action::Consume = method.action {
            self.body.side_effect_count += 1;
        }

        let callee = Callee::Method(method, majorness);
        self.build_call(callee, &signature.params, signature.result, site)
    }

    /// Checks the type that a byte-address buffer's `Load<T>` or `Store<T>` transfers, and returns
    /// the majorness of a matrix in it.
    fn check_raw_access(
        &mut self,
        signature: &MethodSignature,
        explicit: Option<QualifiedType>,
        span: Span,
    ) -> CheckResult<Majorness> {
        // `Store` takes the address and then the value.
        let is_load = signature.method.action == Action::LoadBytes(None);
        let ty = if is_load {
            signature.result
        } else {
            signature.params[1].ty
        };
        self.declarations().require_storable(ty, span)?;

        // Layout reports cover the accesses of anything but a scalar or a vector.
        let (majorness, _) = self.cx.majorness_of(explicit.unwrap_or(ty.into()));
        if !ty.is_numeric() || ty.is_matrix() {
            self.cx.model.program.raw_accesses.push(RawAccess {
                ty,
                majorness,
                is_load,
                span,
            });
        }
        Ok(majorness)
    }

    /// Refuses a method that does not work on a texture with this `texel` type.
    fn check_texel_type_for_method(
        &mut self,
        method: &Method,
        texel: Ty,
        span: Span,
    ) -> CheckResult<()> {
        if method.action == Action::Image(Image::GatherRaw) && !is_unsigned_scalar(texel) {
            let message = "`GatherRaw` needs a texture of unsigned scalars";
            return self.cx.error(Code::InvalidResourceType, span, message);
        }
        if is_comparison_sample(method) && texel.is_numeric() && !texel.element().is_float() {
            let message = format!("`{}` needs a texture of floats", method.name);
            return self.cx.error(Code::InvalidResourceType, span, message);
        }
        Ok(())
    }

    /// Returns the error for a method that `resource` lacks. It points to the read-only or the
    /// writable counterpart of the resource if that has the method, and else to a similar name.
    fn unknown_method_error(&self, resource: Resource, ident: Ident) -> Diagnostic {
        let name = &self.cx.symbols[ident.name];
        let message = format!("`{}` has no method `{name}`", resource.name());
        let diagnostic = Diagnostic::error(Code::UnknownMember, ident.span, message);

        let access = if resource.is_writable() {
            Access::Read
        } else {
            Access::Write
        };
        let counterpart = Resource { access, ..resource };
        if methods::of(counterpart).any(|method| method.name == name) {
            return diagnostic.note(format!("`{}` has it", counterpart.name()));
        }
        let known_names = methods::of(resource).map(|method| method.name);
        diagnostic.did_you_mean(ident.span, name, known_names)
    }
}

fn is_unsigned_scalar(ty: Ty) -> bool {
    ty.is_scalar() && ty.element().is_integer() && !ty.element().is_signed()
}
