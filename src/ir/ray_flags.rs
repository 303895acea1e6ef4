//! The flags that turn on opacity micromaps, which came with shader model 6.9.
//!
//! An *opacity micromap* divides a triangle into parts that are opaque, transparent or unknown, so
//! that fewer any-hit shaders have to run. HLSL, DXIL and SPIR-V give the flags the same numbers.

/// The ray flag that makes a micromap's unknown parts count as opaque or transparent.
pub const FORCE_OMM_2_STATE: u32 = 1 << 10;
/// Every ray flag that has a meaning.
pub const ALL_RAY_FLAGS: u32 = (FORCE_OMM_2_STATE << 1) - 1;
/// The flag in the second argument of `RayQuery` that lets the query meet micromaps.
pub const QUERY_ALLOWS_MICROMAPS: u32 = 1;
/// The flag of a `RaytracingPipelineConfig1` that lets the pipeline's rays meet micromaps.
pub const PIPELINE_ALLOWS_MICROMAPS: u32 = 1 << 10;

/// Whether a query that has `query_flags` may not trace a ray that has `ray_flags`.
pub fn are_in_conflict(ray_flags: u32, query_flags: u32) -> bool {
    ray_flags & FORCE_OMM_2_STATE != 0 && query_flags & QUERY_ALLOWS_MICROMAPS == 0
}

/// The message for flags that [`are_in_conflict`].
pub const CONFLICT: &str = "`RAY_FLAG_FORCE_OMM_2_STATE` needs a `RayQuery` whose second argument \
                            has `RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS`";
