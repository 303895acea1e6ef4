//! The IR passes that a module goes through before it is translated to DXIL.

use crate::ir::availability;
use crate::passes::{Capabilities, Pipeline, check, legalize, simplify};
use crate::target::{LanguageVersion, Options, Target};

/// The passes for DXIL. Every call has been inlined before the first of them runs.
pub fn pipeline(options: &Options) -> Pipeline {
    let mut passes = vec![
        // As local variables, statics can be promoted to SSA values.
        legalize::LOCALIZE_STATICS,
        // Simplification must know which float ops it may not change.
        legalize::SPREAD_PRECISE,
        // Every later pass relies on constants having been propagated, and only the resources that
        // are left afterwards get registers.
        simplify::TO_FIXPOINT,
        // DXIL reads and writes single signature elements, and never a whole vertex. A bundle is an
        // array or a stream of vertices.
        legalize::EXPAND_BUNDLES,
        // A resource cannot be traced through a phi of the struct that holds it.
        simplify::SPLIT_PHIS,
    ];
    if options.optimise {
        // DXC leaves out the resources of a branch that this shows to be dead.
        passes.push(simplify::CONSTANT_CONDITIONS);
    }
    passes.extend([
        // Before shader model 6.7 an offset must be constant, except in a gather.
        legalize::CONSTANT_OFFSETS,
        check::UNSET_OFFSETS,
        check::UNROLL_COUNTS,
    ]);
    if options.version > LanguageVersion::V2016 {
        // To Direct3D, `[unroll]` without a count is a demand, except in HLSL 2016.
        passes.push(check::LOOPS_ARE_UNROLLED);
    }
    passes.extend([
        // The validator rejects a constant index that is out of range.
        check::BOUNDS,
        // A handle is created from one binding or from the descriptor heap.
        legalize::RESOLVE_RESOURCES,
        // Dead code has gone by now, so only what the entry point uses is checked.
        check::STAGES,
        // The evaluation ops name a signature element, and not a value.
        legalize::TRACE_INTERPOLANTS,
        // Non-uniformity is an operand of the op that creates a handle.
        legalize::MARK_NON_UNIFORM,
        // This needs resolved resources, to see which branches guard a descriptor.
        simplify::IF_CONVERSION,
        // An array can be indexed at run time only in memory. This comes after the last promotion
        // of variables to SSA values, which would undo it.
        legalize::SPILL_INDEXED_ARRAYS,
        simplify::CLEAN_UP,
    ]);

    Pipeline {
        capabilities: capabilities(options),
        // DXC's order of automatic registers follows the call graph, which inlining destroys.
        before_inlining: &[legalize::RANK_MEMBER_RESOURCES],
        passes,
    }
}

fn capabilities(options: &Options) -> Capabilities {
    Capabilities {
        // DXIL is scalar.
        stores_whole_structs: false,
        // DXC keeps such stores, and with them the registers of the resources that feed them.
        keeps_unread_groupshared_stores: true,
        has_unroll_hint: false,
        // A resource in code that a loop never reaches loses its register. DXC sees that in a loop
        // of up to one iteration.
        always_unrolled_iterations: 1,
        // The rest are DXC's rules too.
        expands_integer_powers: options.version == LanguageVersion::V2016,
        variable_sample_offsets: Some(availability::VARIABLE_TEXEL_OFFSETS.model),
        rejects_uninitialized_arithmetic: true,
        rejects_constant_buffer_vector_overrun: true,
        struct_array_layout: Target::Dxil.into(),
    }
}
