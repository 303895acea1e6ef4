//! Translates the methods of `RayQuery`. [`super::query_variables`] says where a query is kept.

use rspirv::spirv::{Op as Spirv, RayQueryIntersection, Word};

use super::emitter::Emitter;
use super::query_variables::FLAGS_SHIFT;
use super::rays;
use crate::base::Result;
use crate::ir::{Inst, Op, Ray, RaySource, RayValue, Value};
use crate::spirv::module::id_operands;
use crate::spirv::types::TypedId;
use crate::types::Ty;

impl Emitter<'_, '_> {
    /// Translates an op that makes or changes a query, and returns its result if it has one.
    pub fn ray_query_op(&mut self, op: Ray, inst: &Inst) -> Result<Option<TypedId>> {
        let args = &inst.args;
        match op {
            Ray::NewQuery => return Ok(Some(self.new_query(inst))),
            Ray::Proceed => return Ok(Some(self.proceed(args[0]))),
            Ray::StartQuery => self.start_query(args)?,
            Ray::Abort => self.query_command(Spirv::RayQueryTerminateKHR, args),
            Ray::CommitTriangle => self.query_command(Spirv::RayQueryConfirmIntersectionKHR, args),
            Ray::CommitProcedural => {
                self.query_command(Spirv::RayQueryGenerateIntersectionKHR, args)
            }
            other => unreachable!("{other:?} is not an op of a query"),
        }
        Ok(None)
    }

    pub fn query_pointer(&mut self, query: Value) -> Word {
        let number = self.value(query);
        self.queries.pointer(self.b, query, number)
    }

    /// A `NewQuery` writes no instruction. Its result is a constant that stands for the query.
    fn new_query(&mut self, inst: &Inst) -> TypedId {
        let flags = self.value(inst.args[0]);
        rays::need_flag_capabilities(self.b, flags);
        let number = self
            .queries
            .number(inst.result(), flags.constant_bits.unwrap_or(0) as u32);
        self.b.typed_uint(number)
    }

    /// `TraceRayInline`. `args` are the query, the acceleration structure, the flags, and the rest.
    fn start_query(&mut self, args: &[Value]) -> Result<()> {
        let query = self.query_pointer(args[0]);
        let call_flags = self.value(args[2]);
        let structure = self.handle(args[1]);
        let structure = self.shared.resources.load_descriptor(self.b, structure)?;
        let flags = self.combined_flags(args[0], call_flags);

        let mut operands = vec![query, structure, flags];
        operands.extend(self.ids(&args[3..]));
        self.b
            .writer
            .emit_void(Spirv::RayQueryInitializeKHR, id_operands(&operands));
        Ok(())
    }

    /// The flags of the call together with those of the query's template. SPIR-V has only the
    /// former.
    fn combined_flags(&mut self, query: Value, call_flags: TypedId) -> Word {
        rays::need_flag_capabilities(self.b, call_flags);
        let template_flags = match self.function.operands_of(query, Op::Ray(Ray::NewQuery)) {
            Some(args) => self.value(args[0]),
            // The query is chosen at run time. Its number holds the flags in its high bits.
            None => {
                let number = self.value(query);
                let shift = self.b.uint(FLAGS_SHIFT);
                self.b
                    .op(Spirv::ShiftRightLogical, Ty::UINT, &[number.id, shift])
            }
        };
        match (template_flags.constant_bits, call_flags.constant_bits) {
            (Some(of_template), Some(of_call)) => self.b.uint((of_template | of_call) as u32),
            (Some(0), _) => call_flags.id,
            _ => {
                self.b
                    .op(
                        Spirv::BitwiseOr,
                        Ty::UINT,
                        &[template_flags.id, call_flags.id],
                    )
                    .id
            }
        }
    }

    fn proceed(&mut self, query: Value) -> TypedId {
        let query = self.query_pointer(query);
        let has_candidate = self.b.op(Spirv::RayQueryProceedKHR, Ty::BOOL, &[query]);
        // The writer would drop the instruction if nothing used its result.
        self.b.writer.keep(has_candidate.id);
        has_candidate
    }

    /// Writes an instruction without a result, whose operands are a query and then plain values.
    fn query_command(&mut self, op: Spirv, args: &[Value]) {
        let mut operands = vec![self.query_pointer(args[0])];
        operands.extend(self.ids(&args[1..]));
        self.b.writer.emit_void(op, id_operands(&operands));
    }

    /// Translates a method that reads the query's ray, its candidate hit or its committed hit.
    pub fn query_ray_value(&mut self, source: RaySource, value: RayValue, query: Value) -> TypedId {
        let query = self.query_pointer(query);
        let b = &mut *self.b;
        let ty = value.ty();

        if let Some(op) = ray_opcode(value) {
            return b.op(op, ty, &[query]);
        }
        if value == RayValue::IsNonOpaque {
            let is_opaque = b.op(
                Spirv::RayQueryGetIntersectionCandidateAABBOpaqueKHR,
                ty,
                &[query],
            );
            return b.op(Spirv::LogicalNot, ty, &[is_opaque.id]);
        }

        let intersection = if source == RaySource::Committed {
            RayQueryIntersection::RayQueryCommittedIntersectionKHR
        } else {
            RayQueryIntersection::RayQueryCandidateIntersectionKHR
        };
        let intersection = b.uint(intersection as u32);
        let result = b.op(
            hit_opcode(value),
            rays::vulkan_type(ty),
            &[query, intersection],
        );
        rays::from_vulkan(b, result, ty)
    }
}

/// The opcode that reads a value, if the value belongs to the ray and not to a hit.
fn ray_opcode(value: RayValue) -> Option<Spirv> {
    match value {
        RayValue::Flags => Some(Spirv::RayQueryGetRayFlagsKHR),
        RayValue::WorldOrigin => Some(Spirv::RayQueryGetWorldRayOriginKHR),
        RayValue::WorldDirection => Some(Spirv::RayQueryGetWorldRayDirectionKHR),
        RayValue::TMin => Some(Spirv::RayQueryGetRayTMinKHR),
        _ => None,
    }
}

/// The opcode that reads a value of either the candidate or the committed hit.
fn hit_opcode(value: RayValue) -> Spirv {
    use Spirv::*;
    match value {
        RayValue::T => RayQueryGetIntersectionTKHR,
        RayValue::ObjectOrigin => RayQueryGetIntersectionObjectRayOriginKHR,
        RayValue::ObjectDirection => RayQueryGetIntersectionObjectRayDirectionKHR,
        RayValue::InstanceIndex => RayQueryGetIntersectionInstanceIdKHR,
        RayValue::InstanceId => RayQueryGetIntersectionInstanceCustomIndexKHR,
        RayValue::GeometryIndex => RayQueryGetIntersectionGeometryIndexKHR,
        RayValue::PrimitiveIndex => RayQueryGetIntersectionPrimitiveIndexKHR,
        RayValue::ObjectToWorld => RayQueryGetIntersectionObjectToWorldKHR,
        RayValue::WorldToObject => RayQueryGetIntersectionWorldToObjectKHR,
        RayValue::Status => RayQueryGetIntersectionTypeKHR,
        RayValue::HitGroupOffset => {
            RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
        }
        RayValue::Barycentrics => RayQueryGetIntersectionBarycentricsKHR,
        RayValue::IsFrontFace => RayQueryGetIntersectionFrontFaceKHR,
        other => unreachable!("a query's hit has no {other:?}"),
    }
}
