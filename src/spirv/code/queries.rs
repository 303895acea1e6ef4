//! Ray queries. In the IR a query is a number, but in SPIR-V it is a variable that cannot be copied.
//!
//! Each `NewQuery` has a variable. If some op's query is known only at run time, they are the elements of one array
//! instead, and the number is the element's index with the template's flags above it.

use rspirv::spirv::{Capability, Op as Spirv, StorageClass, Word};
use rustc_hash::FxHashMap;

use super::function::Emitter;
use super::{image, rays};
use crate::base::Result;
use crate::ir::{Function, Inst, Op, Ray, RaySource, RayValue, Value};
use crate::spirv::module::writer::{Id, ids};
use crate::spirv::types::builder::{Builder, Typed};
use crate::types::{Scalar, Ty};

/// No function has so many instructions that an index reaches this bit.
const FLAGS_SHIFT: u32 = 21;

/// The queries of one function.
#[derive(Default)]
pub struct Queries {
    indices: FxHashMap<Value, u32>,
    are_indexed: bool,
    /// By index, or the array at 0.
    variables: FxHashMap<u32, Word>,
}

impl Queries {
    pub fn new(function: &Function) -> Queries {
        let mut queries = Queries::default();
        function.walk(function.body, &mut |_, inst| match inst.op {
            Op::Ray(Ray::NewQuery) => {
                _ = queries
                    .indices
                    .insert(inst.result(), queries.indices.len() as u32)
            }
            Op::Ray(
                Ray::StartQuery
                | Ray::Proceed
                | Ray::Abort
                | Ray::CommitTriangle
                | Ray::CommitProcedural,
            )
            | Op::RayValue(RaySource::Candidate | RaySource::Committed, _) => {
                queries.are_indexed |= !queries.indices.contains_key(&inst.args[0]);
            }
            _ => {}
        });
        queries
    }

    /// `number` is what `query` holds.
    fn pointer(&mut self, b: &mut Builder, query: Value, number: Typed) -> Word {
        b.w.need(Capability::RayQueryKHR);
        let ty = b.w.named_type(Spirv::TypeRayQueryKHR, &[], "rayQueryKHR");
        if !self.are_indexed {
            let variable = self.variables.entry(self.indices[&query]);
            return *variable.or_insert_with(|| b.w.variable(StorageClass::Function, ty, None));
        }
        let all = b.array_type(ty, Some(self.indices.len().max(1) as u32));
        let array = *self
            .variables
            .entry(0)
            .or_insert_with(|| b.w.variable(StorageClass::Function, all, None));
        let index = match self.indices.get(&query) {
            Some(&index) => b.uint(index),
            None => {
                let (uint, mask) = (b.ty(Ty::UINT), b.uint((1 << FLAGS_SHIFT) - 1));
                b.w.shared(Spirv::BitwiseAnd, uint, &[Id(number.id), Id(mask)])
            }
        };
        let pointer = b.w.pointer(StorageClass::Function, ty);
        b.w.shared(Spirv::AccessChain, pointer, &[Id(array), Id(index)])
    }
}

fn pointer(e: &mut Emitter, query: Value) -> Word {
    let number = e.value(query);
    e.queries.pointer(e.b, query, number)
}

/// The flags of the query's template, with those of the call.
fn all_flags(e: &mut Emitter, query: Value, own: Typed) -> Word {
    rays::use_flags(e.b, own);
    let fixed = match e.function.operands_of(query, Op::Ray(Ray::NewQuery)) {
        Some(args) => e.value(args[0]),
        None => {
            let args = [e.value(query).id, e.b.uint(FLAGS_SHIFT)];
            e.b.op(Spirv::ShiftRightLogical, Ty::UINT, &args)
        }
    };
    match (fixed.bits, own.bits) {
        (Some(fixed), Some(own)) => e.b.uint((fixed | own) as u32),
        (Some(0), _) => own.id,
        _ => e.b.op(Spirv::BitwiseOr, Ty::UINT, &[fixed.id, own.id]).id,
    }
}

pub fn emit(e: &mut Emitter, op: Ray, inst: &Inst) -> Result<Option<Typed>> {
    if op == Ray::NewQuery {
        let flags = e.value(inst.args[0]);
        rays::use_flags(e.b, flags);
        let number =
            (flags.bits.unwrap_or(0) as u32) << FLAGS_SHIFT | e.queries.indices[&inst.result()];
        return Ok(Some(e.b.scalar(Scalar::U32, number.into())));
    }
    let mut operands = vec![pointer(e, inst.args[0])];
    let (op, rest) = match op {
        Ray::StartQuery => {
            let (structure, flags) = (e.handle(inst.args[1]), e.value(inst.args[2]));
            operands.extend([
                image::load_descriptor(e.b, e.resources, structure)?,
                all_flags(e, inst.args[0], flags),
            ]);
            (Spirv::RayQueryInitializeKHR, 3)
        }
        Ray::Proceed => {
            let goes_on = e.b.op(Spirv::RayQueryProceedKHR, Ty::BOOL, &operands);
            e.b.w.keep(goes_on.id);
            return Ok(Some(goes_on));
        }
        Ray::Abort => (Spirv::RayQueryTerminateKHR, 1),
        Ray::CommitTriangle => (Spirv::RayQueryConfirmIntersectionKHR, 1),
        Ray::CommitProcedural => (Spirv::RayQueryGenerateIntersectionKHR, 1),
        other => unreachable!("{other:?} is not an op of a query"),
    };
    operands.extend(e.ids(&inst.args[rest..]));
    e.b.w.perform(op, ids(&operands));
    Ok(None)
}

pub fn value(e: &mut Emitter, source: RaySource, value: RayValue, query: Value) -> Typed {
    use Spirv::*;
    let (query, b) = (pointer(e, query), &mut *e.b);
    let mut of_ray = |op| b.op(op, value.ty(), &[query]);
    let op = match value {
        RayValue::Flags => return of_ray(RayQueryGetRayFlagsKHR),
        RayValue::WorldOrigin => return of_ray(RayQueryGetWorldRayOriginKHR),
        RayValue::WorldDirection => return of_ray(RayQueryGetWorldRayDirectionKHR),
        RayValue::TMin => return of_ray(RayQueryGetRayTMinKHR),
        RayValue::IsNonOpaque => {
            let is_opaque = of_ray(RayQueryGetIntersectionCandidateAABBOpaqueKHR);
            return b.op(LogicalNot, Ty::BOOL, &[is_opaque.id]);
        }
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
        RayValue::DispatchIndex | RayValue::DispatchSize | RayValue::HitKind => {
            unreachable!("no query has {value:?}")
        }
    };
    let which = b.uint((source == RaySource::Committed).into());
    rays::oriented(b, value.ty(), |b, ty| b.op(op, ty, &[query, which]))
}
