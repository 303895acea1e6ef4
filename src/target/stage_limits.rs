//! The limits that Direct3D 12 puts on each shader stage, and the rule for thread groups that form
//! quads, which Vulkan shares.
//!
//! The checker applies the limits that attributes and parameters show. The DXIL back end applies
//! those that depend on the optimized code, such as the amount of groupshared memory in use. In
//! Vulkan each device has its own upper bounds, so a compiler cannot check them.

use std::ops::RangeInclusive;

use super::Stage;

/// The output streams of a geometry shader.
pub const MAX_GEOMETRY_STREAMS: usize = 4;

/// The argument of `[maxvertexcount]`.
pub const GEOMETRY_OUTPUT_VERTICES: RangeInclusive<u32> = 0..=1024;

/// The argument of `[instance]`.
pub const GEOMETRY_INSTANCES: RangeInclusive<u32> = 1..=32;

/// The control points of a patch.
pub const MAX_CONTROL_POINTS: u32 = 32;

/// The argument of `[maxtessfactor]`.
pub const TESSELLATION_FACTORS: RangeInclusive<f32> = 1.0..=64.0;

/// The length of a mesh shader's array of vertices, of primitives or of indices.
pub const MESH_OUTPUT_LENGTH: RangeInclusive<u32> = 1..=256;

/// The size of the payload that an amplification shader passes to a mesh shader.
pub const MAX_MESH_PAYLOAD_BYTES: u32 = 16 * 1024;

/// The limits on one thread group of a compute, a mesh or an amplification shader.
#[derive(Clone, Copy, Debug)]
pub struct GroupLimits {
    /// The product of the three arguments of `[numthreads]`.
    pub max_threads: u32,
    /// The third argument of `[numthreads]`.
    pub max_z: u32,
    pub max_groupshared_bytes: u64,
}

impl GroupLimits {
    /// Returns `None` for a stage that does not run in thread groups.
    pub fn of(stage: Stage) -> Option<GroupLimits> {
        match stage {
            Stage::Compute | Stage::Node => Some(GroupLimits {
                max_threads: 1024,
                max_z: 64,
                max_groupshared_bytes: 32 * 1024,
            }),
            Stage::Amplification => Some(GroupLimits {
                max_threads: 128,
                max_z: 128,
                max_groupshared_bytes: 32 * 1024,
            }),
            Stage::Mesh => Some(GroupLimits {
                max_threads: 128,
                max_z: 128,
                max_groupshared_bytes: 28 * 1024,
            }),
            _ => None,
        }
    }

    /// Whether `[numthreads(x, y, z)]` is within the upper bounds.
    pub fn allows(self, [x, y, z]: [u32; 3]) -> bool {
        z <= self.max_z && x.saturating_mul(y).saturating_mul(z) <= self.max_threads
    }
}

/// How the threads of a group are divided into the quads that derivatives are computed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuadLayout {
    /// A quad is four consecutive threads of a one-dimensional group.
    Linear,
    /// A quad is two threads along x by two along y.
    Square,
}

impl QuadLayout {
    /// The layout of a group with this `[numthreads]`, or `None` if it does not divide into quads.
    pub fn of(threads: [u32; 3]) -> Option<QuadLayout> {
        match threads {
            [x, 1, 1] if x % 4 == 0 => Some(QuadLayout::Linear),
            [x, y, _] if x % 2 == 0 && y % 2 == 0 => Some(QuadLayout::Square),
            _ => None,
        }
    }
}
