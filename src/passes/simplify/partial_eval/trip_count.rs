//! Works out how many iterations a loop makes (its *trip count*), without copying it.
//!
//! The unroller learns that a loop ends by copying it, which is too costly to try on every loop.
//! Yet two questions must be answered for loops that it would leave alone: whether one makes at
//! most one iteration, and whether one makes more than its `[unroll(N)]` allows. So this module
//! interprets a loop on constants alone:
//!
//! ```text
//! loop ^0 0 (%i: int) {                   first entry: %i = 0     second entry: %i = 1
//!   %done: bool = ge %i, 1                false                   true
//!   if ^1 %done { exit ^0 } else { … }    stays                   leaves
//!   %x: int = load @buffer                unknown
//!   %next: int = add %i, 1                1
//!   repeat %next
//! }
//! ```
//!
//! Only the loop's own block is run. A *construct* in it (an `if`, a `switch`, a `scope` or a loop)
//! is stepped over, unless it is a plain `if` that constants decide. It may leave the loop sooner,
//! but every path that stays comes back to that block.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{BlockId, Context, Function, Inst, InstId, LocalId, Op, Value, eval};

/// Checking a larger `[unroll(N)]` would cost as much as unrolling it.
const MAX_ITERATIONS_CHECKED: u16 = 1024;

/// The bits of each of some scalar values, where constants decide them.
type KnownValues = SmallVec<[Option<u64>; 4]>;

/// What happens when the loop's block is entered once.
struct Iteration {
    /// The parameters for the next entry, or `None` if the loop is certainly left.
    next_params: Option<KnownValues>,
    /// Whether constants have decided that the loop's first exit test lets it go on.
    passes_first_test: bool,
}

/// Interprets one loop of the *source* function, which the partial evaluator is copying into a new
/// function.
pub struct TripCounter<'a> {
    cx: &'a Context,
    function: &'a Function,
    body: BlockId,
    /// The new function's value for each source value from before the loop. It may be a constant.
    copies: &'a [Value],
    /// The latest bits of each value that the loop defines, or `None` if they are unknown.
    loop_values: FxHashMap<LocalId, Option<u64>>,
}

