//! Translates the IR's constructs (`if`, `switch`, `loop` and `scope`) into branches.
//!
//! This file makes the branch that enters a construct, and has the construct's blocks translated.
//! [`super::cfg_builder`] makes the branches that leave it, and the phis for its results.
//!
//! An [`ExitPath`] tells that file whether code may run before the exit that ends a block, which
//! matters in a loop with wave ops.
//!
//! ```text
//! %r = if %c {                       br %c, %then, %else
//!     exit %a                 then:  br %end
//! } else {                    else:  br %end
//!     exit %b                 end:   %r = phi [%a, %then], [%b, %else]
//! }
//!
//! switch %s {                        switch %s, %other [1, %one]
//!     case 1: fallthrough     one:   br %other
//!     default: exit           other: br %end
//! }                           end:
//! ```

use super::FunctionTranslator;
use super::cfg_builder::ExitPath;
use super::pending_block::PendingBlock;
use crate::base::{Code, Diagnostic, Result};
use crate::dxil::builder::{Builder, Lanes, fold};
use crate::dxil::llvm::types::I64;
use crate::dxil::llvm::{AttachmentKind, Predicate, Value};
use crate::ir::{BlockId, Hint, Inst, InstId, Op};

/// The positions of the two blocks that an `if` owns.
const THEN: usize = 0;
const ELSE: usize = 1;

/// The number of `[branch]` in `dx.controlflow.hints` metadata.
const BRANCH_HINT: u32 = 1;
/// The number of `[flatten]` in `dx.controlflow.hints` metadata.
const FLATTEN_HINT: u32 = 2;

impl FunctionTranslator<'_, '_> {
    /// Translates a construct. Returns its results, or `None` if the code after it is unreachable.
    pub fn translate_construct(&mut self, id: InstId, inst: &Inst) -> Result<Option<Lanes>> {
        let arguments = self.native_values(&inst.args);
        self.cfg.open_construct(self.b, id, inst.op);
        match inst.op {
            Op::If(hint) => self.translate_if(id, inst, arguments[0], hint)?,
            Op::Switch(hint) => self.translate_switch(inst, &arguments, hint)?,
            Op::Loop(hint) => self.translate_loop(inst, arguments, hint)?,
            // A scope runs its one block in line.
            Op::Scope => {
                self.translate_block(inst.blocks.at(0), ExitPath::MayHaveCode)?;
            }
            _ => unreachable!("{:?} is not a construct", inst.op),
        }
        Ok(self.cfg.close(self.b))
    }

    fn translate_if(
        &mut self,
        id: InstId,
        inst: &Inst,
        condition: Value,
        hint: Hint,
    ) -> Result<()> {
        let condition = self.b.undef_to_zero(condition);
        if let Some(bits) = self.b.module.as_const_bits(condition) {
            let taken = if bits == 0 { ELSE } else { THEN };
            self.translate_block(inst.blocks.at(taken), ExitPath::MayHaveCode)?;
            return Ok(());
        }

        let mut then_arm = PendingBlock::new(self.b);
        let mut else_arm = PendingBlock::new(self.b);
        if let Some(opposite) = fold::operand_of_not(self.b, condition) {
            // A branch on `!c` becomes a branch on `c` with its edges swapped.
            else_arm.add_edge(self.b, Lanes::new());
            then_arm.add_edge(self.b, Lanes::new());
            self.b.terminator().operand = Some(opposite);
        } else {
            then_arm.add_edge(self.b, Lanes::new());
            else_arm.add_edge(self.b, Lanes::new());
            self.b.terminator().operand = Some(condition);
        }
        attach_branch_hint(self.b, hint);

        let then_block = inst.blocks.at(THEN);
        let else_block = inst.blocks.at(ELSE);
        then_arm.enter(self.b);
        self.translate_block(
            then_block,
            self.exit_path_of_arm(id, then_block, else_block),
        )?;
        else_arm.enter(self.b);
        self.translate_block(
            else_block,
            self.exit_path_of_arm(id, else_block, then_block),
        )?;
        Ok(())
    }

    /// Tells whether one arm of an `if` is a lone exit, as in `if (done) break;`. The arm must hold
    /// only its terminator, and the other arm must go on to the code after the `if`.
    fn exit_path_of_arm(&self, construct: InstId, arm: BlockId, other_arm: BlockId) -> ExitPath {
        let function = self.function;
        if function.blocks[arm].insts.len() == 1
            && let Some(&other_terminator) = function.blocks[other_arm].insts.last()
            && function.insts[other_terminator].op == Op::Exit(construct)
        {
            ExitPath::Empty
        } else {
            ExitPath::MayHaveCode
        }
    }

