//! The named integers that intrinsics and resources take, and the structs that ray tracing
//! declares.

use crate::ir::{barrier_flags, ray_flags};
use crate::types::{Scalar, Ty};

/// Each name with its value, which is a `uint`.
#[rustfmt::skip]
pub static INTEGERS: &[(&str, u32)] = &[
    ("UAV_MEMORY", barrier_flags::UAV_MEMORY),
    ("GROUP_SHARED_MEMORY", barrier_flags::GROUP_SHARED_MEMORY),
    ("NODE_INPUT_MEMORY", barrier_flags::NODE_INPUT_MEMORY),
    ("NODE_OUTPUT_MEMORY", barrier_flags::NODE_OUTPUT_MEMORY),
    ("ALL_MEMORY", barrier_flags::ALL_MEMORY),
    ("GROUP_SYNC", barrier_flags::GROUP_SYNC),
    ("GROUP_SCOPE", barrier_flags::GROUP_SCOPE),
    ("DEVICE_SCOPE", barrier_flags::DEVICE_SCOPE),
    ("REORDER_SCOPE", barrier_flags::REORDER_SCOPE),
    ("SAMPLER_FEEDBACK_MIN_MIP", 0),
    ("SAMPLER_FEEDBACK_MIP_REGION_USED", 1),
    ("RAY_FLAG_NONE", 0),
    ("RAY_FLAG_FORCE_OPAQUE", 1),
    ("RAY_FLAG_FORCE_NON_OPAQUE", 1 << 1),
    ("RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 1 << 2),
    ("RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 1 << 3),
    ("RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 1 << 4),
    ("RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 1 << 5),
    ("RAY_FLAG_CULL_OPAQUE", 1 << 6),
    ("RAY_FLAG_CULL_NON_OPAQUE", 1 << 7),
    ("RAY_FLAG_SKIP_TRIANGLES", 1 << 8),
    ("RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 1 << 9),
    ("RAY_FLAG_FORCE_OMM_2_STATE", ray_flags::FORCE_OMM_2_STATE),
    ("RAYQUERY_FLAG_NONE", 0),
    ("RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", ray_flags::QUERY_ALLOWS_MICROMAPS),
    ("COMMITTED_NOTHING", 0),
    ("COMMITTED_TRIANGLE_HIT", 1),
    ("COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2),
    ("CANDIDATE_NON_OPAQUE_TRIANGLE", 0),
    ("CANDIDATE_PROCEDURAL_PRIMITIVE", 1),
    ("HIT_KIND_NONE", 0),
    ("HIT_KIND_TRIANGLE_FRONT_FACE", 254),
    ("HIT_KIND_TRIANGLE_BACK_FACE", 255),
    // The misspelling is Direct3D's.
    ("STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1),
    ("STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1),
    ("STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2),
    ("STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2),
    ("STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS", 4),
    ("RAYTRACING_PIPELINE_FLAG_NONE", 0),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", 1 << 8),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 1 << 9),
    ("RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS", ray_flags::PIPELINE_ALLOWS_MICROMAPS),
    ("vk::CrossDeviceScope", 0),
    ("vk::DeviceScope", 1),
    ("vk::WorkgroupScope", 2),
    ("vk::SubgroupScope", 3),
    ("vk::InvocationScope", 4),
    ("vk::QueueFamilyScope", 5),
];

/// The names of the types of those integers, each of which is `uint`.
pub static INTEGER_TYPES: &[&str] = &[
    "RAY_FLAG",
    "RAYQUERY_FLAG",
    "COMMITTED_STATUS",
    "CANDIDATE_TYPE",
    "MEMORY_TYPE_FLAG",
    "BARRIER_SEMANTIC_FLAG",
];

/// A struct that needs no declaration.
#[derive(Debug)]
pub struct BuiltinStruct {
    pub name: &'static str,
    pub fields: &'static [(&'static str, Ty)],
}

const FLOAT3: Ty = Ty::vector(Scalar::F32, 3);

pub static RAY: BuiltinStruct = BuiltinStruct {
    name: "RayDesc",
    fields: &[
        ("Origin", FLOAT3),
        ("TMin", Ty::FLOAT),
        ("Direction", FLOAT3),
        ("TMax", Ty::FLOAT),
    ],
};

/// Every built-in struct.
pub static STRUCTS: [&BuiltinStruct; 2] = [
    &RAY,
    &BuiltinStruct {
        name: "BuiltInTriangleIntersectionAttributes",
        fields: &[("barycentrics", Ty::vector(Scalar::F32, 2))],
    },
];
