//! Writes SPIR-V's structured constructs: their headers, their merge blocks and their back edges.
//!
//! A caller opens a construct, writes its code, and closes it. Closing opens the merge block, and
//! returns the construct's results as phis. A `while` loop comes out like this:
//!
//! ```text
//! %header = OpLabel                           open_loop
//! %i      = OpPhi %first %before %next %body
//!           OpLoopMerge %merge %body None     exit_loop_if
//!           OpBranchConditional %test %body %merge
//! %body   = OpLabel
//! %next   = OpIAdd %i %one
//!           OpBranch %header                  repeat
//! %merge  = OpLabel                           close
//! ```
//!
//! A branch in SPIR-V can leave only the innermost loop or switch, or continue the innermost loop.
//! An exit that goes further stops at each merge block on its way, where a flag sends it on.
//! [`ExitRouter`] decides where it stops.

use rspirv::spirv::{LoopControl, Op, SelectionControl, Word};
use smallvec::SmallVec;

use super::phis::{MergeEdge, exit_flag, exit_values};
use crate::base::limits;
use crate::ir::exits::{ConstructDepth, ConstructKind, Dispatch, ExitRouter, SwitchRule};
use crate::spirv::module::{Id, IdList, InstructionPosition, Literal, Writer, id_operands};
use crate::spirv::types::Builder;

/// The position of the continue target among the operands of `OpLoopMerge`.
const CONTINUE_TARGET_OPERAND: usize = 1;

/// The SPIR-V constructs that are open at the point where code is being written.
pub struct StructuredFlow {
    constructs: ExitRouter<MergeBlock>,
    /// The loops among those constructs, from the outermost in.
    loops: Vec<OpenLoop>,
}

/// The block that follows an open construct. It has a label, but it is not written yet.
struct MergeBlock {
    label: Word,
    edges: Vec<MergeEdge>,
}

struct OpenLoop {
    header: Word,
    merge: Word,
    /// The label that is reserved for the continue target, in case that needs a block of its own.
    continue_target: Word,
    control: LoopControl,
    /// Where the `OpLoopMerge` is. It must come just before the header's terminator, so this is
    /// `None` for as long as the header block is open.
    merge_instruction: Option<InstructionPosition>,
    /// The header's phis, each with its position, so that the back edge can be added to them.
    phis: SmallVec<[(Word, InstructionPosition); 4]>,
    /// The block after the loop's latest test. If the back edge leaves from this block, the block
    /// can be the continue target itself.
    after_test: Option<Word>,
    has_back_edge: bool,
}

/// An exit from a loop that happens when a condition has a certain value.
pub struct ConditionalExit {
    pub condition: Word,
    pub taken_when: bool,
    pub target: ConstructDepth,
    pub values: IdList,
}

/// An exit that has stopped at a merge block, and that goes on if its flag is set.
struct FlaggedExit {
    flag: Word,
    target: ConstructDepth,
    values: IdList,
}

impl Default for StructuredFlow {
    fn default() -> Self {
        StructuredFlow {
            constructs: ExitRouter::new(SwitchRule::LoopExitsPass),
            loops: Vec::new(),
        }
    }
}

impl StructuredFlow {
    fn open(&mut self, writer: &mut Writer, kind: ConstructKind, merge: Word) -> ConstructDepth {
        let merge_block = MergeBlock {
            label: merge,
            edges: Vec::new(),
        };
        let depth = self.constructs.open(kind, merge_block);
        writer.enforce_limit(limits::SPIRV_NESTING, self.constructs.nesting());
        depth
    }

    fn open_selection(
        &mut self,
        writer: &mut Writer,
        kind: ConstructKind,
        control: SelectionControl,
    ) -> ConstructDepth {
        self.leave_loop_header(writer);
        let merge = writer.new_id();
        let depth = self.open(writer, kind, merge);
        writer.emit_void(Op::SelectionMerge, vec![Id(merge), Literal(control.bits())]);
        depth
    }

    /// Opens an `if`. The caller goes on to write its conditional branch.
    pub fn open_if(&mut self, writer: &mut Writer, control: SelectionControl) -> ConstructDepth {
        self.open_selection(writer, ConstructKind::Plain, control)
    }

    /// Opens a switch. The caller goes on to write its `OpSwitch`.
    pub fn open_switch(
        &mut self,
        writer: &mut Writer,
        control: SelectionControl,
    ) -> ConstructDepth {
        self.open_selection(writer, ConstructKind::Switch, control)
    }

