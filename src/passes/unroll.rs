//! Which loops unroll, when to give up on one, and the error for one that had to.

use rustc_hash::FxHashSet;

use super::{Unit, at};
use crate::base::{Code, Diagnostic, Result, limits};
use crate::ir::{BlockId, Function, Hint, InstId, LocalId, Op, Value};
use crate::target::Target;
use crate::types::Ty;

/// An attempt to unroll one loop.
pub struct Unrolling {
    /// The truth values and selectors that decide whether a trip leaves the loop.
    guards: Vec<LocalId>,
    trips: u64,
    most: u64,
}

impl Unrolling {
    pub fn of(function: &Function, id: InstId) -> Option<Unrolling> {
        let Op::Loop(Hint::Unroll(bound)) = function.insts[id].op else { return None };
        let mut search =
            Guards { function, inner: FxHashSet::default(), defined: FxHashSet::default(), found: Vec::new() };
        search.leaves(function.insts[id].blocks.at(0));
        let most = bound.map_or(u64::MAX, u64::from).min(limits::UNROLLED_TRIPS.most);
        Some(Unrolling { guards: search.with_causes(), trips: 0, most })
    }

    /// Whether to copy another trip, given the copies of the last one's values. It is worth it only while constants
    /// have a say in when the loop ends. The test that ends the loop is one more trip.
    pub fn goes_on(&mut self, values: &mut [Value]) -> bool {
        let mut decided = self.trips == 0;
        for &guard in &self.guards {
            decided |= std::mem::replace(&mut values[guard.index()], guard.into()).as_constant().is_some();
        }
        self.trips += 1;
        decided && self.trips <= self.most + 1
    }
}

struct Guards<'a> {
    function: &'a Function,
    /// The constructs in the loop.
    inner: FxHashSet<InstId>,
    /// The values of the loop that are not yet known to be guards.
    defined: FxHashSet<LocalId>,
    found: Vec<Value>,
}

impl Guards<'_> {
    /// Whether the block can leave the loop.
    fn leaves(&mut self, block: BlockId) -> bool {
        let (function, mut leaves) = (self.function, false);
        self.defined.extend(&function.blocks[block].params);
        for &id in &function.blocks[block].insts {
            let inst = &function.insts[id];
            self.defined.extend(inst.results.iter());
            self.inner.extend((!inst.blocks.is_empty()).then_some(id));
            let holds_exit = inst.blocks.iter().filter(|&inner| self.leaves(inner)).count() > 0;
            if holds_exit && matches!(inst.op, Op::If(_) | Op::Switch(_)) {
                self.found.push(inst.args[0]);
            }
            let is_exit = matches!(inst.op, Op::Exit(target) if !self.inner.contains(&target)) || inst.op == Op::Return;
            leaves |= holds_exit || is_exit;
        }
        leaves
    }

    /// Adds the truth values that the guards are made of, as `i < 4` is in `i < 4 && !done`.
    fn with_causes(mut self) -> Vec<LocalId> {
        let (function, mut guards) = (self.function, Vec::new());
        while let Some(value) = self.found.pop() {
            let Some(local) = value.as_local().filter(|local| self.defined.remove(local)) else { continue };
            guards.push(local);
            if let Some(inst) = function.producer(value) {
                let given = inst.blocks.iter().flat_map(|block| &function.terminator(block).args);
                let is_truth = |arg: &&Value| arg.as_local().is_some_and(|arg| function.locals[arg].ty == Ty::BOOL);
                self.found.extend(inst.args.iter().chain(given).filter(is_truth));
            }
        }
        guards
    }
}

/// To Vulkan `[unroll]` is a hint. To Direct3D it is a demand, unless it gives a count.
pub fn check(unit: &mut Unit) -> Result<()> {
    let demand = Op::Loop(Hint::Unroll(None));
    if unit.options.target != Target::Dxil || !unit.may_have(|inst| inst.op == demand) {
        return Ok(());
    }
    let Some(loc) = unit.find(|inst| (inst.op == demand).then_some(inst.loc)) else { return Ok(()) };
    let error = Diagnostic::error(Code::CannotUnroll, loc.span, "cannot unroll this loop")
        .label("its number of trips is not known at compile time")
        .note(format!("a loop unrolls when constants end it within {} trips", limits::UNROLLED_TRIPS.most))
        .help("make its bounds constant, give the most trips as `[unroll(N)]`, or write `[loop]`");
    if unit.options.version == crate::target::LanguageVersion::V2016 { Ok(()) } else { Err(at(unit.cx, loc, error)) }
}
