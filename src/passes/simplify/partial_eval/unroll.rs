//! Decides which loops to unroll, and when to give up on one.
//!
//! The partial evaluator does not know a loop's trip count in advance. It copies the body for one
//! iteration after another, and the loop is unrolled once a copy certainly leaves it:
//!
//! ```text
//! loop.unroll ^0 0 (%i: int) {                                store 0, @out
//!   %done: bool = ge %i, 2                                    store 1, @out
//!   if ^1 %done { exit ^0 } else { exit ^1 }          ->
//!   store %i, @out
//!   %next: int = add %i, 1
//!   repeat %next
//! }
//! ```
//!
//! Before each copy, the evaluator asks an [`UnrollAttempt`] whether to go on. The answer is yes
//! while at least one of the loop's exit conditions (here `%done`) has folded to a constant in the
//! latest copy, and no limit has been passed. A loop of N iterations takes N + 1 copies, of which
//! the last holds only the test that ends the loop.

use crate::base::limits;
use crate::ir::{Context, Flags, Function, Hint, Inst, Loc, LocalId, Op, Value};
use crate::passes::Capabilities;
use crate::passes::analysis::LoopExits;

/// The op of a loop that must be unrolled for the module to be legal. A pass gives a loop this op
/// to have it unrolled whatever its size, and even if the target could pass `[unroll]` on to the
/// driver as a hint. It is `[unroll(N)]` with the largest N that the IR can hold.
pub const MUST_UNROLL: Op = Op::Loop(Hint::Unroll(Some(u16::MAX)));

/// While some exit condition is known only at run time, an attempt stops after this many
/// iterations, or after it has made this many instructions.
const MAX_UNCERTAIN_ITERATIONS: u64 = 1 << 10;
const MAX_UNCERTAIN_INSTRUCTIONS: usize = 1 << 18;

/// If the target has an unroll hint, a loop is left to the driver when its copies take more
/// instructions than this, unless it is a *simple count*, which only steps an integer to a bound.
const MAX_OPTIONAL_INSTRUCTIONS: usize = 64;

/// A loop with `[unroll(count)]` whose own test asks for more than `count` iterations.
pub struct CappedLoop {
    pub loc: Loc,
    pub count: u16,
}

/// What the copies of a loop's body have produced so far.
pub struct Progress {
    pub instructions: usize,
    /// Whether an inner loop has been copied as a loop.
    pub has_inner_loop: bool,
}

/// An attempt to unroll one loop.
pub struct UnrollAttempt {
    /// The conditions and selectors that change between iterations, and decide whether the loop
    /// ends. They are values of the source function, which is the one that the evaluator reads.
    conditions: Vec<LocalId>,
    /// The number of copies of the body so far.
    body_copies: u64,
    /// The most iterations that the loop may make. That allows one copy more, for the final test.
    max_iterations: u64,
    max_instructions: usize,
    /// Whether to go on although each copy holds a loop. That is not worth it if the driver can be
    /// given a hint instead.
    copies_inner_loops: bool,
    /// Whether the attempt ran into a limit, so that it is not worth making again.
    pub hit_limit: bool,
}

impl UnrollAttempt {
    /// An attempt for a loop with `[unroll]`, unless an earlier attempt ran into a limit.
    pub fn if_requested(
        cx: &Context,
        function: &Function,
        loop_inst: &Inst,
        capabilities: Capabilities,
    ) -> Option<UnrollAttempt> {
        let Op::Loop(Hint::Unroll(count)) = loop_inst.op else {
            return None;
        };
        if loop_inst.flags.contains(Flags::UNROLL_FAILED) {
            return None;
        }

        let max_iterations = match count {
            Some(count) => u64::from(count).min(limits::UNROLLED_TRIPS.most),
            None => limits::UNROLLED_TRIPS.most,
        };
        let exits = LoopExits::of(function, loop_inst);
        let is_required = !capabilities.has_unroll_hint || loop_inst.op == MUST_UNROLL;
        // DXC unrolls a simple count even for a target that has the hint. An array of resources may
        // need the constant indices that unrolling gives.
        let is_wanted = is_required || exits.is_simple_count() || exits.indexes_resource_array(cx);
        let max_instructions = if is_wanted {
            usize::MAX
        } else {
            MAX_OPTIONAL_INSTRUCTIONS
        };

        Some(UnrollAttempt {
            conditions: exits.into_varying_conditions(),
            body_copies: 0,
            max_iterations,
            max_instructions,
            copies_inner_loops: is_required,
            hit_limit: false,
        })
    }

    /// An attempt for a loop that constants end within one iteration, whatever its attribute.
    pub fn for_one_iteration(function: &Function, loop_inst: &Inst) -> UnrollAttempt {
        UnrollAttempt {
            conditions: LoopExits::of(function, loop_inst).into_varying_conditions(),
            body_copies: 0,
            max_iterations: 1,
            max_instructions: usize::MAX,
            copies_inner_loops: true,
            hit_limit: false,
        }
    }

    /// Whether to copy the body once more. `new_values` holds what each value of the source
    /// function became in the latest copy. This resets the entries of the exit conditions.
    pub fn should_continue(&mut self, new_values: &mut [Value], progress: Progress) -> bool {
        let mut constant_conditions = 0;
        for &condition in &self.conditions {
            if new_values[condition.index()].as_constant().is_some() {
                constant_conditions += 1;
            }
            // Forget the constant, because the next iteration may not reach this condition. Any
            // value that is not a constant will do in its place.
            new_values[condition.index()] = condition.into();
        }
        let any_is_constant = constant_conditions > 0;
        let all_are_constant = constant_conditions == self.conditions.len();

        let is_uncertain_and_long = !all_are_constant
            && (self.body_copies > MAX_UNCERTAIN_ITERATIONS
                || progress.instructions > MAX_UNCERTAIN_INSTRUCTIONS);
        let is_too_large = is_uncertain_and_long || progress.instructions > self.max_instructions;
        // Without a constant condition the attempt ends anyway, and its size is not to blame. A
        // later attempt may know more constants.
        let has_too_many_iterations = self.body_copies > self.max_iterations;
        self.hit_limit = has_too_many_iterations || (any_is_constant && is_too_large);

        self.body_copies += 1;
        if self.body_copies == 1 {
            // Nothing is known of the conditions before the first copy.
            return true;
        }
        any_is_constant && !self.hit_limit && (self.copies_inner_loops || !progress.has_inner_loop)
    }
}
