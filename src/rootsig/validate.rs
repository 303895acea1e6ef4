//! Checks the rules that Direct3D imposes on a root signature by itself, without a shader.
//!
//! The checks run in this order, and stop at the first error:
//!
//! 1. Each range of registers is well formed, and no stage sees a register that is bound twice.
//! 2. Each descriptor table holds either samplers or other resources, and its ranges fit in it.
//! 3. The state of each static sampler is within Direct3D's limits.

use std::ops::RangeInclusive;

use super::keywords::{self, DATA_FLAGS, DATA_STATIC, DESCRIPTORS_VOLATILE};
use super::register_map::{BoundRange, RegisterMap};
use super::{APPEND, ParameterKind, RegisterRange, RootSignature, StaticSampler, UNBOUNDED};
use crate::base::{Code, Diagnostic, Result, Span};
use crate::target::RegisterClass;

/// Direct3D reserves this register space and those above it for itself.
const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;
/// The number of descriptors that the 32-bit offsets of a table can reach.
const TABLE_CAPACITY: u64 = 1 << 32;
const MIP_LOD_BIAS_RANGE: RangeInclusive<f32> = -16.0..=15.99;
const MAX_ANISOTROPY: u32 = 16;

impl RootSignature {
    /// Checks every rule that does not depend on a shader.
    pub(super) fn validate(&self) -> Result<()> {
        // Building the map finds the ranges that are malformed or that overlap.
        self.register_map()?;
        for parameter in &self.parameters {
            if let ParameterKind::Table(ranges) = &parameter.kind {
                validate_table(ranges)?;
            }
        }
        for sampler in &self.samplers {
            validate_sampler(sampler)?;
        }
        Ok(())
    }

    /// Fails if this is a local root signature, which belongs to a ray tracing shader.
    pub fn require_global(&self) -> Result<()> {
        if self.flags & keywords::LOCAL_ROOT_SIGNATURE != 0 {
            let message = "a global root signature cannot have `LOCAL_ROOT_SIGNATURE`";
            return Err(invalid(self.span, message).into());
        }
        Ok(())
    }

    /// Indexes every range of registers. Fails at a range that is malformed, or that conflicts with
    /// an earlier one.
    pub(super) fn register_map(&self) -> Result<RegisterMap<'_>> {
        let mut map = RegisterMap::default();
        for parameter in &self.parameters {
            let ranges = match &parameter.kind {
                ParameterKind::Table(ranges) => ranges,
                ParameterKind::Constants { register, .. } | ParameterKind::Descriptor(register) => {
                    std::slice::from_ref(register)
                }
            };
            for range in ranges {
                let bound = BoundRange {
                    range,
                    visibility: parameter.visibility,
                    is_root_descriptor: matches!(parameter.kind, ParameterKind::Descriptor(_)),
                };
                validate_and_insert(&mut map, bound)?;
            }
        }
        for sampler in &self.samplers {
            let bound = BoundRange {
                range: &sampler.register,
                visibility: sampler.visibility,
                is_root_descriptor: false,
            };
            validate_and_insert(&mut map, bound)?;
        }
        Ok(map)
    }
}

/// Adds a range to `map`, unless the range is malformed or binds a register for the second time.
fn validate_and_insert<'a>(map: &mut RegisterMap<'a>, bound: BoundRange<'a>) -> Result<()> {
    let range = bound.range;
    validate_range(range)?;

    if let Some(earlier) = map.conflict(&bound) {
        let first_shared = range.first.max(earlier.range.first);
        let message = format!(
            "the root signature binds `{}{first_shared}` in space {} twice",
            range.class.letter(),
            range.space
        );
        let error = invalid(range.span, &message).related(earlier.range.span, "first bound here");
        return Err(error.into());
    }

    map.insert(bound);
    Ok(())
}

/// Checks the count, the space and the flags of one range.
fn validate_range(range: &RegisterRange) -> Result<()> {
    let data_flags = range.flags & DATA_FLAGS;
    let problem = if range.count == 0 {
        "`numDescriptors` cannot be 0"
    } else if range.count != UNBOUNDED && range.first.checked_add(range.count - 1).is_none() {
        "this range runs past the last register"
    } else if range.space >= FIRST_RESERVED_SPACE {
        "this register space is reserved for Direct3D"
    } else if range.class == RegisterClass::S && data_flags != 0 {
        "a range of samplers cannot have a `DATA_` flag"
    } else if data_flags.count_ones() > 1 {
        "only one `DATA_` flag may be given"
    } else if data_flags == DATA_STATIC && range.flags & DESCRIPTORS_VOLATILE != 0 {
        "`DATA_STATIC` cannot go with `DESCRIPTORS_VOLATILE`"
    } else {
        return Ok(());
    };
    Err(invalid(range.span, problem).into())
}

/// Checks that the ranges of a descriptor table may go together, and that each fits in the table.
fn validate_table(ranges: &[RegisterRange]) -> Result<()> {
    let holds_samplers = |range: &RegisterRange| range.class == RegisterClass::S;

    let mut previous_end = 0;
    for range in ranges {
        let start = match range.offset {
            APPEND => previous_end,
            offset => u64::from(offset),
        };
        // An unbounded range takes all the rest of the table.
        let end = match range.count {
            UNBOUNDED => TABLE_CAPACITY,
            count => start + u64::from(count),
        };
        previous_end = end;

        let problem = if holds_samplers(range) != holds_samplers(&ranges[0]) {
            "a descriptor table cannot mix samplers with other resources"
        } else if start >= TABLE_CAPACITY {
            "a range that follows an unbounded one needs an `offset`"
        } else if end > TABLE_CAPACITY {
            "this range runs past the end of its table"
        } else {
            continue;
        };
        return Err(invalid(range.span, problem).into());
    }
    Ok(())
}

fn validate_sampler(sampler: &StaticSampler) -> Result<()> {
    let problem = if !MIP_LOD_BIAS_RANGE.contains(&sampler.mip_lod_bias) {
        let bias = sampler.mip_lod_bias;
        format!("`mipLODBias` must lie between -16 and 15.99, and this is {bias}")
    } else if sampler.max_anisotropy > MAX_ANISOTROPY {
        let anisotropy = sampler.max_anisotropy;
        format!("`maxAnisotropy` cannot exceed 16, and this is {anisotropy}")
    } else if keywords::is_comparison_filter(sampler.filter)
        && sampler.comparison == keywords::COMPARISON_NONE
    {
        "a comparison filter needs a `comparisonFunc` other than `COMPARISON_NONE`".into()
    } else {
        return Ok(());
    };
    Err(invalid(sampler.register.span, &problem).into())
}

fn invalid(span: Span, message: &str) -> Diagnostic {
    Diagnostic::error(Code::RootSignatureInvalid, span, message)
}
