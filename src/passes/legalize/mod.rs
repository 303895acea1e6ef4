//! The passes that rewrite what HLSL allows, and a target cannot express, into what it can.

mod bundles;
mod discard;
mod dynamic_indexing;
mod interpolants;
mod long_vectors;
mod non_uniform;
pub(super) mod precise;
mod resource_order;
mod resources;
mod statics;
mod texture_offsets;

use super::{ModulePass, Pass};

/// Records the order in which DXC would give registers to the resources inside structs and
/// `cbuffer`s.
pub const RANK_MEMBER_RESOURCES: ModulePass = resource_order::run;

/// Makes each `static` global a local variable.
pub const LOCALIZE_STATICS: Pass = Pass::new("localizing statics", statics::run);

/// Marks as `precise` every float op that a `precise` variable depends on.
pub const SPREAD_PRECISE: Pass = Pass::new("spreading precise", precise::run);

/// Turns accesses to arrays of vertices, and appends to streams, into accesses to single inputs and
/// outputs.
pub const EXPAND_BUNDLES: Pass = Pass::new("expanding bundles", bundles::run);

/// Makes texel offsets constant, by unrolling the loops that they depend on.
pub const CONSTANT_OFFSETS: Pass = Pass::new("texture offsets", texture_offsets::run);

/// Traces each resource to a global or to the descriptor heap.
pub const RESOLVE_RESOURCES: Pass = Pass::new("resolving resources", resources::run);

/// Traces the operand of `EvaluateAttribute…` and `GetAttributeAtVertex` to an input.
pub const TRACE_INTERPOLANTS: Pass = Pass::new("tracing interpolants", interpolants::run);

/// Turns `NonUniformResourceIndex` into a flag on each resource whose index depends on it.
pub const MARK_NON_UNIFORM: Pass = Pass::new("marking non-uniform resources", non_uniform::run);

/// Delays each `discard` until no derivative needs the discarded pixel.
pub const DEFER_DISCARD: Pass = Pass::new("deferring discard", discard::run);

/// Turns arithmetic on long vectors into arithmetic on their components.
pub const SPLIT_LONG_VECTORS: Pass = Pass::new("splitting long vectors", long_vectors::run);

/// Moves each array value that is indexed at run time to memory.
pub const SPILL_INDEXED_ARRAYS: Pass = Pass::new("dynamic indexing", dynamic_indexing::run);
