//! How the partial evaluator copies a loop: unrolled if it can be, and otherwise as a loop.
//!
//! The evaluator reads a *source* function and writes a new one, folding constants as it goes.
//! `self.source.copies` maps each value of the source to the new function's value for it, and to
//! *bind* a value is to set its entry there. In this file `inst` is the source's loop, and `args`
//! are the new function's values for its operands: the first value of each loop parameter.
//!
//! To unroll a loop, the evaluator writes one iteration after another into the current block, each
//! with the values that the one before passed to `repeat`. The loop is gone once an iteration does
//! not reach its `repeat`. If the [`UnrollAttempt`] gives up first, the iterations are thrown away.
//!
//! A loop that stays loses the parameters that never change:
//!
//! ```text
//! loop ^0 0, %n (%i: int, %end: int) {        loop ^0 0 (%i: int) {
//!   %done: bool = ge %i, %end         ->        %done: bool = ge %i, %n
//!   …                                           …
//!   repeat %next, %end                          repeat %next
//! }                                           }
//! ```

use smallvec::SmallVec;

use super::Evaluator;
use super::trip_count::TripCounter;
use super::unroll::{CappedLoop, Progress, UnrollAttempt};
use crate::base::Result;
use crate::ir::{Args, Flags, Function, Hint, Inst, InstId, Op, Value};

/// About how many instructions a loop may grow to when DXC unrolls it without being asked.
const DXC_UNROLLED_INSTRUCTIONS: usize = 150;

/// Estimates the most iterations that `loop_inst` may have for DXC to unroll it unasked. A loop
/// with a call or an inner loop is taken to be too large.
fn iterations_that_dxc_unrolls(function: &Function, loop_inst: &Inst) -> u16 {
    let mut is_kept = loop_inst.op == Op::Loop(Hint::Keep);
    let mut size = 1;
    function.walk(loop_inst.blocks.at(0), &mut |_, inst| {
        is_kept |= matches!(inst.op, Op::Call(_) | Op::Loop(_));
        size += 1;
    });
    if is_kept {
        return 0;
    }
    (DXC_UNROLLED_INSTRUCTIONS / size) as u16
}