    fn translate_loop(&mut self, inst: &Inst, initial_values: Lanes, hint: Hint) -> Result<()> {
        let body = inst.blocks.at(0);
        let phis = self.cfg.start_loop(self.b, initial_values);
        self.define(self.function.blocks[body].params.iter().copied(), &phis);
        self.translate_block(body, ExitPath::MayHaveCode)?;

        let can_end = self.cfg.finish_loop(self.b, hint);
        if !can_end {
            let message = "this loop never ends, which DXIL does not allow";
            let error = Diagnostic::error(Code::DxilEndlessLoop, inst.loc.span, message);
            return Err(self.cx.with_call_chain(error, inst.loc).into());
        }
        Ok(())
    }

    /// Translates a switch. `arguments` are the selector, and then the values that the chosen
    /// case's parameters get.
    fn translate_switch(&mut self, inst: &Inst, arguments: &[Value], hint: Hint) -> Result<()> {
        let function = self.function;
        let cases = self.branch_to_cases(inst, arguments, hint);

        let mut fallthrough: Option<&Inst> = None;
        for (mut case, block) in cases.into_iter().zip(inst.blocks.iter()) {
            // The builder is still in the last block of the case before.
            if let Some(fallthrough) = fallthrough.take() {
                let values = self.native_values(&fallthrough.args);
                case.add_edge(self.b, values);
            }
            if let Some(parameters) = case.enter(self.b) {
                self.define(function.blocks[block].params.iter().copied(), &parameters);
                fallthrough = self.translate_block(block, ExitPath::MayHaveCode)?;
            }
        }
        Ok(())
    }

    /// Ends the current block with a switch's terminator, and returns the block for each case.
    fn branch_to_cases(
        &mut self,
        inst: &Inst,
        arguments: &[Value],
        hint: Hint,
    ) -> Vec<PendingBlock> {
        let selector = self.b.undef_to_zero(arguments[0]);

        // Pair each label with the position of its case. The label of the default is `None`.
        let mut cases = Vec::new();
        let mut labels: Vec<(Option<u64>, usize)> = Vec::new();
        for (case, block) in inst.blocks.iter().enumerate() {
            cases.push(PendingBlock::new(self.b));
            for &label in self.function.blocks[block].labels.iter() {
                labels.push((label, case));
            }
        }

        // The default's edge comes first, and the other edges keep their order.
        labels.sort_by_key(|(label, _)| label.is_some());
        for &(_, case) in &labels {
            cases[case].add_edge(self.b, arguments[1..].into());
        }

        // With only a default, the terminator stays a plain jump.
        if labels.len() > 1 {
            let case_labels = labels.iter().filter_map(|&(label, _)| label);
            set_switch_operands(self.b, selector, case_labels);
            attach_branch_hint(self.b, hint);
        }
        cases
    }
}

/// Gives the current block's terminator the selector and the case constants of a switch.
fn set_switch_operands(b: &mut Builder, selector: Value, labels: impl Iterator<Item = u64>) {
    let ty = b.ty(selector);
    if ty != I64 {
        let constants = labels
            .map(|label| b.module.const_scalar(ty, label))
            .collect();
        b.terminator().cases = constants;
        b.terminator().operand = Some(selector);
        return;
    }

    // dxil-spirv has no 64-bit switch. So the labels are numbered from 1, and the switch is on the
    // number of the label that matches, or on 0 if none does.
    let mut matching_number = b.module.const_i32(0);
    for (number, label) in (1..).zip(labels) {
        let number = b.module.const_i32(number);
        let matches = b.compare_imm(Predicate::Eq, selector, label);
        matching_number = b.select(matches, number, matching_number);
        b.terminator().cases.push(number);
    }
    b.terminator().operand = Some(matching_number);
}

/// Attaches the metadata for `[branch]` or `[flatten]` to the current block's terminator.
fn attach_branch_hint(b: &mut Builder, hint: Hint) {
    let number = match hint {
        Hint::Keep => BRANCH_HINT,
        Hint::Flatten => FLATTEN_HINT,
        Hint::None | Hint::Unroll(_) => return,
    };
    let operands = [
        b.module.md_string("dx.controlflow.hints"),
        b.module.md_i32(number),
    ];
    let metadata = b.module.md_distinct_tuple(&operands);
    b.terminator().attachment = Some((AttachmentKind::ControlFlowHint, metadata));
}
