//! Works out how often a loop runs, without copying it.
//!
//! The unroller learns that a loop ends by copying it, which is too costly to try on every loop. Yet two questions must
//! be answered for loops that it would leave alone: whether one makes at most one trip, and whether one makes more trips
//! than its `[unroll(N)]` allows. So this module runs a loop on constants alone:
//!
//! ```text
//! loop (%i = 0) {             first entry: %i = 0      second entry: %i = 1
//!     %done = ge %i, 1        false                    true
//!     if %done { exit }       stays                    leaves
//!     %x = load @buffer       unknown
//!     repeat (add %i, 1)      1
//! }
//! ```
//!
//! Only the loop's own block is run. A construct in it that constants do not decide is stepped over: it may leave the
//! loop sooner, but every path that stays comes back to that block.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{BlockId, Context, Function, Inst, InstId, LocalId, Op, Value, eval};

/// Checking a larger `[unroll(N)]` would cost as much as unrolling it.
const MOST_TRIPS_CHECKED: u16 = 1024;

/// The bits of each value, where constants decide it.
type Known = SmallVec<[Option<u64>; 4]>;

/// What one entry into the loop's block comes to.
struct Trip {
    /// The parameters for the next entry, or `None` if the loop is certainly left.
    next: Option<Known>,
    /// Whether constants decided that the loop's first test lets it go on.
    passes_first_test: bool,
}

/// Runs one loop on constants.
pub struct Counter<'a> {
    cx: &'a Context,
    function: &'a Function,
    body: BlockId,
    /// The copy of each value from before the loop, which may have become a constant.
    copies: &'a [Value],
    /// The values that the loop defines.
    inside: FxHashMap<LocalId, Option<u64>>,
}

impl<'a> Counter<'a> {
    pub fn new(
        cx: &'a Context,
        function: &'a Function,
        repetition: &Inst,
        copies: &'a [Value],
    ) -> Counter<'a> {
        Counter {
            cx,
            function,
            body: repetition.blocks.at(0),
            copies,
            inside: FxHashMap::default(),
        }
    }

    /// Whether a loop that starts with `firsts` comes back to its start at most so many times.
    pub fn ends_within(&mut self, firsts: &[Value], trips: usize) -> bool {
        let mut params = self.bits_of(firsts);
        for _ in 0..=trips {
            match self.enter(&params).next {
                Some(next) if next.iter().any(Option::is_some) => params = next,
                Some(_) => return false,
                None => return true,
            }
        }
        false
    }

    /// Whether the test of a loop that starts with `firsts` asks for more than `most` trips.
    pub fn asks_for_more_than(&mut self, firsts: &[Value], most: u16) -> bool {
        if most > MOST_TRIPS_CHECKED {
            return false;
        }
        // A `do` loop has made one trip before it is first tested.
        let passes_needed = if self.tests_last() { most } else { most + 1 };
        let mut params = Some(self.bits_of(firsts));
        for _ in 0..passes_needed {
            let Some(trip) = params.map(|params| self.enter(&params)) else {
                return false;
            };
            if !trip.passes_first_test {
                return false;
            }
            params = trip.next;
        }
        true
    }

    fn bits_of(&self, constants: &[Value]) -> Known {
        constants
            .iter()
            .map(|&value| self.cx.constants.bits(value))
            .collect()
    }

    /// Whether the loop has stepped all its parameters by the time of its first test.
    fn tests_last(&self) -> bool {
        let function = self.function;
        let next = &function.terminator(self.body).args;
        let insts = function.blocks[self.body].insts.iter().copied();
        let mut results = insts
            .skip_while(|&id| !self.is_test(id))
            .flat_map(|id| function.insts[id].results.iter());
        !results.any(|result| next.contains(&result.into()))
    }

    /// Whether an instruction of the loop's own block is an `if` with an arm that leaves the loop.
    fn is_test(&self, id: InstId) -> bool {
        let inst = &self.function.insts[id];
        matches!(inst.op, Op::If(_)) && inst.blocks.iter().any(|arm| self.leaves(arm, id))
    }

    fn leaves(&self, arm: BlockId, branch: InstId) -> bool {
        match self.function.terminator(arm).op {
            Op::Exit(target) => target != branch,
            op => op == Op::Return,
        }
    }

    fn value(&self, value: Value) -> Option<u64> {
        let Some(local) = value.as_local() else {
            return self.cx.constants.bits(value);
        };
        match self.inside.get(&local) {
            Some(&bits) => bits,
            None => self.cx.constants.bits(self.copies[local.index()]),
        }
    }

    fn values(&self, values: &[Value]) -> Known {
        values.iter().map(|&value| self.value(value)).collect()
    }

    fn enter(&mut self, params: &Known) -> Trip {
        let function = self.function;
        self.inside.extend(
            function.blocks[self.body]
                .params
                .iter()
                .copied()
                .zip(params.iter().copied()),
        );
        let mut first_test = None;
        for &id in &function.blocks[self.body].insts {
            let inst = &function.insts[id];
            self.evaluate(inst);
            let arm = self.chosen_arm(inst);
            if arm.is_some_and(|arm| self.leaves(arm, id)) {
                return Trip {
                    next: None,
                    passes_first_test: first_test == Some(true),
                };
            }
            if let Some(arm) = arm {
                function.blocks[arm]
                    .insts
                    .iter()
                    .for_each(|&inner| self.evaluate(&function.insts[inner]));
                let given = self.values(&function.terminator(arm).args);
                self.inside.extend(inst.results.iter().zip(given));
            }
            if first_test.is_none() && self.is_test(id) {
                first_test = Some(arm.is_some());
            }
        }
        Trip {
            next: Some(self.values(&function.terminator(self.body).args)),
            passes_first_test: first_test == Some(true),
        }
    }

    /// The arm that an `if` takes, if its condition is known and the arm runs straight through.
    fn chosen_arm(&self, inst: &Inst) -> Option<BlockId> {
        let Op::If(_) = inst.op else { return None };
        let arm = inst.blocks.at(usize::from(self.value(inst.args[0])? == 0));
        let is_straight = self.function.blocks[arm]
            .insts
            .iter()
            .all(|&id| self.function.insts[id].blocks.is_empty());
        is_straight.then_some(arm)
    }

    /// Gives the instruction's results their bits, or marks them unknown.
    fn evaluate(&mut self, inst: &Inst) {
        let bits = self.compute(inst);
        self.inside
            .extend(inst.results.iter().map(|result| (result, bits)));
    }

    fn compute(&self, inst: &Inst) -> Option<u64> {
        if !matches!(
            inst.op,
            Op::Binary(_) | Op::Compare(_) | Op::Math(_) | Op::Convert
        ) {
            return None;
        }
        let operands: SmallVec<[u64; 3]> = inst
            .args
            .iter()
            .map(|&arg| self.value(arg))
            .collect::<Option<_>>()?;
        let from = self.cx.type_of(self.function, inst.args[0]);
        let to = self.cx.type_of(self.function, inst.result());
        eval::scalar(inst.op, from.element(), to.element(), &operands)
    }
}
