//! An index from registers to the ranges of a root signature that bind them.
//!
//! Two ranges may bind the same register only if no stage can see both:
//!
//! ```text
//! CBV(b0, visibility = SHADER_VISIBILITY_PIXEL),
//! CBV(b0, visibility = SHADER_VISIBILITY_VERTEX),    allowed
//! CBV(b0)                                            an error: every stage sees this one
//! ```
//!
//! So the index has one sorted map for each visibility, and the ranges within a map never overlap.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::RegisterRange;
use super::keywords::{VISIBILITIES, VISIBLE_TO_ALL};
use crate::target::RegisterClass;

const VISIBILITY_COUNT: usize = VISIBILITIES.values.len();

/// A range of registers, with what the checks need to know of the element that declares it.
#[derive(Clone, Copy)]
pub(super) struct BoundRange<'a> {
    pub range: &'a RegisterRange,
    pub visibility: u32,
    pub is_root_descriptor: bool,
}

/// One register. The order of the fields sorts the registers of a class and a space together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Register {
    class: RegisterClass,
    space: u32,
    number: u32,
}

/// The ranges of a root signature, arranged for look-up by register.
#[derive(Default)]
pub(super) struct RegisterMap<'a> {
    /// For each visibility, the ranges that have it, keyed by their first register.
    by_visibility: [BTreeMap<Register, BoundRange<'a>>; VISIBILITY_COUNT],
}

impl<'a> RegisterMap<'a> {
    /// Adds a range, which must have no [`conflict`](Self::conflict).
    pub fn insert(&mut self, bound: BoundRange<'a>) {
        let first = Register {
            class: bound.range.class,
            space: bound.range.space,
            number: bound.range.first,
        };
        self.by_visibility[bound.visibility as usize].insert(first, bound);
    }

    /// Finds a range that shares a register with `new`, where some stage can see both ranges.
    pub fn conflict(&self, new: &BoundRange) -> Option<BoundRange<'a>> {
        let range = new.range;
        for &(_, visibility) in VISIBILITIES.values {
            let shares_a_stage = visibility == new.visibility
                || visibility == VISIBLE_TO_ALL
                || new.visibility == VISIBLE_TO_ALL;
            let numbers = range.first..=range.last();
            if shares_a_stage
                && let Some(other) = self.overlapping(visibility, range.class, range.space, numbers)
            {
                return Some(other);
            }
        }
        None
    }

    /// Finds a range with exactly this `visibility` that binds any of the registers `numbers`. Of
    /// several such ranges, the one with the highest registers is returned.
    pub fn overlapping(
        &self,
        visibility: u32,
        class: RegisterClass,
        space: u32,
        numbers: RangeInclusive<u32>,
    ) -> Option<BoundRange<'a>> {
        // The ranges in a map are disjoint, so it is enough to test the last one that starts at or
        // before the last of the registers.
        let last = Register {
            class,
            space,
            number: *numbers.end(),
        };
        let ranges = &self.by_visibility[visibility as usize];
        let (_, &candidate) = ranges.range(..=last).next_back()?;

        let range = candidate.range;
        if range.class == class && range.space == space && range.last() >= *numbers.start() {
            Some(candidate)
        } else {
            None
        }
    }
}
