//! Gives registers to the resources that name none, as DXC does.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::base::{Code, Diagnostic, Result, Span};
use crate::target::RegisterClass;

const REGISTERS: u64 = 1 << 32;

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

/// The registers of one class in one space.
#[derive(Default)]
struct Space {
    /// For the first register of each range, its end and the request that has it.
    taken: BTreeMap<u64, (u64, usize)>,
    /// Everything below this is taken.
    floor: u64,
}

impl Space {
    /// The first gap that holds `count` registers, or the end of all ranges for an unbounded one.
    fn first_fit(&mut self, count: Option<u32>) -> u64 {
        let Some(count) = count else {
            return self.taken.last_key_value().map_or(0, |(_, &(end, _))| end);
        };
        while let Some(&(end, _)) = self.taken.get(&self.floor) {
            self.floor = end;
        }
        let mut start = self.floor;
        for (&first, &(end, _)) in self.taken.range(start..) {
            if start + u64::from(count) <= first {
                break;
            }
            start = end;
        }
        start
    }
}

/// Returns the space and the first register of each request. The requests that name a register go
/// first, and the rest take the lowest gap in turn.
pub fn allocate(requests: &[RegisterRequest]) -> Result<Vec<(u32, u32)>> {
    let mut spaces: FxHashMap<(RegisterClass, u32), Space> = FxHashMap::default();
    let mut places = vec![(0, 0); requests.len()];
    let mut order: Vec<usize> = (0..requests.len()).collect();
    order.sort_by_key(|&index| (requests[index].register.is_none(), !requests[index].used));
    for index in order {
        let RegisterRequest {
            name,
            span,
            class,
            space: number,
            register,
            count,
            used,
        } = requests[index];
        let space = spaces.entry((class, number)).or_default();
        let mut first = register.map_or_else(|| space.first_fit(count), u64::from);
        let mut end = count.map_or(REGISTERS, |count| first + u64::from(count.max(1)));
        let error = |message| Diagnostic::error(Code::DxilRegisters, span, message);
        if first >= REGISTERS || end > REGISTERS {
            let letter = class.letter();
            let error = error(format!(
                "there is no room for `{name}` among the `{letter}` registers of space {number}"
            ));
            return Err(error
                .help("an unbounded array takes every register after its first, so give it a space of its own")
                .into());
        }
        while let Some((&start, &(rival_end, rival))) = space
            .taken
            .range(..end)
            .next_back()
            .filter(|(_, range)| range.0 > first)
        {
            if used {
                let (rival, shared) = (
                    &requests[rival],
                    format!("{}{}", class.letter(), start.max(first)),
                );
                let error = error(format!(
                    "`{name}` and `{}` overlap at register `{shared}` of space {number}",
                    rival.name
                ));
                return Err(error
                    .related(rival.span, format!("`{}` is declared here", rival.name))
                    .into());
            }
            space.taken.remove(&start);
            (first, end) = (first.min(start), end.max(rival_end));
        }
        space.taken.insert(first, (end, index));
        places[index] = (number, first as u32);
    }
    Ok(places)
}
