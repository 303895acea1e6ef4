//! Which loops unroll, when to give up on one, and the error for one that had to.

use rustc_hash::FxHashSet;

use super::{Unit, at};
use crate::base::{Code, Diagnostic, Result, Warning, limits};
use crate::ir::{
    Binary, BlockId, Context, Effect, Flags, Function, Hint, Inst, InstId, Loc, LocalId, Op, Value,
};
use crate::target::{LanguageVersion, Target};
use crate::types::Ty;

/// A loop that must unroll for the module to be legal.
pub const DEMAND: Op = Op::Loop(Hint::Unroll(Some(u16::MAX)));

/// While a run-time value also has a say in when a loop ends, an attempt stops at so many trips or instructions.
const DOUBTFUL_TRIPS: u64 = 1 << 10;
const DOUBTFUL_SIZE: usize = 1 << 18;

/// For Vulkan, a loop that is not a plain count is left to the driver if its copies take more instructions than this.
const HINTED_SIZE: usize = 64;

/// A loop with `[unroll(N)]` whose own test asks for more than N trips.
pub struct CappedLoop {
    pub loc: Loc,
    pub most: u16,
}

/// An attempt to unroll one loop.
pub struct Unrolling {
    /// The truth values and selectors that change from trip to trip, and decide whether one leaves the loop.
    guards: Vec<LocalId>,
    trips: u64,
    most: u64,
    most_size: usize,
    /// To Vulkan `[unroll]` is a hint, and copies of an inner loop are not worth it. The driver gets the hint instead.
    copies_loops: bool,
    /// It went a long way before it gave up, so it is not worth making again.
    pub exhausted: bool,
}

impl Unrolling {
    pub fn of(cx: &Context, function: &Function, inst: &Inst, target: Target) -> Option<Unrolling> {
        let (Op::Loop(Hint::Unroll(bound)), false) = (inst.op, inst.flags.contains(Flags::ROLLED))
        else {
            return None;
        };
        let search = Guards::of(function, inst);
        let most = bound
            .map_or(u64::MAX, u64::from)
            .min(limits::UNROLLED_TRIPS.most);
        let copies_loops = target == Target::Dxil || inst.op == DEMAND;
        let is_wanted =
            copies_loops || search.is_plain_count(inst.blocks.at(0)) || search.picks_resources(cx);
        let most_size = if is_wanted { usize::MAX } else { HINTED_SIZE };
        Some(Unrolling {
            guards: search.with_causes(),
            trips: 0,
            most,
            most_size,
            copies_loops,
            exhausted: false,
        })
    }

    /// For a loop that constants end within one trip, whatever its attribute.
    pub fn of_one_trip(function: &Function, inst: &Inst) -> Unrolling {
        let guards = Guards::of(function, inst).with_causes();
        Unrolling {
            guards,
            trips: 0,
            most: 1,
            most_size: usize::MAX,
            copies_loops: true,
            exhausted: false,
        }
    }

    /// Whether to copy another trip, given the copies of the last one's values and the instructions made so far.
    /// It is worth it only while constants have a say in when the loop ends. The test that ends it is one more trip.
    pub fn goes_on(&mut self, values: &mut [Value], size: usize, holds_loop: bool) -> bool {
        let mut take = |guard: LocalId| std::mem::replace(&mut values[guard.index()], guard.into());
        let decided = self
            .guards
            .iter()
            .filter(|&&guard| take(guard).as_constant().is_some())
            .count();
        let is_doubtful =
            decided < self.guards.len() && (self.trips > DOUBTFUL_TRIPS || size > DOUBTFUL_SIZE);
        self.exhausted =
            self.trips > self.most || decided > 0 && (is_doubtful || size > self.most_size);
        self.trips += 1;
        self.trips == 1 || decided > 0 && !self.exhausted && (self.copies_loops || !holds_loop)
    }
}

