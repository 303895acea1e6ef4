//! Gives registers to the resources that name none, as DXC does, and reports overlapping ranges.
//!
//! ```text
//! Texture2D a[2];                     t2 and t3, because the gap at t0 is too small
//! Texture2D b : register(t1);         t1
//! Texture2D c;                        t0
//! Texture2D d[];                      t4 and every register after it
//! ```
//!
//! Each class of register (`t`, `u`, `b`, `s`) in each space is allocated separately. The resources
//! that name a register are placed first. The rest then take, in turn, the lowest gap that fits.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::base::{Code, Diagnostic, Result, Span};
use crate::target::RegisterClass;

/// How many registers of one class a space has.
const REGISTERS_PER_SPACE: u64 = 1 << 32;

/// The range of registers that one resource needs.
pub struct RegisterRequest<'a> {
    pub name: &'a str,
    pub span: Span,
    pub class: RegisterClass,
    pub space: u32,
    /// The first register, if the source names one.
    pub register: Option<u32>,
    /// How many registers the resource takes. `None` is unbounded.
    pub count: Option<u32>,
    /// Whether the code uses the resource. An unused resource only keeps others from being given
    /// its registers.
    pub used: bool,
}

/// Returns the space and the first register of each request.
pub fn allocate(requests: &[RegisterRequest]) -> Result<Vec<(u32, u32)>> {
    // Among the requests that name a register, the used ones go first. So an overlap is an error
    // only when both resources are used.
    let mut order: Vec<usize> = (0..requests.len()).collect();
    order.sort_by_key(|&index| (requests[index].register.is_none(), !requests[index].used));

    let mut spaces: FxHashMap<(RegisterClass, u32), RegisterSpace> = FxHashMap::default();
    let mut allocations = vec![(0, 0); requests.len()];
    for index in order {
        let request = &requests[index];
        let space = spaces.entry((request.class, request.space)).or_default();
        let first_register = space.allocate(requests, index)?;
        allocations[index] = (request.space, first_register);
    }
    Ok(allocations)
}

/// A range of registers that has been given out.
#[derive(Clone, Copy)]
struct TakenRange {
    start: u64,
    /// The register after the range's last.
    end: u64,
    /// The index of the request that has the range.
    request: usize,
}

/// The registers of one class in one space.
#[derive(Default)]
struct RegisterSpace {
    /// The ranges that have been given out, by their first registers. No two of them overlap.
    taken: BTreeMap<u64, TakenRange>,
    /// Every register below this one is taken, so the search for a gap starts here.
    search_start: u64,
}

impl RegisterSpace {
    /// Takes the registers for `requests[index]`, and returns the first of them.
    fn allocate(&mut self, requests: &[RegisterRequest], index: usize) -> Result<u32> {
        let request = &requests[index];
        let mut start = match (request.register, request.count) {
            (Some(register), _) => u64::from(register),
            (None, Some(count)) => self.first_gap(count),
            (None, None) => self.end_of_last_range(),
        };
        let mut end = match request.count {
            Some(count) => start + u64::from(count.max(1)),
            None => REGISTERS_PER_SPACE,
        };
        if start >= REGISTERS_PER_SPACE || end > REGISTERS_PER_SPACE {
            return Err(no_room_error(request).into());
        }

        while let Some(other) = self.last_overlap(start, end) {
            if request.used {
                let register = other.start.max(start);
                return Err(overlap_error(request, &requests[other.request], register).into());
            }
            // An unused resource may overlap others. The ranges are merged into one.
            self.taken.remove(&other.start);
            start = start.min(other.start);
            end = end.max(other.end);
        }

        let range = TakenRange {
            start,
            end,
            request: index,
        };
        self.taken.insert(start, range);
        Ok(start as u32)
    }

    /// Returns the start of the first gap that holds `count` registers.
    fn first_gap(&mut self, count: u32) -> u64 {
        while let Some(range) = self.taken.get(&self.search_start) {
            self.search_start = range.end;
        }

        let mut start = self.search_start;
        for (_, range) in self.taken.range(start..) {
            if start + u64::from(count) <= range.start {
                break;
            }
            start = range.end;
        }
        start
    }

    fn end_of_last_range(&self) -> u64 {
        match self.taken.last_key_value() {
            Some((_, range)) => range.end,
            None => 0,
        }
    }

    /// Returns the last of the taken ranges that overlap `start..end`.
    fn last_overlap(&self, start: u64, end: u64) -> Option<TakenRange> {
        let (_, &range) = self.taken.range(..end).next_back()?;
        if range.end > start { Some(range) } else { None }
    }
}

fn no_room_error(request: &RegisterRequest) -> Diagnostic {
    let message = format!(
        "there is no room for `{}` among the `{}` registers of space {}",
        request.name,
        request.class.letter(),
        request.space
    );
    Diagnostic::error(Code::DxilRegisters, request.span, message).help(
        "an unbounded array takes every register after its first, so give it a space of its own",
    )
}

fn overlap_error(request: &RegisterRequest, other: &RegisterRequest, register: u64) -> Diagnostic {
    let message = format!(
        "`{}` and `{}` overlap at register `{}{register}` of space {}",
        request.name,
        other.name,
        request.class.letter(),
        request.space
    );
    Diagnostic::error(Code::DxilRegisters, request.span, message)
        .related(other.span, format!("`{}` is declared here", other.name))
}