    /// Opens a construct that runs once and can be left from anywhere inside it. It is a switch
    /// that has only a default case.
    pub fn open_breakable_scope(&mut self, b: &mut Builder) -> ConstructDepth {
        let selector = b.uint(0);
        let body = b.writer.new_id();
        let depth = self.open_switch(&mut b.writer, SelectionControl::NONE);
        b.writer.terminate(Op::Switch, vec![Id(selector), Id(body)]);
        b.writer.open_block(body);
        depth
    }

    /// Opens the part of the innermost loop's body that ends at the loop's continue target.
    pub fn open_continue_scope(&mut self, writer: &mut Writer) -> ConstructDepth {
        let continue_target = self.innermost_loop().continue_target;
        self.open(writer, ConstructKind::Continue, continue_target)
    }

    /// Opens a loop and its header block. Also returns the header's phis, which start as `initial`.
    pub fn open_loop(
        &mut self,
        writer: &mut Writer,
        control: LoopControl,
        initial: &[Word],
    ) -> (ConstructDepth, IdList) {
        let header = writer.new_id();
        let continue_target = writer.new_id();
        let before = self.jump(writer, header);
        writer.open_block(header);

        let mut phis = SmallVec::new();
        let mut values = IdList::new();
        for &first in initial {
            let phi = writer.emit(Op::Phi, writer.type_of(first), vec![Id(first), Id(before)]);
            phis.push((phi, writer.last_position()));
            values.push(phi);
        }

        let merge = writer.new_id();
        let depth = self.open(writer, ConstructKind::Loop, merge);
        self.loops.push(OpenLoop {
            header,
            merge,
            continue_target,
            control,
            merge_instruction: None,
            phis,
            after_test: None,
            has_back_edge: false,
        });
        (depth, values)
    }

    fn innermost_loop(&mut self) -> &mut OpenLoop {
        self.loops.last_mut().expect("a loop is open")
    }

    /// The innermost loop, if the open block is still its header.
    fn loop_with_open_header(&mut self) -> Option<&mut OpenLoop> {
        self.loops
            .last_mut()
            .filter(|innermost| innermost.merge_instruction.is_none())
    }

    /// Ends the open block with a branch, and returns the block's label. If the block is a loop's
    /// header, the loop's `OpLoopMerge` goes before the branch.
    fn branch(&mut self, writer: &mut Writer, op: Op, operands: &[Word]) -> Word {
        if let Some(open) = self.loop_with_open_header() {
            let control = Literal(open.control.bits());
            writer.emit_void(
                Op::LoopMerge,
                vec![Id(open.merge), Id(open.continue_target), control],
            );
            open.merge_instruction = Some(writer.last_position());
        }
        writer.terminate(op, id_operands(operands))
    }

    /// Ends the open block with a branch to `label`, and returns the block's own label.
    pub fn jump(&mut self, writer: &mut Writer, label: Word) -> Word {
        self.branch(writer, Op::Branch, &[label])
    }

    pub fn branch_if(
        &mut self,
        writer: &mut Writer,
        condition: Word,
        when_true: Word,
        when_false: Word,
    ) {
        self.branch(
            writer,
            Op::BranchConditional,
            &[condition, when_true, when_false],
        );
    }

    /// Starts a new block if the open one is a loop's header. A header can end only in a branch,
    /// and it cannot be the header of a selection too.
    pub fn leave_loop_header(&mut self, writer: &mut Writer) {
        if self.loop_with_open_header().is_some() {
            let next = writer.new_id();
            self.jump(writer, next);
            writer.open_block(next);
        }
    }

    /// The construct to whose merge block an exit from `target` would branch.
    pub fn next_stop(&self, target: ConstructDepth) -> ConstructDepth {
        self.constructs.next_stop(target)
    }

    /// Records an exit from `target` that starts in the open block. The caller must branch to the
    /// label that this returns.
    pub fn add_exit_edge(
        &mut self,
        writer: &Writer,
        target: ConstructDepth,
        values: IdList,
    ) -> Word {
        let from = writer
            .current_block()
            .expect("an edge leaves an open block");
        let (_, merge) = self.constructs.add_edge(target);
        merge.edges.push(MergeEdge {
            from,
            target,
            values,
        });
        merge.label
    }

    /// Ends the open block by leaving the construct `target`, with `values` as its results.
    pub fn exit(&mut self, writer: &mut Writer, target: ConstructDepth, values: IdList) {
        let label = self.add_exit_edge(writer, target, values);
        self.jump(writer, label);
    }