impl Evaluator<'_> {
    /// Unrolls the innermost open construct, which is the source's loop `inst`. Returns false, and
    /// leaves no code behind, if the loop must stay.
    pub(super) fn try_unroll(&mut self, inst: &Inst, args: &[Value]) -> Result<bool> {
        let Some(mut attempt) = self.begin_unrolling(inst, args) else {
            return Ok(false);
        };
        let body = inst.blocks.at(0);
        let first_new_inst = self.b.function.insts.next_id();
        let loops_before = self.loops_copied;

        // The parameters for the next iteration, or `None` once the loop has certainly ended.
        let mut next = Some(Args::from_slice(args));
        // Unrolling multiplies code, so what is written here counts against the limit on growth.
        self.expansion_depth += 1;
        while let Some(params) = &next {
            let progress = Progress {
                instructions: self.b.function.insts.len() - first_new_inst.index(),
                has_inner_loop: self.loops_copied > loops_before,
            };
            // The attempt looks up what the loop's exit conditions have folded to, and then resets
            // those entries so that the next iteration does not inherit them.
            if !attempt.should_continue(&mut self.source.copies, progress) {
                break;
            }
            self.bind_params(body, params);
            next = self.copy_block(body)?;
        }
        self.expansion_depth -= 1;

        if next.is_none() {
            return Ok(true);
        }

        // The loop stays. The flag keeps later evaluations from running into the same limit.
        let new_loop = self.innermost().copy;
        let flags = &mut self.b.function.insts[new_loop].flags;
        flags.set(Flags::UNROLL_FAILED, attempt.hit_limit);
        self.discard_iterations(first_new_inst);
        Ok(false)
    }

    /// Copies the innermost open construct, which is the source's loop `inst`, as a loop.
    pub(super) fn copy_loop(&mut self, inst: &Inst, args: &[Value]) -> Result<()> {
        let source = self.source.function;
        let body = inst.blocks.at(0);
        let params = &source.blocks[body].params;

        // Find the parameters that change, as far as the source shows. One never does if `repeat`
        // passes it itself, or its first value.
        let repeated = &source.terminator(body).args;
        let changing: SmallVec<[usize; 8]> = (0..args.len())
            .filter(|&index| {
                repeated[index] != params[index].into() && repeated[index] != inst.args[index]
            })
            .collect();
        let mut first_values: Args = changing.iter().map(|&index| args[index]).collect();
        self.excuse_unset_values(inst, args, &mut first_values);

        // The new loop's instruction exists already, but is in no block. Append it, with a body.
        let new_loop = self.innermost().copy;
        let block_count = 1;
        let new_blocks = self.materialize(new_loop, inst.op, &first_values, block_count);
        let new_body = new_blocks.at(0);

        // Bind every parameter to its first value, which is right for those that never change. Then
        // bind each of the others again, to a parameter of the new loop.
        self.bind_params(body, args);
        for &index in &changing {
            self.copy_param(params[index], new_body);
        }
        self.loops_copied += 1;

        // Value numbering reuses earlier loads, so it must know first what the body overwrites.
        self.numbering
            .enter_loop(&self.b, source, body, &self.source.copies);

        let Some(next) = self.copy_nested_block(body, new_body, Op::Repeat)? else {
            // The loop never repeats, so the next evaluation can remove it.
            self.needs_simplifying = true;
            return Ok(());
        };
        // Make the same test as above, but on the new function's values, where folding may have
        // turned `i + 0` into `i`. It is too late to drop a parameter, so the next evaluation does.
        self.needs_simplifying |= changing.iter().any(|&index| {
            next[index] == args[index] || next[index] == self.copy_of(params[index].into())
        });

        // The new `repeat` has a value for each of the source's parameters. Keep the changing ones.
        let repeat = self.b.function.terminator_id(new_body);
        self.b.function.insts[repeat].args = changing.iter().map(|&index| next[index]).collect();
        Ok(())
    }

    /// Decides whether to try to unroll a loop, and notes one that outruns its `[unroll(N)]`.
    fn begin_unrolling(&mut self, inst: &Inst, args: &[Value]) -> Option<UnrollAttempt> {
        let source = self.source.function;
        let capabilities = self.settings.capabilities;
        let mut counter = TripCounter::new(self.b.cx, source, inst, &self.source.copies);

        if let Op::Loop(Hint::Unroll(Some(count))) = inst.op
            && counter.runs_more_than(args, count)
        {
            let loc = self.b.loc;
            self.capped_loops.push(CappedLoop { loc, count });
        }

        if let Some(attempt) = UnrollAttempt::if_requested(self.b.cx, source, inst, capabilities) {
            return Some(attempt);
        }

        // Even without `[unroll]`, a loop is unrolled if it certainly ends at once, as in DXC. The
        // bound is 0 iterations for SPIR-V and 1 for DXIL, so an attempt at one serves both.
        if counter.ends_within(args, capabilities.always_unrolled_iterations) {
            return Some(UnrollAttempt::for_one_iteration(source, inst));
        }
        None
    }

    /// Throws away what a failed attempt at unrolling has made, from `first_new_inst` on.
    fn discard_iterations(&mut self, first_new_inst: InstId) {
        let block_length = self.innermost().block_length;
        let numbering_length = self.innermost().numbering_length;
        let insts = &mut self.b.function.blocks[self.b.block].insts;
        insts.truncate(block_length);
        // Value numbering must not offer the discarded values for reuse.
        self.numbering.truncate(numbering_length);

        // The iterations may have held exits from any of the open constructs.
        for construct in &mut self.open {
            let older_exits = construct
                .exits
                .partition_point(|&exit| exit < first_new_inst);
            construct.exits.truncate(older_exits);
        }
    }

    /// An [`Op::Unset`] among a loop's first values says that the loop reads an uninitialized
    /// variable. DXC refuses that only in a loop which it unrolls. In any other loop, the value is
    /// made plainly undefined.
    fn excuse_unset_values(&mut self, inst: &Inst, args: &[Value], first_values: &mut [Value]) {
        for value in first_values {
            let producer = self.b.function.producer(*value);
            if !producer.is_some_and(|producer| matches!(producer.op, Op::Unset(_))) {
                continue;
            }
            let source = &self.source;
            let mut counter = TripCounter::new(self.b.cx, source.function, inst, &source.copies);
            let most_iterations = iterations_that_dxc_unrolls(source.function, inst);
            let is_unrolled_by_dxc =
                counter.runs_more_than(args, 0) && !counter.runs_more_than(args, most_iterations);
            if !is_unrolled_by_dxc {
                let ty = self.b.ty(*value);
                *value = self.b.cx.constants.undefined(ty);
            }
        }
    }
}
