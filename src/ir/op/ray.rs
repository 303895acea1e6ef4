//! The ray tracing ops, for both the ray tracing pipeline and `RayQuery`.
//!
//! A signature such as `query -> bool` lists an op's operands and then its result. In them:
//!
//! - `ray…` is four operands: `float3 origin, float t_min, float3 direction, float t_max`.
//! - `scene` is an acceleration structure.
//! - `query` is a `uint` that [`Ray::NewQuery`] gave. As in DXIL, it may be copied, stored and
//!   merged by a phi like any other `uint`.
//! - `payload`, `data` and `attributes` are struct values. Each back end finds the memory in which
//!   to pass them.
//! - Any other operand without a type is a `uint`.

use crate::ir::named_enum::named_enum;
use crate::types::{Scalar, Ty};

named_enum! {
    /// The ray tracing ops that act. Those that only read a value are [`RayValue`]s.
    enum Ray {
        /// `scene, flags, mask, hit_group_offset, hit_group_stride, miss_index, ray…, payload ->
        /// payload`. This is `TraceRay`. The result is the payload as the called shaders left it.
        Trace = "trace_ray",
        /// `shader_index, data -> data`. This is `CallShader`.
        Call = "call_shader",
        /// `float t, hit_kind, attributes -> bool`. The result says whether the hit was accepted.
        ReportHit = "report_hit",
        /// `() -> ()`. It ends the shader, although it is no terminator.
        IgnoreHit = "ignore_hit",
        /// `() -> ()`. This is `AcceptHitAndEndSearch`. It ends the shader as `IgnoreHit` does.
        AcceptHit = "accept_hit",
        /// `ray_flags, [query_flags] -> query`. The operands are constants: the template arguments
        /// of `RayQuery`. The second is left out if it is 0.
        NewQuery = "new_query",
        /// `query, scene, flags, mask, ray… -> ()`. This is `TraceRayInline`. The flags are those
        /// of the call, without those of the template.
        StartQuery = "start_query",
        /// `query -> bool`. The result says whether there is another candidate hit.
        Proceed = "proceed",
        /// `query -> ()`
        Abort = "abort_query",
        /// `query -> ()`. This is `CommitNonOpaqueTriangleHit`.
        CommitTriangle = "commit_triangle",
        /// `query, float t -> ()`. This is `CommitProceduralPrimitiveHit`.
        CommitProcedural = "commit_procedural",
    }
}

named_enum! {
    /// The ray or the hit from which a [`RayValue`] is read.
    enum RaySource {
        /// `() -> value`. The ray or the hit for which the pipeline runs this shader.
        Pipeline = "ray",
        /// `query -> value`. A query's candidate hit.
        Candidate = "candidate",
        /// `query -> value`. A query's committed hit. It is also the source of the values that
        /// belong to the query's ray and not to a hit.
        Committed = "committed",
    }
}

named_enum! {
    /// A property of a ray or a hit that a shader can read. [`RayValue::ty`] gives its type.
    enum RayValue {
        // Only the pipeline has these.
        /// `DispatchRaysIndex`
        DispatchIndex = "dispatch_index",
        /// `DispatchRaysDimensions`
        DispatchSize = "dispatch_size",
        HitKind = "hit_kind",

        // Both the pipeline and a query have these.
        /// `RayFlags`
        Flags = "flags",
        WorldOrigin = "world_origin",
        WorldDirection = "world_direction",
        TMin = "t_min",
        /// `RayTCurrent`, `CandidateTriangleRayT` or `CommittedRayT`
        T = "t",
        ObjectOrigin = "object_origin",
        ObjectDirection = "object_direction",
        InstanceIndex = "instance_index",
        InstanceId = "instance_id",
        GeometryIndex = "geometry_index",
        PrimitiveIndex = "primitive_index",
        ObjectToWorld = "object_to_world",
        WorldToObject = "world_to_object",

        // Only a query has these.
        /// `CandidateType` or `CommittedStatus`
        Status = "status",
        /// `…InstanceContributionToHitGroupIndex`
        HitGroupOffset = "hit_group_offset",
        Barycentrics = "barycentrics",
        IsFrontFace = "is_front_face",
        /// `CandidateProceduralPrimitiveNonOpaque`
        IsNonOpaque = "is_non_opaque",
    }
}

impl RayValue {
    /// The type of the op's result.
    pub const fn ty(self) -> Ty {
        use RayValue::*;

        match self {
            DispatchIndex | DispatchSize => Ty::vector(Scalar::U32, 3),
            WorldOrigin | WorldDirection | ObjectOrigin | ObjectDirection => {
                Ty::vector(Scalar::F32, 3)
            }
            TMin | T => Ty::FLOAT,
            ObjectToWorld | WorldToObject => Ty::matrix(Scalar::F32, 3, 4),
            Barycentrics => Ty::vector(Scalar::F32, 2),
            IsFrontFace | IsNonOpaque => Ty::BOOL,
            HitKind | Flags | InstanceIndex | InstanceId | GeometryIndex | PrimitiveIndex
            | Status | HitGroupOffset => Ty::UINT,
        }
    }
}
