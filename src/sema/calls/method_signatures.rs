//! Works out the parameter and result types that a resource's method has in one call.
//!
//! One row of the method table in `crate::builtins` serves many resource types. It gives each
//! parameter a *role* in place of a type, and has an *action* that says what the method does:
//!
//! ```text
//! SampleLevel(Sampler, Location, Level)             the row, without its optional roles
//! half4 SampleLevel(SamplerState, float2, float)    on a Texture2D<half4>
//! float SampleLevel(SamplerState, float4, float)    on a TextureCubeArray<float>
//! ```
//!
//! Most roles take their type from the resource's dimension. A few also depend on the arguments, as
//! the value of a byte-address buffer's `Store` does.

use super::{ParamType, ParamTypes};
use crate::builtins::descriptions::NamedSignature;
use crate::builtins::methods::{Action, Method, Role};
use crate::ir::{Atomic, Image};
use crate::sema::conversions::LiteralRange;
use crate::sema::expressions::ExprChecker;
use crate::sema::model::{DEFAULT_TEXEL, QualifiedType};
use crate::sema::tree::{Direction, Expr};
use crate::types::{Access, Dimension, Resource, ResourceKind, Scalar, Ty, Types};

/// The types that a row of the method table has in one call on one resource.
pub(super) struct MethodSignature {
    pub method: &'static Method,
    /// The required parameters, and then the optional ones.
    pub params: ParamTypes,
    /// How many of `params` are required.
    pub required_count: usize,
    pub result: Ty,
}

impl MethodSignature {
    /// `value_type` is the type of what the method loads or stores, and `first_arg` is the call's
    /// first argument if that is a resource.
    fn new(
        method: &'static Method,
        resource: Resource,
        value_type: Ty,
        first_arg: Option<Resource>,
        types: &mut Types,
    ) -> MethodSignature {
        // A resource without coordinates has no role that depends on this, so any value would do.
        let dimension = resource.addressing().unwrap_or(Dimension::Buffer);
        let (roles, required_count) = method.roles(resource);
        let mut params = ParamTypes::new();
        for role in roles {
            let ty = match role {
                Role::Sampler | Role::ComparisonSampler | Role::AnySampler => {
                    types.resource(sampler_for_role(role, first_arg))
                }
                Role::Texture => types.resource(sampled_texture(dimension, first_arg)),
                Role::Value | Role::Original => value_type,
                _ => role.ty(dimension),
            };
            let direction = if role.is_out() {
                Direction::Out
            } else {
                Direction::In
            };
            params.push(ParamType::new(direction, ty));
        }

        MethodSignature {
            method,
            params,
            required_count,
            result: result_type(types, method, value_type),
        }
    }

    /// Returns the signature as errors and the editor show it.
    pub fn with_names(&self, resource: Resource, types: &Types) -> NamedSignature {
        let head = format!("{} {}", types.name(self.result), self.method.name);
        let params = self.params.iter().map(|param| param.spelling(types));
        let names = self.method.parameter_names(resource);
        NamedSignature::with_names(&head, params, names, self.required_count)
    }
}

impl ExprChecker<'_, '_, '_> {
    /// Returns the types that `method` has on `resource` for these arguments, which need not fit.
    /// `explicit` is the `T` of a call such as `Load<T>(…)`.
    pub(super) fn method_signature(
        &mut self,
        method: &'static Method,
        resource: Resource,
        explicit: Option<QualifiedType>,
        args: &[&Expr],
    ) -> MethodSignature {
        let value_type = self.method_value_type(method.action, resource, explicit, args);
        let types = &mut self.cx.model.program.types;
        let first_arg = args.first().and_then(|arg| types.as_resource(arg.ty));
        MethodSignature::new(method, resource, value_type, first_arg, types)
    }

    /// Returns the type of the value that a method loads or stores in one call.
    fn method_value_type(
        &self,
        action: Action,
        resource: Resource,
        explicit: Option<QualifiedType>,
        args: &[&Expr],
    ) -> Ty {
        // The methods that store a value take it after the address.
        let value = args.get(1).copied();
        match action {
            Action::LoadBytes(None) | Action::StoreBytes(None) if let Some(explicit) = explicit => {
                explicit.ty
            }
            Action::StoreBytes(None) if let Some(value) = value => value.ty.concrete(),

            // The operand's type says whether the comparison is signed.
            Action::Atomic(Atomic::Min | Atomic::Max, scalar) => {
                let is_signed = value.is_some_and(|value| self.is_signed_atomic_operand(value));
                Ty::scalar(scalar.integer(is_signed))
            }
            _ => default_value_type(action, resource),
        }
    }

    /// Whether an operand has a signed type. An integer literal is signed only if it is negative.
    fn is_signed_atomic_operand(&self, operand: &Expr) -> bool {
        let Some(ty) = self.cx.model.as_numeric_type(operand.ty) else {
            return false;
        };
        match ty.element() {
            Scalar::LiteralInt => LiteralRange::of(&[operand]).has_negatives(),
            element => element.is_signed(),
        }
    }
}

