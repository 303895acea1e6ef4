//! The errors and warnings that can be found only in inlined and simplified code.
//!
//! Only that code shows which instructions an entry point reaches, and which values are constants.

mod bounds;
mod private_atomics;
mod stages;
/// This check is no pass of its own. Promotion to SSA runs it, since that finds the unset values.
pub(super) mod uninitialized;
mod unrolling;
mod unset_offsets;

use super::Pass;

/// Rejects a sample or a subpass load that the stage cannot do. A back end lists it before
/// simplification if it must reject these in dead code too, where [`STAGES`] no longer sees them.
pub const IMAGE_READ_STAGES: Pass = Pass::new("checking image reads", stages::check_image_reads);

/// Rejects whatever the stage cannot do, and atomic operations on one thread's own memory.
pub const STAGES: Pass = Pass::new("checking stages", stages::check_all);

/// Rejects a constant texel offset with a component that was never set.
pub const UNSET_OFFSETS: Pass = Pass::new("checking offsets", unset_offsets::run);

/// Warns of a loop that needs more iterations than its `[unroll(N)]` allows.
pub const UNROLL_COUNTS: Pass = Pass::new("checking unroll counts", unrolling::warn_of_counts);

/// Rejects an `[unroll]` loop that could not be unrolled.
pub const LOOPS_ARE_UNROLLED: Pass = Pass::new("checking unrolling", unrolling::require_unrolled);

/// Warns of each constant index that is out of range, and removes the access.
pub const BOUNDS: Pass = Pass::new("checking bounds", bounds::run);
