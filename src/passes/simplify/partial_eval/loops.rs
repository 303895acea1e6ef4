//! How the partial evaluator copies a loop: unrolled if it can be, and otherwise as a loop.
//!
//! To unroll a loop, the evaluator copies its body in line again and again, each time with the
//! values that the last copy passed to `repeat`. The loop is gone once a copy does not reach its
//! `repeat`. If the [`UnrollAttempt`] gives up first, the copies are thrown away.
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
use crate::ir::{Args, Flags, Hint, Inst, InstId, Op, Value};

impl Evaluator<'_> {
    /// Unrolls the innermost open construct, which is the source's loop `inst`. `args` are the
    /// copies of its operands. Returns false, and leaves no code behind, if the loop must stay.
    pub(super) fn try_unroll(&mut self, inst: &Inst, args: &[Value]) -> Result<bool> {
        let Some(mut attempt) = self.begin_unrolling(inst, args) else {
            return Ok(false);
        };
        let body = inst.blocks.at(0);
        let first_new_inst = self.b.function.insts.next_id();
        let loops_before = self.loops_copied;

        // The parameters for the next iteration, or `None` once the loop has certainly ended.
        let mut next = Some(Args::from_slice(args));
        self.expansion_depth += 1;
        while let Some(params) = &next {
            let progress = Progress {
                instructions: self.b.function.insts.len() - first_new_inst.index(),
                has_inner_loop: self.loops_copied > loops_before,
            };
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
        let copy = self.innermost().copy;
        let flags = &mut self.b.function.insts[copy].flags;
        flags.set(Flags::UNROLL_FAILED, attempt.hit_limit);
        self.discard_iterations(first_new_inst);
        Ok(false)
    }

    /// Copies the innermost open construct, which is the source's loop `inst`, as a loop.
    pub(super) fn copy_loop(&mut self, inst: &Inst, args: &[Value]) -> Result<()> {
        let source = self.source.function;
        let body = inst.blocks.at(0);
        let params = &source.blocks[body].params;

        // A parameter never changes if `repeat` passes it itself, or its first value.
        let repeated = &source.terminator(body).args;
        let changing: SmallVec<[usize; 8]> = (0..args.len())
            .filter(|&index| {
                repeated[index] != params[index].into() && repeated[index] != inst.args[index]
            })
            .collect();
        let mut first_values: Args = changing.iter().map(|&index| args[index]).collect();
        self.excuse_unset_values(inst, args, &mut first_values);

        let copy = self.innermost().copy;
        let new_body = self.materialize(copy, inst.op, &first_values, 1).at(0);
        self.bind_params(body, args);
        for &index in &changing {
            self.copy_param(params[index], new_body);
        }
        self.loops_copied += 1;
        self.numbering
            .enter_loop(&self.b, source, body, &self.source.copies);

        let Some(next) = self.copy_nested_block(body, new_body, Op::Repeat)? else {
            // The loop never repeats, so the next evaluation can remove it.
            self.needs_simplifying = true;
            return Ok(());
        };
        // Folding may have shown that more of the parameters never change.
        self.needs_simplifying |= changing.iter().any(|&index| {
            next[index] == args[index] || next[index] == self.copy_of(params[index].into())
        });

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
        self.numbering.truncate(numbering_length);

        // The copies may have held exits from any of the open constructs.
        for construct in &mut self.open {
            let older_exits = construct
                .exits
                .partition_point(|&exit| exit < first_new_inst);
            construct.exits.truncate(older_exits);
        }
    }

    /// An [`Op::Unset`] among a loop's first values says that the loop reads an uninitialized
    /// variable, which is an error. But that is not certain if the loop may make no iteration, and
    /// then the value is made plainly undefined.
    fn excuse_unset_values(&mut self, inst: &Inst, args: &[Value], first_values: &mut [Value]) {
        for value in first_values {
            let producer = self.b.function.producer(*value);
            if !producer.is_some_and(|producer| matches!(producer.op, Op::Unset(_))) {
                continue;
            }
            let source = &self.source;
            let mut counter = TripCounter::new(self.b.cx, source.function, inst, &source.copies);
            if !counter.runs_more_than(args, 0) {
                let ty = self.b.ty(*value);
                *value = self.b.cx.constants.undefined(ty);
            }
        }
    }
}