/// Returns the signature that `method` has on `resource` where no argument decides a type.
pub fn general_method_signature(
    method: &'static Method,
    resource: Resource,
    types: &mut Types,
) -> NamedSignature {
    let value_type = default_value_type(method.action, resource);
    let first_arg = None;
    MethodSignature::new(method, resource, value_type, first_arg, types).with_names(resource, types)
}

/// Returns the type of the value that a method loads or stores, unless the call decides that. It is
/// the resource's element type, except in a byte-address buffer, which has none.
fn default_value_type(action: Action, resource: Resource) -> Ty {
    // `Load2` to `Store4` have `Some` count of words. Plain `Load` and `Store` have `None`.
    match action {
        Action::LoadBytes(Some(words)) | Action::StoreBytes(Some(words)) => {
            Ty::vector(Scalar::U32, words)
        }
        Action::LoadBytes(None) | Action::StoreBytes(None) => Ty::UINT,
        Action::Atomic(_, scalar) => Ty::scalar(scalar),
        _ => resource.element,
    }
}

/// Whether a method is `SampleCmp` or one of its variants, which compare a depth with a reference.
pub(super) fn is_comparison_sample(method: &Method) -> bool {
    let samples = matches!(
        method.action,
        Action::Image(Image::Sample) | Action::SampleLevelZero
    );
    samples && method.required.contains(&Role::Compare)
}

/// Returns the sampler type of a parameter. One that takes either kind follows the first argument.
fn sampler_for_role(role: Role, first_arg: Option<Resource>) -> Resource {
    let compares = match role {
        Role::ComparisonSampler => true,
        Role::AnySampler => {
            first_arg.is_some_and(|arg| arg.kind == ResourceKind::ComparisonSampler)
        }
        _ => false,
    };
    let kind = if compares {
        ResourceKind::ComparisonSampler
    } else {
        ResourceKind::Sampler
    };
    Resource::new(kind, Access::Read, Ty::VOID)
}

/// Returns the type of the texture whose sampling a feedback texture records. It must have the
/// feedback texture's dimension, and may have any element type, so that follows the first argument.
fn sampled_texture(dimension: Dimension, first_arg: Option<Resource>) -> Resource {
    let element = match first_arg {
        Some(texture) if texture.dimension().is_some() => texture.element,
        _ => DEFAULT_TEXEL,
    };
    Resource::new(ResourceKind::Image(dimension), Access::Read, element)
}

/// Returns a method's result type. `value_type` is the type of what the method loads or stores.
fn result_type(types: &Types, method: &Method, value_type: Ty) -> Ty {
    if is_comparison_sample(method) {
        return Ty::FLOAT;
    }
    match method.action {
        // A gather gives one channel from each of four texels.
        Action::Image(
            Image::GatherRed
            | Image::GatherGreen
            | Image::GatherBlue
            | Image::GatherAlpha
            | Image::GatherRaw,
        ) => Ty::vector(channel_type(types, value_type), 4),
        Action::Image(Image::ClampedLod | Image::UnclampedLod) => Ty::FLOAT,
        Action::Image(Image::Feedback) => Ty::VOID,
        Action::Image(Image::SamplePosition) => Ty::vector(Scalar::F32, 2),
        Action::Image(_)
        | Action::SampleLevelZero
        | Action::LoadElement
        | Action::LoadBytes(_)
        | Action::Consume => value_type,
        Action::Increment | Action::Decrement => Ty::UINT,
        Action::Dimensions | Action::StoreBytes(_) | Action::Atomic(..) | Action::Append => {
            Ty::VOID
        }
    }
}

/// Returns the type of one channel of a texture's element, which may also be a struct of scalars.
fn channel_type(types: &Types, element: Ty) -> Scalar {
    if let Some((scalar, _)) = element.as_numeric() {
        return scalar;
    }
    match types.texel(element) {
        Some(texel) => texel.element(),
        None => Scalar::F32,
    }
}