struct Guards<'a> {
    function: &'a Function,
    /// The constructs in the loop.
    inner: FxHashSet<InstId>,
    /// The values that may differ between trips.
    varying: FxHashSet<LocalId>,
    found: Vec<Value>,
}

impl<'a> Guards<'a> {
    fn of(function: &'a Function, inst: &Inst) -> Guards<'a> {
        let mut search = Guards {
            function,
            inner: FxHashSet::default(),
            varying: FxHashSet::default(),
            found: Vec::new(),
        };
        search.leaves(inst.blocks.at(0));
        search
    }

    /// Whether the block can leave the loop.
    fn leaves(&mut self, block: BlockId) -> bool {
        let (function, mut leaves) = (self.function, false);
        self.varying.extend(&function.blocks[block].params);
        for &id in &function.blocks[block].insts {
            let inst = &function.insts[id];
            let varies = |arg: &Value| {
                arg.as_local()
                    .is_some_and(|arg| self.varying.contains(&arg))
            };
            if inst.op.effect() != Effect::Pure || inst.args.iter().any(varies) {
                self.varying.extend(inst.results.iter());
            }
            self.inner.extend((!inst.blocks.is_empty()).then_some(id));
            let holds_exit = inst
                .blocks
                .iter()
                .filter(|&inner| self.leaves(inner))
                .count()
                > 0;
            if holds_exit && matches!(inst.op, Op::If(_) | Op::Switch(_)) {
                self.found.push(inst.args[0]);
            }
            let is_exit = matches!(inst.op, Op::Exit(target) if !self.inner.contains(&target))
                || inst.op == Op::Return;
            leaves |= holds_exit || is_exit;
        }
        leaves
    }

    /// Whether the loop only steps an integer to a bound, with no `continue` and no plain loop inside. DXC unrolls these.
    fn is_plain_count(&self, body: BlockId) -> bool {
        let (function, &[guard]) = (self.function, &self.found[..]) else {
            return false;
        };
        let (block, end) = (&function.blocks[body], function.terminator(body));
        let test = function
            .producer(guard)
            .filter(|test| matches!(test.op, Op::Compare(_)));
        let counts = |(&param, &next): (&LocalId, &Value)| {
            let step = function
                .producer(next)
                .filter(|step| matches!(step.op, Op::Binary(Binary::Add | Binary::Sub)));
            [test, step]
                .iter()
                .all(|inst| inst.is_some_and(|inst| inst.args.contains(&param.into())))
                && function.locals[param].ty.element().is_integer()
        };
        let continues = block
            .insts
            .iter()
            .rev()
            .map(|&id| &function.insts[id])
            .find(|inst| !inst.blocks.is_empty());
        let is_rolled =
            |&id: &InstId| matches!(function.insts[id].op, Op::Loop(Hint::None | Hint::Keep));
        end.op == Op::Repeat
            && block.params.iter().zip(&end.args).any(counts)
            && continues.is_none_or(|last| last.op != Op::Scope)
            && !self.inner.iter().any(is_rolled)
    }

    /// Whether the trips take different resources out of an array with a length, which may need a constant index.
    fn picks_resources(&self, cx: &Context) -> bool {
        let (function, types) = (self.function, &cx.types);
        let varies = |arg: &Value| {
            arg.as_local()
                .is_some_and(|arg| self.varying.contains(&arg))
        };
        let picks = |inst: &Inst| {
            let whole = cx.type_of(function, inst.args[0]);
            types
                .part_count(whole.referent().unwrap_or(whole))
                .is_some()
                && inst.args[1..].iter().any(varies)
        };
        let resources = self
            .varying
            .iter()
            .filter(|&&local| types.contents(function.locals[local].ty).has_resources);
        resources
            .filter_map(|&local| function.producer(local.into()))
            .any(|inst| matches!(inst.op, Op::Load | Op::Extract | Op::Insert) && picks(inst))
    }

    /// Adds the truth values that the guards are made of, as `i < 4` is in `i < 4 && !done`.
    fn with_causes(mut self) -> Vec<LocalId> {
        let (function, mut guards) = (self.function, Vec::new());
        while let Some(value) = self.found.pop() {
            let Some(local) = value.as_local().filter(|local| self.varying.remove(local)) else {
                continue;
            };
            guards.push(local);
            if let Some(inst) = function.producer(value) {
                let given = inst
                    .blocks
                    .iter()
                    .flat_map(|block| &function.terminator(block).args);
                let is_truth = |arg: &&Value| {
                    arg.as_local()
                        .is_some_and(|arg| function.locals[arg].ty == Ty::BOOL)
                };
                self.found
                    .extend(inst.args.iter().chain(given).filter(is_truth));
            }
        }
        guards
    }
}

/// Whether the shader works out where the loop ends, as in `i < (n & 3)`. DXC proves that some of these make few trips,
/// and unrolls them.
fn has_computed_end(function: &Function, inst: &Inst) -> bool {
    fn is_computed(function: &Function, value: Value) -> bool {
        function.producer(value).is_some_and(|inst| match inst.op {
            Op::Convert | Op::Extract => is_computed(function, inst.args[0]),
            op => {
                matches!(
                    op,
                    Op::Binary(_) | Op::Compare(_) | Op::Math(_) | Op::Select
                ) || !inst.blocks.is_empty()
            }
        })
    }
    (Guards::of(function, inst).with_causes().into_iter())
        .filter_map(|guard| {
            function
                .producer(guard.into())
                .filter(|test| matches!(test.op, Op::Compare(_)))
        })
        .flat_map(|test| &test.args)
        .any(|&operand| is_computed(function, operand))
}

/// The two targets run such a loop a different number of times, so it is most likely a mistake.
fn warn_of_capped_loops(unit: &mut Unit) {
    let mut reported = FxHashSet::default();
    for CappedLoop { loc, most } in std::mem::take(&mut unit.capped_loops) {
        if reported.insert(loc.span) {
            let message =
                format!("this loop asks for more trips than its `[unroll({most})]` allows");
            let warning = Diagnostic::warning(Warning::UnrollCount, loc.span, message)
                .note(format!(
                    "as under DXC, it stops after {most} in DXIL, and makes them all in SPIR-V"
                ))
                .help("raise the count, or write `[unroll]`");
            unit.diagnostics.push(unit.cx.with_call_chain(warning, loc));
        }
    }
}

/// To Vulkan `[unroll]` is a hint. To Direct3D it is a demand, unless it gives a count or the language is HLSL 2016.
pub fn check(unit: &mut Unit) -> Result<()> {
    warn_of_capped_loops(unit);
    let demand = Op::Loop(Hint::Unroll(None));
    let demands =
        unit.options.target == Target::Dxil && unit.options.version > LanguageVersion::V2016;
    if !demands || !unit.may_have(|inst| inst.op == demand) {
        return Ok(());
    }
    let fails = |inst: &Inst| {
        inst.op == demand
            && (inst.flags.contains(Flags::ROLLED) || !has_computed_end(unit.function, inst))
    };
    let Some((loc, flags)) = unit.find(|inst| fails(inst).then_some((inst.loc, inst.flags))) else {
        return Ok(());
    };
    let cause = match flags.contains(Flags::ROLLED) {
        true => "it makes too many trips",
        false => "its number of trips is not known at compile time",
    };
    let error = Diagnostic::error(Code::CannotUnroll, loc.span, "cannot unroll this loop")
        .label(cause)
        .note(format!(
            "a loop unrolls when constants end it within {} trips",
            limits::UNROLLED_TRIPS.most
        ))
        .help("make its bounds constant, give the most trips as `[unroll(N)]`, or write `[loop]`");
    Err(at(unit.cx, loc, error))
}
