//! Gives registers to the resources that name none, as DXC does.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::base::{Code, Diagnostic, Result, Span};
use crate::target::RegisterClass;

const REGISTERS: u64 = 1 << 32;

pub struct Request<'a> {
    pub name: &'a str,
    pub span: Span,
    pub class: RegisterClass,
    pub space: u32,
    pub register: Option<u32>,
    /// `None` is unbounded.
    pub count: Option<u32>,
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
        let Some(count) = count else { return self.taken.last_key_value().map_or(0, |(_, &(end, _))| end) };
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

/// The first register of each request. Those that name one go first, and the rest take the lowest gap in turn.
pub fn allocate(requests: &[Request]) -> Result<Vec<u32>> {
    let mut spaces: FxHashMap<(RegisterClass, u32), Space> = FxHashMap::default();
    let mut registers = vec![0; requests.len()];
    let (named, unnamed): (Vec<_>, Vec<_>) = requests.iter().enumerate().partition(|(_, each)| each.register.is_some());
    for (index, &Request { name, span, class, space: number, register, count }) in named.into_iter().chain(unnamed) {
        let space = spaces.entry((class, number)).or_default();
        let first = register.map_or_else(|| space.first_fit(count), u64::from);
        let end = count.map_or(REGISTERS, |count| first + u64::from(count.max(1)));
        let error = |message| Diagnostic::error(Code::DxilRegisters, span, message);
        if first >= REGISTERS || end > REGISTERS {
            let error = error(format!(
                "there is no room for `{name}` among the `{}` registers of space {number}",
                class.letter()
            ));
            return Err(error
                .help("an unbounded array takes every register after its first, so give it a space of its own")
                .into());
        }
        if let Some((&start, &(_, rival))) = space.taken.range(..end).next_back().filter(|(_, range)| range.0 > first) {
            let (rival, shared) = (&requests[rival], format!("{}{}", class.letter(), start.max(first)));
            let error =
                error(format!("`{name}` and `{}` overlap at register `{shared}` of space {number}", rival.name));
            return Err(error.related(rival.span, format!("`{}` is declared here", rival.name)).into());
        }
        space.taken.insert(first, (end, index));
        registers[index] = first as u32;
    }
    Ok(registers)
}
