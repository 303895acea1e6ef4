//! Maps the IR's constructs onto the control-flow graph that [`super::control`] keeps.

use super::FunctionTranslator;
use super::control::{self, Join};
use crate::base::{Code, Diagnostic, Result};
use crate::dxil::builder::{Lanes, fold};
use crate::dxil::llvm::Value;
use crate::ir::{Hint, Inst, InstId, Op};

impl FunctionTranslator<'_, '_> {
    /// The construct's results, or `None` if what follows it cannot be reached.
    pub(super) fn construct(&mut self, id: InstId, inst: &Inst) -> Result<Option<Lanes>> {
        let arguments = self.scalars(&inst.args);
        self.flow.open(self.b, Some((id, inst.op)));
        match inst.op {
            Op::If(hint) => self.branch(id, inst, arguments[0], hint)?,
            Op::Switch(hint) => self.switch(inst, &arguments, hint)?,
            Op::Loop(hint) => {
                let (body, parameters) =
                    (inst.blocks.at(0), self.flow.start_loop(self.b, arguments));
                self.define(
                    self.function.blocks[body].params.iter().copied(),
                    &parameters,
                );
                self.block(body, false)?;
                if !self.flow.finish_loop(self.b, hint) {
                    let message = "this loop never ends, which DXIL does not allow";
                    let error = Diagnostic::error(Code::DxilEndlessLoop, inst.loc.span, message);
                    return Err(self.cx.with_call_chain(error, inst.loc).into());
                }
            }
            _ => _ = self.block(inst.blocks.at(0), false)?,
        }
        Ok(self.flow.close(self.b))
    }

    fn branch(&mut self, id: InstId, inst: &Inst, condition: Value, hint: Hint) -> Result<()> {
        let condition = self.b.undef_to_zero(condition);
        if let Some(bits) = self.b.module.as_const_bits(condition) {
            return self
                .block(inst.blocks.at(usize::from(bits == 0)), false)
                .map(drop);
        }
        let (mut arms, negated) = (
            [Join::new(self.b), Join::new(self.b)],
            fold::negated(self.b, condition),
        );
        for side in if negated.is_some() { [1, 0] } else { [0, 1] } {
            arms[side].add_edge(self.b, Lanes::new());
        }
        let hint = control::branch_hint(self.b, hint);
        let terminator = &mut self.b.module.blocks[self.b.block].terminator;
        (terminator.operand, terminator.attachment) = (Some(negated.unwrap_or(condition)), hint);
        for (side, arm) in arms.into_iter().enumerate() {
            let [own, other] =
                [side, 1 - side].map(|side| &self.function.blocks[inst.blocks.at(side)].insts);
            let other_goes_on = other
                .last()
                .is_some_and(|&last| self.function.insts[last].op == Op::Exit(id));
            arm.enter(self.b);
            self.block(inst.blocks.at(side), own.len() == 1 && other_goes_on)?;
        }
        Ok(())
    }

    fn switch(&mut self, inst: &Inst, arguments: &[Value], hint: Hint) -> Result<()> {
        let (function, selector) = (self.function, self.b.undef_to_zero(arguments[0]));
        let mut cases: Vec<Join> = inst.blocks.iter().map(|_| Join::new(self.b)).collect();
        let blocks = inst.blocks.iter().enumerate();
        let mut labels: Vec<(Option<u64>, usize)> = blocks
            .flat_map(|(case, block)| {
                function.blocks[block]
                    .labels
                    .iter()
                    .map(move |&label| (label, case))
            })
            .collect();
        labels.sort_by_key(|(label, _)| label.is_some());
        labels
            .iter()
            .for_each(|&(_, case)| cases[case].add_edge(self.b, arguments[1..].into()));
        if labels.len() > 1 {
            let (selector, values) = control::selector(
                self.b,
                selector,
                labels.iter().filter_map(|&(label, _)| label),
            );
            let hint = control::branch_hint(self.b, hint);
            let terminator = &mut self.b.module.blocks[self.b.block].terminator;
            (terminator.operand, terminator.cases, terminator.attachment) =
                (Some(selector), values, hint);
        }
        let mut fallthrough: Option<&Inst> = None;
        for (mut case, block) in cases.into_iter().zip(inst.blocks.iter()) {
            if let Some(inst) = fallthrough.take() {
                let inputs = self.scalars(&inst.args);
                case.add_edge(self.b, inputs);
            }
            if let Some(parameters) = case.enter(self.b) {
                self.define(function.blocks[block].params.iter().copied(), &parameters);
                fallthrough = self.block(block, false)?;
            }
        }
        Ok(())
    }
}
