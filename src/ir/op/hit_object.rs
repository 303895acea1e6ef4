//! The ops of shader execution reordering: `dx::HitObject` and `dx::MaybeReorderThread`.
//!
//! A *hit object* records how a ray ended: in a hit, in a miss, or not at all (a *nop*). It is an
//! immutable value of the type [`Ty::HIT_OBJECT`], which may be copied, stored and merged by a phi.
//! In the signatures below it is `hit`. The other operands are as in [`super::ray`].

use super::Effect;
use crate::ir::availability::{self, Feature};
use crate::ir::named_enum::named_enum;
use crate::types::{Scalar, Ty};

named_enum! {
    /// An op that makes, reads or uses a hit object. Only DXIL has these.
    enum HitOp {
        /// `() -> hit`
        MakeNop = "hit_make_nop",
        /// `flags, miss_index, ray… -> hit`
        MakeMiss = "hit_make_miss",
        /// `scene, flags, mask, hit_group_offset, hit_group_stride, miss_index, ray…, payload ->
        /// hit, payload`. It runs the intersection and any-hit shaders, and no others.
        Trace = "hit_trace_ray",
        /// `query -> hit`. The result is the query's committed hit.
        FromQuery = "hit_from_query",
        /// `query, hit_kind, attributes -> hit`
        FromQueryWithAttributes = "hit_from_query_with_attributes",
        /// `hit, index -> hit`. The result is a copy that selects another record of the shader
        /// table.
        WithShaderTableIndex = "hit_with_shader_table_index",
        /// `hit, payload -> payload`. It runs the closest-hit or the miss shader.
        Invoke = "hit_invoke",

        /// `hit -> ()`
        ReorderByHit = "reorder_by_hit",
        /// `hint, hint_bits -> ()`
        ReorderByHint = "reorder_by_hint",
        /// `hit, hint, hint_bits -> ()`
        ReorderByHitAndHint = "reorder_by_hit_and_hint",

        /// `hit -> attributes`
        Attributes = "hit_attributes",
        /// `hit, byte_offset -> uint`. This is `LoadLocalRootTableConstant`.
        RootConstant = "hit_root_constant",

        // Each of the rest is `hit -> value`.
        IsMiss = "hit_is_miss",
        IsHit = "hit_is_hit",
        IsNop = "hit_is_nop",
        RayFlags = "hit_ray_flags",
        TMin = "hit_t_min",
        TCurrent = "hit_t_current",
        WorldOrigin = "hit_world_origin",
        WorldDirection = "hit_world_direction",
        ObjectOrigin = "hit_object_origin",
        ObjectDirection = "hit_object_direction",
        ObjectToWorld = "hit_object_to_world",
        WorldToObject = "hit_world_to_object",
        GeometryIndex = "hit_geometry_index",
        InstanceIndex = "hit_instance_index",
        InstanceId = "hit_instance_id",
        PrimitiveIndex = "hit_primitive_index",
        HitKind = "hit_hit_kind",
        ShaderTableIndex = "hit_shader_table_index",
    }
}

impl HitOp {
    /// The type of the op's result apart from any payload or attributes, or `void` if it has none.
    pub const fn result(self) -> Ty {
        use HitOp::*;

        match self {
            MakeNop
            | MakeMiss
            | Trace
            | FromQuery
            | FromQueryWithAttributes
            | WithShaderTableIndex => Ty::HIT_OBJECT,
            Invoke | ReorderByHit | ReorderByHint | ReorderByHitAndHint | Attributes => Ty::VOID,
            IsMiss | IsHit | IsNop => Ty::BOOL,
            TMin | TCurrent => Ty::FLOAT,
            WorldOrigin | WorldDirection | ObjectOrigin | ObjectDirection => {
                Ty::vector(Scalar::F32, 3)
            }
            ObjectToWorld | WorldToObject => Ty::matrix(Scalar::F32, 3, 4),
            RootConstant | RayFlags | GeometryIndex | InstanceIndex | InstanceId
            | PrimitiveIndex | HitKind | ShaderTableIndex => Ty::UINT,
        }
    }

    /// Whether the op is a form of `MaybeReorderThread`.
    pub const fn reorders(self) -> bool {
        matches!(
            self,
            HitOp::ReorderByHit | HitOp::ReorderByHint | HitOp::ReorderByHitAndHint
        )
    }

    /// The stages and the shader models that have the op.
    pub const fn availability(self) -> Feature {
        if self.reorders() {
            availability::REORDER
        } else {
            availability::DX_HIT_OBJECT
        }
    }

    pub(super) fn effect(self) -> Effect {
        use HitOp::*;

        match self {
            Trace | Invoke | ReorderByHit | ReorderByHint | ReorderByHitAndHint => Effect::Writes,
            // A query changes as it proceeds. The other two may be lawful only behind a test of the
            // hit, so they must not be moved out of their branch.
            FromQuery | FromQueryWithAttributes | Attributes | RootConstant => Effect::Reads,
            _ => Effect::Pure,
        }
    }
}
