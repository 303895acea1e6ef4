//! Fits a call on a resource to a row of the method table.

use super::mismatch::CallMismatch;
use super::{CallSite, ParamTypes};
use crate::base::{Code, Diagnostic, Span};
use crate::builtins::methods::{self, Action, Method, Role};
use crate::ir::{Atomic, Image};
use crate::sema::context::CheckResult;
use crate::sema::conversions::LiteralRange;
use crate::sema::expressions::ExprChecker;
use crate::sema::model::QualifiedType;
use crate::sema::tree::{Callee, Direction, Expr, RawAccess};
use crate::types::{Access, Dimension, Resource, ResourceKind, Scalar, Ty};

/// A call of one row on one resource.
struct Candidate {
    method: &'static Method,
    params: ParamTypes,
    required: usize,
    result: Ty,
}

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks a call of a method of a resource. The first row of the method table that fits is
    /// chosen.
    pub(super) fn check_resource_method_call(
        &mut self,
        resource: Resource,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let explicit = self.explicit_type_argument(site)?;
        let mut rejected = Vec::new();
        for method in methods::of(resource) {
            if method.name != &self.cx.symbols[site.name.ident.name] {
                continue;
            }
            let candidate = self.candidate(method, resource, explicit, site.args);
            let (least, most) = (candidate.required, candidate.params.len());
            let fit = match (least..=most).contains(&site.args.len()) {
                true => self
                    .cx
                    .model
                    .reject_truncation_to_scalar(
                        method
                            .roles(resource)
                            .0
                            .map(|role| method.takes_scalar(role)),
                        &candidate.params,
                        site.args,
                    )
                    .and_then(|()| {
                        self.cx
                            .model
                            .argument_cost(candidate.params.iter().copied(), site.args)
                    }),
                false => Err(CallMismatch::Count { least, most }),
            };
            match fit {
                Ok(_) => return self.finish_method_call(&candidate, explicit, site),
                Err(misfit) => rejected.push((candidate, misfit)),
            }
        }
        if rejected.is_empty() {
            return self.cx.fail(self.unknown_method(resource, site));
        }
        let describe = |(candidate, misfit): (Candidate, CallMismatch)| {
            (
                self.spell_signature(candidate.method.name, &candidate.params),
                Span::NONE,
                misfit,
            )
        };
        Err(self.report_no_match(site, rejected.into_iter().map(describe).collect()))
    }

    fn unknown_method(&self, resource: Resource, site: CallSite) -> Diagnostic {
        let (name, span) = (&self.cx.symbols[site.name.ident.name], site.name.ident.span);
        let diagnostic = Diagnostic::error(
            Code::UnknownMember,
            span,
            format!("`{}` has no method `{name}`", resource.name()),
        );
        let twin = Resource {
            access: if resource.is_writable() {
                Access::Read
            } else {
                Access::Write
            },
            ..resource
        };
        if methods::of(twin).any(|method| method.name == name) {
            return diagnostic.note(format!("`{}` has it", twin.name()));
        }
        diagnostic.did_you_mean(span, name, methods::of(resource).map(|method| method.name))
    }

    /// The type of what a method loads or stores.
    fn value_type(
        &self,
        action: Action,
        resource: Resource,
        explicit: Option<QualifiedType>,
        args: &[&Expr],
    ) -> Ty {
        let given = args.get(1).map(|arg| arg.ty);
        match action {
            Action::LoadBytes(Some(words)) | Action::StoreBytes(Some(words)) => {
                Ty::vector(Scalar::U32, words)
            }
            Action::LoadBytes(None) => explicit.map_or(Ty::UINT, |explicit| explicit.ty),
            Action::StoreBytes(None) => explicit
                .map(|explicit| explicit.ty)
                .or(given.map(Ty::concrete))
                .unwrap_or(Ty::UINT),
            // The operand's sign says how the two numbers compare. A literal has one only if it is
            // negative.
            Action::Atomic(Atomic::Min | Atomic::Max, scalar) => {
                let is_signed = match given
                    .and_then(|given| self.cx.model.as_numeric_type(given))
                    .map(Ty::element)
                {
                    Some(Scalar::LiteralInt) => LiteralRange::of(&args[1..2]).has_negatives(),
                    element => element.is_some_and(Scalar::is_signed),
                };
                Ty::scalar(scalar.integer(is_signed))
            }
            Action::Atomic(_, scalar) => Ty::scalar(scalar),
            _ => resource.element,
        }
    }

    fn candidate(
        &mut self,
        method: &'static Method,
        resource: Resource,
        explicit: Option<QualifiedType>,
        args: &[&Expr],
    ) -> Candidate {
        let (dimension, value) = (
            resource.addressing().unwrap_or(Dimension::Buffer),
            self.value_type(method.action, resource, explicit, args),
        );
        let types = &mut self.cx.model.program.types;
        let first = args.first().and_then(|arg| types.as_resource(arg.ty));
        let first_compares = first.is_some_and(|arg| arg.kind == ResourceKind::ComparisonSampler);
        let (roles, required) = method.roles(resource);
        let compares = method.required.contains(&Role::Compare);
        let param = |role: Role| {
            let mut sampler = |kind| types.resource(Resource::new(kind, Access::Read, Ty::VOID));
            let ty = match role {
                Role::ComparisonSampler => sampler(ResourceKind::ComparisonSampler),
                Role::AnySampler if first_compares => sampler(ResourceKind::ComparisonSampler),
                Role::Sampler | Role::AnySampler => sampler(ResourceKind::Sampler),
                Role::Texture => {
                    let element = first
                        .filter(|given| given.dimension().is_some())
                        .map_or(Ty::vector(Scalar::F32, 4), |given| given.element);
                    types.resource(Resource::new(
                        ResourceKind::Image(dimension),
                        Access::Read,
                        element,
                    ))
                }
                Role::Value | Role::Original => value,
                _ => role.ty(dimension),
            };
            (
                ty,
                if role.is_out() {
                    Direction::Out
                } else {
                    Direction::In
                },
            )
        };
        let params = roles.map(param).collect();
        let result = match method.action {
            Action::Image(Image::Sample) | Action::SampleLevelZero if compares => Ty::FLOAT,
            Action::Image(
                Image::GatherRed
                | Image::GatherGreen
                | Image::GatherBlue
                | Image::GatherAlpha
                | Image::GatherRaw,
            ) => Ty::vector(
                value
                    .as_numeric()
                    .map(|numeric| numeric.0)
                    .or(types.texel(value).map(Ty::element))
                    .unwrap_or(Scalar::F32),
                4,
            ),
            Action::Image(Image::ClampedLod | Image::UnclampedLod) => Ty::FLOAT,
            Action::Image(Image::Feedback) => Ty::VOID,
            Action::Image(Image::SamplePosition) => Ty::vector(Scalar::F32, 2),
            Action::Image(_)
            | Action::SampleLevelZero
            | Action::LoadElement
            | Action::LoadBytes(_)
            | Action::Consume => value,
            Action::Increment | Action::Decrement => Ty::UINT,
            Action::Dimensions | Action::StoreBytes(_) | Action::Atomic(..) | Action::Append => {
                Ty::VOID
            }
        };
        Candidate {
            method,
            params,
            required,
            result,
        }
    }

    fn finish_method_call(
        &mut self,
        candidate: &Candidate,
        explicit: Option<QualifiedType>,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let moved = match candidate.method.action {
            Action::LoadBytes(None) => candidate.result,
            Action::StoreBytes(None) => candidate.params[1].0,
            _ if explicit.is_some() => {
                return self.cx.error(
                    Code::TemplateArguments,
                    site.span,
                    format!("`{}` is not a template", candidate.method.name),
                );
            }
            _ => Ty::UINT,
        };
        self.declarations().require_storable(moved, site.span)?;
        let is_raw =
            |ty: Ty| ty.is_scalar() && ty.element().is_integer() && !ty.element().is_signed();
        let element = site
            .object
            .and_then(|object| self.types().as_resource(object.ty))
            .map(|image| image.element);
        if candidate.method.action == Action::Image(Image::GatherRaw)
            && !element.is_some_and(is_raw)
        {
            return self.cx.error(
                Code::InvalidResourceType,
                site.span,
                "`GatherRaw` needs a texture of unsigned scalars",
            );
        }
        if candidate.method.name.starts_with("SampleCmp")
            && element.is_some_and(|it| it.is_numeric() && !it.element().is_float())
        {
            let message = format!("`{}` needs a texture of floats", candidate.method.name);
            return self.cx.error(Code::InvalidResourceType, site.span, message);
        }
        self.body.side_effect_count += u32::from(matches!(
            candidate.method.action,
            Action::Increment | Action::Decrement | Action::Consume
        ));
        let majorness = self.cx.majorness_of(explicit.unwrap_or(moved.into())).0;
        if !moved.is_numeric() || moved.is_matrix() {
            let is_load = candidate.method.action == Action::LoadBytes(None);
            self.cx.model.program.raw_accesses.push(RawAccess {
                ty: moved,
                majorness,
                is_load,
                span: site.span,
            });
        }
        self.build_call(
            Callee::Method(candidate.method, majorness),
            &candidate.params,
            candidate.result,
            site,
        )
    }
}
