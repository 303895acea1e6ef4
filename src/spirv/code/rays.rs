//! The ops of a ray tracing pipeline. A payload is copied to a variable in its own storage class for each call.

use rspirv::spirv::{BuiltIn, Capability, Op, RayFlags, StorageClass, Word};

use super::function::Emitter;
use super::{control, image, queries};
use crate::base::{Diagnostic, Result};
use crate::ir::{Inst, Ray, RayValue};
use crate::spirv::interface::builtins::Spec;
use crate::spirv::module::writer::{Words, ids};
use crate::spirv::types::builder::{Builder, Typed, ray_tracing_capability as capability};
use crate::types::{Scalar, Ty};

pub fn emit(e: &mut Emitter, op: Ray, inst: &Inst) -> Result<Option<Typed>> {
    let is_nv = capability(e.b) == Capability::RayTracingNV;
    let result = match op {
        Ray::Trace => {
            let structure = e.handle(inst.args[0]);
            let structure = image::load_descriptor(e.b, e.resources, structure)?;
            let flags = e.value(inst.args[1]);
            use_flags(e.b, flags);
            let op = if is_nv { Op::TraceNV } else { Op::TraceRayKHR };
            Some(call(
                e,
                op,
                StorageClass::RayPayloadKHR,
                inst,
                Some(structure),
            ))
        }
        Ray::Call => {
            let op = if is_nv {
                Op::ExecuteCallableNV
            } else {
                Op::ExecuteCallableKHR
            };
            Some(call(e, op, StorageClass::CallableDataKHR, inst, None))
        }
        Ray::ReportHit => {
            let (hit, attributes) = (e.ids(&inst.args[..2]), e.value(inst.args[2]));
            e.globals
                .passed(e.b, StorageClass::HitAttributeKHR, attributes.ty)
                .0
                .store(e.b, attributes);
            let accepted = e.b.op(Op::ReportIntersectionKHR, Ty::BOOL, &hit);
            e.b.w.keep(accepted.id);
            Some(accepted)
        }
        Ray::IgnoreHit | Ray::AcceptHit if is_nv => {
            e.b.w.perform(
                if op == Ray::IgnoreHit {
                    Op::IgnoreIntersectionNV
                } else {
                    Op::TerminateRayNV
                },
                Vec::new(),
            );
            control::stop(e, Op::Return);
            None
        }
        Ray::IgnoreHit | Ray::AcceptHit => {
            control::stop(
                e,
                if op == Ray::IgnoreHit {
                    Op::IgnoreIntersectionKHR
                } else {
                    Op::TerminateRayKHR
                },
            );
            None
        }
        _ => return queries::emit(e, op, inst),
    };
    e.b.w.need(capability(e.b));
    Ok(result)
}

/// Runs other shaders with the instruction's last operand, and gives what they leave of it.
fn call(
    e: &mut Emitter,
    op: Op,
    class: StorageClass,
    inst: &Inst,
    structure: Option<Word>,
) -> Typed {
    let (&data, args) = inst.args.split_last().expect("the op has a payload");
    let mut operands: Words = structure
        .into_iter()
        .chain(e.ids(&args[structure.iter().len()..]))
        .collect();
    let data = e.value(data);
    let (place, location) = e.globals.passed(e.b, class, data.ty);
    place.store(e.b, data);
    operands.push(if matches!(op, Op::TraceNV | Op::ExecuteCallableNV) {
        e.b.uint(location)
    } else {
        place.address(e.b)
    });
    e.b.w.perform(op, ids(&operands));
    place.load(e.b)
}

/// Skipping all triangles or all boxes is a feature of its own, and so is the flag for opacity micromaps.
pub fn use_flags(b: &mut Builder, flags: Typed) {
    const FORCE_MICROMAP_TWO_STATE: u64 = 0x400;
    if flags
        .bits
        .is_some_and(|bits| bits & FORCE_MICROMAP_TWO_STATE != 0)
    {
        b.w.need(Capability::RayTracingOpacityMicromapEXT);
        b.w.need_extension("SPV_EXT_opacity_micromap");
    }
    let skips = RayFlags::SKIP_TRIANGLES_KHR | RayFlags::SKIP_AAB_BS_KHR;
    if flags
        .bits
        .is_some_and(|bits| bits as u32 & skips.bits() != 0)
    {
        b.w.need(Capability::RayTraversalPrimitiveCullingKHR);
    }
}

/// Gives a value of the type `ty`, from the `read` of one of Vulkan's. A transform has a row for each axis there.
pub fn oriented(b: &mut Builder, ty: Ty, read: impl FnOnce(&mut Builder, Ty) -> Typed) -> Typed {
    if !ty.is_matrix() {
        return read(b, ty);
    }
    let axes = read(b, Ty::matrix(Scalar::F32, 4, 3));
    b.op(Op::Transpose, ty, &[axes.id])
}

pub fn value(e: &mut Emitter, value: RayValue) -> Result<Typed> {
    let builtin = match value {
        RayValue::DispatchIndex => BuiltIn::LaunchIdKHR,
        RayValue::DispatchSize => BuiltIn::LaunchSizeKHR,
        RayValue::HitKind => BuiltIn::HitKindKHR,
        RayValue::Flags => BuiltIn::IncomingRayFlagsKHR,
        RayValue::WorldOrigin => BuiltIn::WorldRayOriginKHR,
        RayValue::WorldDirection => BuiltIn::WorldRayDirectionKHR,
        RayValue::TMin => BuiltIn::RayTminKHR,
        RayValue::T => BuiltIn::RayTmaxKHR,
        RayValue::ObjectOrigin => BuiltIn::ObjectRayOriginKHR,
        RayValue::ObjectDirection => BuiltIn::ObjectRayDirectionKHR,
        RayValue::InstanceIndex => BuiltIn::InstanceId,
        RayValue::InstanceId => BuiltIn::InstanceCustomIndexKHR,
        RayValue::GeometryIndex if capability(e.b) == Capability::RayTracingNV => {
            return Err(Diagnostic::unsupported(
                e.b.w.span,
                "`GeometryIndex` with `SPV_NV_ray_tracing`",
            )
            .into());
        }
        RayValue::GeometryIndex => BuiltIn::RayGeometryIndexKHR,
        RayValue::PrimitiveIndex => BuiltIn::PrimitiveId,
        RayValue::ObjectToWorld => BuiltIn::ObjectToWorldKHR,
        RayValue::WorldToObject => BuiltIn::WorldToObjectKHR,
        other => unreachable!("only a query has {other:?}"),
    };
    let (needs, varyings) = (Some(capability(e.b)), &mut e.entry.varyings);
    Ok(oriented(e.b, value.ty(), |b, ty| {
        varyings.read(b, Spec::new(builtin, ty, needs))
    }))
}
