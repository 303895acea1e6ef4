//! The IR passes that a module goes through before it is translated to SPIR-V.

use crate::ir::availability;
use crate::passes::{Capabilities, Pipeline, check, legalize, simplify};
use crate::target::{Options, Target};

/// The passes for SPIR-V. Every call has been inlined before the first of them runs.
pub fn pipeline(options: &Options) -> Pipeline {
    let mut passes = vec![
        // DXC rejects a sample or a subpass load in the wrong stage even if nothing uses its
        // result, so this check comes before dead code is removed.
        check::IMAGE_READ_STAGES,
        // As local variables, statics can be promoted to SSA values.
        legalize::LOCALIZE_STATICS,
        // Simplification must know which float ops it may not change.
        legalize::SPREAD_PRECISE,
        // Every later pass relies on constants having been propagated.
        simplify::TO_FIXPOINT,
        // The back end has a variable for each input and output, and none for a whole vertex.
        legalize::EXPAND_BUNDLES,
        // A resource cannot be traced through a phi of the struct that holds it.
        simplify::SPLIT_PHIS,
        // Vulkan takes only constant offsets, except in a gather.
        legalize::CONSTANT_OFFSETS,
        check::UNSET_OFFSETS,
        // A loop that could not be unrolled is no error, because `[unroll]` is a hint to Vulkan.
        check::UNROLL_COUNTS,
        // The validator rejects a constant index that is out of range.
        check::BOUNDS,
        // Vulkan cannot keep a resource in a variable or choose one with a phi.
        legalize::RESOLVE_RESOURCES,
        // Dead code has gone by now, so only what the entry point uses is checked.
        check::STAGES,
        // `InterpolateAt…` takes a pointer to an input, and not a value.
        legalize::TRACE_INTERPOLANTS,
        // The `NonUniform` decoration belongs on the resource, and not on its index.
        legalize::MARK_NON_UNIFORM,
    ];
    if !options.spirv.demotes() {
        // `OpKill` may end a pixel whose neighbours still need it for their derivatives.
        passes.push(legalize::DEFER_DISCARD);
    }
    if options.optimise {
        // SPIR-V keeps its vectors, so an unused component is not ordinary dead code.
        passes.push(simplify::DEAD_COMPONENTS);
    }
    // This needs resolved resources, to see which branches guard a descriptor.
    passes.push(simplify::IF_CONVERSION);
    if options.profile.model >= availability::LONG_VECTORS.model {
        // A long vector is an array here. If-conversion may have made selects of such vectors.
        passes.push(legalize::SPLIT_LONG_VECTORS);
    }
    passes.extend([
        // Only a vector or memory can be indexed at run time. This comes after the last promotion,
        // which would undo it.
        legalize::SPILL_INDEXED_ARRAYS,
        simplify::CLEAN_UP,
    ]);

    Pipeline {
        capabilities: capabilities(),
        before_inlining: &[],
        passes,
    }
}

fn capabilities() -> Capabilities {
    Capabilities {
        stores_whole_structs: true,
        keeps_unread_groupshared_stores: false,
        has_unroll_hint: true,
        // A resource in code that a loop never reaches loses its binding. For SPIR-V, DXC sees
        // that only in a loop that does not iterate at all.
        always_unrolled_iterations: 0,
        expands_integer_powers: false,
        variable_sample_offsets: None,
        rejects_uninitialized_arithmetic: false,
        rejects_constant_buffer_vector_overrun: false,
        struct_array_layout: Target::Spirv.into(),
    }
}
