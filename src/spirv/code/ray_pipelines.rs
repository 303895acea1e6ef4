//! Translates the ops of a ray tracing pipeline: `TraceRay`, `CallShader`, `ReportHit`, the ops
//! that end an any-hit shader, and the intrinsics that read the current ray.
//!
//! In the IR a payload goes into a call as a value and comes back as one. Here it is stored to a
//! variable of the right storage class before the call, and loaded from there afterwards.

use rspirv::spirv::{BuiltIn, Op, StorageClass};

use super::emitter::Emitter;
use super::rays;
use crate::base::Result;
use crate::ir::{Inst, Ray, RayValue, Value};
use crate::spirv::interface::varyings::BuiltInVariable;
use crate::spirv::module::{IdList, extensions, id_operands};
use crate::spirv::types::TypedId;
use crate::types::Ty;

/// An instruction in the two extensions for ray tracing.
#[derive(Clone, Copy)]
struct RayOpcodes {
    khr: Op,
    nv: Op,
}

const TRACE: RayOpcodes = RayOpcodes {
    khr: Op::TraceRayKHR,
    nv: Op::TraceNV,
};
const CALL: RayOpcodes = RayOpcodes {
    khr: Op::ExecuteCallableKHR,
    nv: Op::ExecuteCallableNV,
};
const IGNORE_HIT: RayOpcodes = RayOpcodes {
    khr: Op::IgnoreIntersectionKHR,
    nv: Op::IgnoreIntersectionNV,
};
const ACCEPT_HIT: RayOpcodes = RayOpcodes {
    khr: Op::TerminateRayKHR,
    nv: Op::TerminateRayNV,
};

impl Emitter<'_, '_> {
    /// Translates an op of a pipeline or of a ray query, and returns its result if it has one.
    pub fn ray_op(&mut self, op: Ray, inst: &Inst) -> Result<Option<TypedId>> {
        let result = match op {
            Ray::Trace => Some(self.trace_ray(&inst.args)?),
            Ray::Call => Some(self.call_with_payload(
                CALL,
                IdList::new(),
                &inst.args,
                StorageClass::CallableDataKHR,
            )),
            Ray::ReportHit => Some(self.report_hit(&inst.args)),
            Ray::IgnoreHit => {
                self.end_any_hit_shader(IGNORE_HIT);
                None
            }
            Ray::AcceptHit => {
                self.end_any_hit_shader(ACCEPT_HIT);
                None
            }
            _ => return self.ray_query_op(op, inst),
        };
        let capability = extensions::ray_tracing_capability(self.b.spirv_options());
        self.b.writer.need_capability(capability);
        Ok(result)
    }

    fn uses_nv_ray_tracing(&self) -> bool {
        extensions::uses_nv_ray_tracing(self.b.spirv_options())
    }

    /// `args` begin with the acceleration structure and the ray flags, and end with the payload.
    fn trace_ray(&mut self, args: &[Value]) -> Result<TypedId> {
        let structure = self.handle(args[0]);
        let structure = self.shared.resources.load_descriptor(self.b, structure)?;
        let flags = self.value(args[1]);
        rays::need_flag_capabilities(self.b, flags);

        let leading = IdList::from_slice(&[structure]);
        Ok(self.call_with_payload(TRACE, leading, &args[1..], StorageClass::RayPayloadKHR))
    }

    /// Writes an instruction that runs other shaders, and returns the payload as they leave it. Its
    /// operands are `operands` and then `args`, of which the last is the payload.
    fn call_with_payload(
        &mut self,
        opcodes: RayOpcodes,
        mut operands: IdList,
        args: &[Value],
        class: StorageClass,
    ) -> TypedId {
        let (&payload, other_args) = args.split_last().expect("the op has a payload");
        operands.extend(self.ids(other_args));
        let payload = self.value(payload);
        let variable = self.shared.payloads.variable(self.b, class, payload.ty);
        variable.chain.store(self.b, payload);

        // NVIDIA's extension names the variable by its location, and Khronos's by a pointer.
        let (op, payload_operand) = if self.uses_nv_ray_tracing() {
            (opcodes.nv, self.b.uint(variable.location))
        } else {
            (opcodes.khr, variable.chain.pointer(self.b))
        };
        operands.push(payload_operand);
        self.b.writer.emit_void(op, id_operands(&operands));
        variable.chain.load(self.b)
    }

    /// `args` are the distance, the kind of hit, and the attributes. The result says whether the
    /// hit was accepted.
    fn report_hit(&mut self, args: &[Value]) -> TypedId {
        let operands = self.ids(&args[..2]);
        let attributes = self.value(args[2]);
        let variable =
            self.shared
                .payloads
                .variable(self.b, StorageClass::HitAttributeKHR, attributes.ty);
        variable.chain.store(self.b, attributes);

        let accepted = self.b.op(Op::ReportIntersectionKHR, Ty::BOOL, &operands);
        // The writer would drop the instruction if nothing used its result.
        self.b.writer.keep(accepted.id);
        accepted
    }

    /// Khronos's instruction is a terminator. NVIDIA's is not, so a return must follow it.
    fn end_any_hit_shader(&mut self, opcodes: RayOpcodes) {
        if self.uses_nv_ray_tracing() {
            self.b.writer.emit_void(opcodes.nv, Vec::new());
            self.end_path(Op::Return);
        } else {
            self.end_path(opcodes.khr);
        }
    }

    /// Translates an intrinsic such as `WorldRayOrigin`, which is a built-in input in SPIR-V.
    pub fn pipeline_ray_value(&mut self, value: RayValue) -> Result<TypedId> {
        if value == RayValue::GeometryIndex && self.uses_nv_ray_tracing() {
            return Err(self
                .b
                .unsupported("`GeometryIndex` with `SPV_NV_ray_tracing`"));
        }
        let capability = extensions::ray_tracing_capability(self.b.spirv_options());
        let variable = BuiltInVariable::new(builtin_for(value), rays::vulkan_type(value.ty()));
        let loaded = self
            .entry
            .varyings
            .load_builtin(self.b, variable.needing(capability));
        Ok(rays::from_vulkan(self.b, loaded, value.ty()))
    }
}

fn builtin_for(value: RayValue) -> BuiltIn {
    match value {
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
        // Direct3D's instance index is Vulkan's instance ID, and its ID is Vulkan's custom index.
        RayValue::InstanceIndex => BuiltIn::InstanceId,
        RayValue::InstanceId => BuiltIn::InstanceCustomIndexKHR,
        RayValue::GeometryIndex => BuiltIn::RayGeometryIndexKHR,
        RayValue::PrimitiveIndex => BuiltIn::PrimitiveId,
        RayValue::ObjectToWorld => BuiltIn::ObjectToWorldKHR,
        RayValue::WorldToObject => BuiltIn::WorldToObjectKHR,
        other => unreachable!("only a ray query has {other:?}"),
    }
}