    /// Whether the innermost construct is a loop that an exit from `target` would leave. Such an
    /// exit can be one side of a conditional branch, with no selection construct round it.
    pub fn exits_loop_directly(&self, target: ConstructDepth) -> bool {
        let stop = self.next_stop(target);
        stop + 1 == self.constructs.nesting() && self.constructs.kind(stop) == ConstructKind::Loop
    }

    /// Writes a test that leaves the innermost loop, or else goes on in a new block.
    pub fn exit_loop_if(&mut self, writer: &mut Writer, exit: ConditionalExit) {
        let merge = self.add_exit_edge(writer, exit.target, exit.values);
        let next = writer.new_id();
        if exit.taken_when {
            self.branch_if(writer, exit.condition, merge, next);
        } else {
            self.branch_if(writer, exit.condition, next, merge);
        }
        writer.open_block(next);
        self.innermost_loop().after_test = Some(next);
    }

    /// Writes the innermost loop's back edge, with `values` as the next values of its phis.
    pub fn repeat(&mut self, writer: &mut Writer, values: &[Word]) {
        self.enter_continue_target(writer);

        let open = self.innermost_loop();
        let from = writer.terminate(Op::Branch, vec![Id(open.header)]);
        for (&(_, position), &value) in open.phis.iter().zip(values) {
            writer.operands_at(position).extend([Id(value), Id(from)]);
            // The phi comes before the value's definition, where the writer sees no use.
            writer.keep(value);
        }
        open.has_back_edge = true;
    }

    /// Makes sure that the open block is the innermost loop's continue target.
    fn enter_continue_target(&mut self, writer: &mut Writer) {
        let &mut OpenLoop {
            continue_target,
            after_test,
            merge_instruction,
            ..
        } = self.innermost_loop();

        if let Some(block) = writer.current_block() {
            if let Some(position) = merge_instruction
                && (block == continue_target || Some(block) == after_test)
            {
                writer.operands_at(position)[CONTINUE_TARGET_OPERAND] = Id(block);
                return;
            }
            self.jump(writer, continue_target);
        }
        writer.open_block(continue_target);
    }

    /// Ends the innermost construct, and goes on in its merge block. Returns the construct's
    /// results, or `None` if the code after the construct is unreachable.
    pub fn close(&mut self, b: &mut Builder) -> Option<IdList> {
        let innermost = self.constructs.nesting() - 1;
        if self.constructs.kind(innermost) == ConstructKind::Loop {
            self.finish_loop(&mut b.writer);
        }
        let closed = self.constructs.close();
        let merge = &closed.data;

        let Some(Dispatch { flagged, remaining }) = closed.dispatch() else {
            // A merge block must exist even if nothing leads to it. A loop writes its own continue
            // target when it is closed.
            if closed.kind != ConstructKind::Continue {
                b.writer.open_block(merge.label);
                b.writer.terminate(Op::Unreachable, Vec::new());
            }
            return None;
        };

        // All the phis must come first in the block, before any flag is tested.
        b.writer.open_block(merge.label);
        let mut flagged_exits = Vec::new();
        for target in flagged {
            let flag = exit_flag(b, &merge.edges, target);
            let values = exit_values(&mut b.writer, &merge.edges, target);
            flagged_exits.push(FlaggedExit {
                flag,
                target,
                values,
            });
        }
        let values = exit_values(&mut b.writer, &merge.edges, remaining);

        for exit in flagged_exits {
            self.forward_exit(b, exit);
        }
        // The exits that are left need no flag. Either they end here, or they all go further.
        if remaining == closed.depth {
            return Some(values);
        }
        self.exit(&mut b.writer, remaining, values);
        None
    }

    fn finish_loop(&mut self, writer: &mut Writer) {
        // SPIR-V wants a back edge even if it is never taken.
        let open = self.innermost_loop();
        if !open.has_back_edge {
            let unchanged: IdList = open.phis.iter().map(|&(phi, _)| phi).collect();
            self.repeat(writer, &unchanged);
        }
        self.loops.pop();
    }

    /// Writes `if (flag) exit`.
    fn forward_exit(&mut self, b: &mut Builder, exit: FlaggedExit) {
        let depth = self.open_if(&mut b.writer, SelectionControl::NONE);
        let onward = self.add_exit_edge(&b.writer, exit.target, exit.values);
        let after_if = self.add_exit_edge(&b.writer, depth, IdList::new());
        self.branch_if(&mut b.writer, exit.flag, onward, after_if);
        self.close(b);
    }
}