impl<'a> TripCounter<'a> {
    pub fn new(
        cx: &'a Context,
        function: &'a Function,
        loop_inst: &Inst,
        copies: &'a [Value],
    ) -> TripCounter<'a> {
        TripCounter {
            cx,
            function,
            body: loop_inst.blocks.at(0),
            copies,
            loop_values: FxHashMap::default(),
        }
    }

    /// Whether the loop certainly repeats at most `iterations` times, if its parameters start as
    /// `first_values`. Those are values of the new function.
    pub fn ends_within(&mut self, first_values: &[Value], iterations: usize) -> bool {
        let mut params = self.constant_bits(first_values);
        // The block is entered once more than the loop repeats, for the test that ends the loop.
        for _ in 0..=iterations {
            let Some(next_params) = self.run_iteration(&params).next_params else {
                return true;
            };
            // With no parameter known, a later entry can decide no more than this one has.
            if next_params.iter().all(Option::is_none) {
                return false;
            }
            params = next_params;
        }
        false
    }

    /// Whether the loop's own test certainly asks for more than `iterations`, if its parameters
    /// start as `first_values`.
    pub fn runs_more_than(&mut self, first_values: &[Value], iterations: u16) -> bool {
        if iterations > MAX_ITERATIONS_CHECKED {
            return false;
        }
        // A `do` loop has made one iteration before it is first tested.
        let tests_to_pass = if self.is_do_loop() {
            iterations
        } else {
            iterations + 1
        };

        let mut next_params = Some(self.constant_bits(first_values));
        for _ in 0..tests_to_pass {
            let Some(params) = next_params else {
                return false;
            };
            let iteration = self.run_iteration(&params);
            if !iteration.passes_first_test {
                return false;
            }
            next_params = iteration.next_params;
        }
        true
    }

    /// Whether the loop has computed the next value of every parameter before its first exit test.
    fn is_do_loop(&self) -> bool {
        let function = self.function;
        let next_values = &function.terminator(self.body).args;
        let insts = &function.blocks[self.body].insts;
        for &id in insts.iter().skip_while(|&&id| !self.is_exit_test(id)) {
            let mut results = function.insts[id].results.iter();
            if results.any(|result| next_values.contains(&result.into())) {
                return false;
            }
        }
        true
    }

    /// Whether an instruction of the loop's own block is an `if` with an arm that leaves the loop.
    fn is_exit_test(&self, id: InstId) -> bool {
        let inst = &self.function.insts[id];
        matches!(inst.op, Op::If(_)) && inst.blocks.iter().any(|arm| self.leaves_loop(arm, id))
    }

    /// Whether an arm of `branch`, which is in the loop's own block, ends by leaving the loop.
    fn leaves_loop(&self, arm: BlockId, branch: InstId) -> bool {
        match self.function.terminator(arm).op {
            // Whatever else encloses the arm is the loop itself, or lies outside the loop.
            Op::Exit(target) => target != branch,
            Op::Return => true,
            _ => false,
        }
    }

    fn run_iteration(&mut self, params: &KnownValues) -> Iteration {
        let function = self.function;
        let body = &function.blocks[self.body];
        for (&param, &bits) in body.params.iter().zip(params) {
            self.loop_values.insert(param, bits);
        }

        // This is `None` until the first exit test is reached.
        let mut passes_first_test = None;
        for &id in &body.insts {
            let inst = &function.insts[id];
            self.evaluate(inst);

            let chosen_arm = self.chosen_arm(inst);
            if let Some(arm) = chosen_arm {
                if self.leaves_loop(arm, id) {
                    return Iteration {
                        next_params: None,
                        passes_first_test: passes_first_test == Some(true),
                    };
                }
                self.run_arm(inst, arm);
            }
            if passes_first_test.is_none() && self.is_exit_test(id) {
                // A chosen arm that leaves has returned above, so this one stays in the loop.
                passes_first_test = Some(chosen_arm.is_some());
            }
        }
        Iteration {
            next_params: Some(self.known_values(&function.terminator(self.body).args)),
            passes_first_test: passes_first_test == Some(true),
        }
    }

    /// The arm that an `if` takes, if its condition is known and the arm has no constructs.
    fn chosen_arm(&self, inst: &Inst) -> Option<BlockId> {
        let Op::If(_) = inst.op else {
            return None;
        };
        let condition = self.known_value(inst.args[0])?;
        let arm = inst.blocks.at(if condition != 0 { 0 } else { 1 });
        let has_constructs = self.function.blocks[arm]
            .insts
            .iter()
            .any(|&id| !self.function.insts[id].blocks.is_empty());
        if has_constructs { None } else { Some(arm) }
    }

    /// Runs the chosen arm of `branch`, and gives the branch its results.
    fn run_arm(&mut self, branch: &Inst, arm: BlockId) {
        let function = self.function;
        for &id in &function.blocks[arm].insts {
            self.evaluate(&function.insts[id]);
        }
        let exit_values = self.known_values(&function.terminator(arm).args);
        for (result, bits) in branch.results.iter().zip(exit_values) {
            self.loop_values.insert(result, bits);
        }
    }

    /// Gives the instruction's results their bits, or marks them as unknown.
    fn evaluate(&mut self, inst: &Inst) {
        let bits = self.compute(inst);
        for result in inst.results.iter() {
            self.loop_values.insert(result, bits);
        }
    }

    /// The result of arithmetic on known scalars.
    fn compute(&self, inst: &Inst) -> Option<u64> {
        let (Op::Binary(_) | Op::Compare(_) | Op::Math(_) | Op::Convert) = inst.op else {
            return None;
        };
        let mut operands = SmallVec::<[u64; 3]>::new();
        for &arg in &inst.args {
            operands.push(self.known_value(arg)?);
        }
        let from = self.cx.type_of(self.function, inst.args[0]);
        let to = self.cx.type_of(self.function, inst.result());
        eval::scalar(inst.op, from.element(), to.element(), &operands)
    }

    /// The bits of a value of the source function, if they are known.
    fn known_value(&self, value: Value) -> Option<u64> {
        let Some(local) = value.as_local() else {
            return self.cx.constants.bits(value);
        };
        match self.loop_values.get(&local) {
            Some(&bits) => bits,
            None => self.cx.constants.bits(self.copies[local.index()]),
        }
    }

    fn known_values(&self, values: &[Value]) -> KnownValues {
        values
            .iter()
            .map(|&value| self.known_value(value))
            .collect()
    }

    /// Like `known_values`, for values of the new function. Only its scalar constants are known.
    fn constant_bits(&self, copies: &[Value]) -> KnownValues {
        let constants = &self.cx.constants;
        copies.iter().map(|&copy| constants.bits(copy)).collect()
    }
}
