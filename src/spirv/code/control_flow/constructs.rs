//! Translates the IR's `Scope`, `Loop` and `Switch`, and the terminators that end its blocks. It
//! also has the control flow that hull and amplification shaders need beyond the IR's: a body whose
//! `Return` goes on to more code, and code that only the first thread runs.

use rspirv::spirv::{BuiltIn, LoopControl, Op as Spirv, SelectionControl, Word};

use super::branches::selection_control;
use super::phis::{PhiInput, phi};
use crate::base::{Result, limits};
use crate::ir::{BlockId, Hint, Inst, InstId, Op};
use crate::spirv::code::emitter::Emitter;
use crate::spirv::interface::varyings::BuiltInVariable;
use crate::spirv::module::{Id, IdList, Operand};
use crate::spirv::types::{TypedId, literal_words};
use crate::types::Ty;

impl Emitter<'_, '_> {
    pub fn write_scope(&mut self, id: InstId, inst: &Inst) -> Result<()> {
        let body = inst.blocks.at(0);
        // A scope that is left only at its end needs no construct.
        if !self.control.exited_from_nested.contains(&id) {
            return self.write_block(body);
        }

        let depth = if self.control.continue_scopes.contains(&id) {
            self.control.flow.open_continue_scope(&mut self.b.writer)
        } else {
            self.control.flow.open_breakable_scope(self.b)
        };
        self.control.depths.insert(id, depth);
        self.write_block(body)?;
        self.close_construct(inst);
        Ok(())
    }

    pub fn write_loop(&mut self, id: InstId, inst: &Inst, hint: Hint) -> Result<()> {
        let control = match hint {
            Hint::Keep => LoopControl::DONT_UNROLL,
            Hint::Unroll(_) => LoopControl::UNROLL,
            Hint::None | Hint::Flatten => LoopControl::NONE,
        };
        let initial = self.ids(&inst.args);
        let (depth, phis) = self
            .control
            .flow
            .open_loop(&mut self.b.writer, control, &initial);
        self.control.depths.insert(id, depth);

        let body = inst.blocks.at(0);
        self.define_params(body, &phis);
        self.write_block(body)?;
        self.close_construct(inst);
        Ok(())
    }

    pub fn write_switch(&mut self, id: InstId, inst: &Inst, hint: Hint) -> Result<()> {
        let selector = self.value(inst.args[0]);
        let initial = self.ids(&inst.args[1..]);
        let depth = self
            .control
            .flow
            .open_switch(&mut self.b.writer, selection_control(hint));
        self.control.depths.insert(id, depth);

        let labels: Vec<Word> = inst.blocks.iter().map(|_| self.b.writer.new_id()).collect();
        let header = self.write_switch_instruction(inst, selector, &labels);
        for (case, label) in inst.blocks.iter().zip(labels) {
            let params = self.open_case(label, header, &initial);
            self.define_params(case, &params);
            self.write_block(case)?;
        }
        self.close_construct(inst);
        Ok(())
    }

    /// Ends the open block with an `OpSwitch`, and returns the block's label. `labels` has the
    /// label of each of the switch's blocks.
    fn write_switch_instruction(
        &mut self,
        switch: &Inst,
        selector: TypedId,
        labels: &[Word],
    ) -> Word {
        let mut default = None;
        let mut targets = Vec::new();
        let mut value_count = 0;
        for (case, &label) in switch.blocks.iter().zip(labels) {
            let values = &self.function.blocks[case].labels;
            // `None` is `default`. Any other values that lead to that block need not be listed.
            if values.contains(&None) {
                default = Some(label);
                continue;
            }
            value_count += values.len();
            for &value in values.iter().flatten() {
                targets.extend(literal_words(selector.ty.element(), value));
                targets.push(Id(label));
            }
        }
        self.b
            .writer
            .enforce_limit(limits::SPIRV_CASES, value_count);

        let mut operands = vec![
            Id(selector.id),
            Id(default.expect("a switch has a default")),
        ];
        operands.append(&mut targets);
        self.b.writer.terminate(Spirv::Switch, operands)
    }

    /// Starts the block of a case, and returns the values of its parameters. They are `initial`
    /// when control comes from the switch's `header`, but the case before may fall through with
    /// others.
    fn open_case(&mut self, label: Word, header: Word, initial: &[Word]) -> IdList {
        let writer = &mut self.b.writer;
        let Some(fallen_values) = self.control.fallthrough_values.take() else {
            writer.open_block(label);
            return IdList::from_slice(initial);
        };

        let previous_case = self.control.flow.jump(writer, label);
        writer.open_block(label);
        let mut params = IdList::new();
        for (&from_header, fallen) in initial.iter().zip(fallen_values) {
            let inputs = [
                PhiInput {
                    value: from_header,
                    from: header,
                },
                PhiInput {
                    value: fallen,
                    from: previous_case,
                },
            ];
            params.push(phi(writer, writer.type_of(from_header), inputs.into_iter()));
        }
        params
    }

    fn define_params(&mut self, block: BlockId, ids: &[Word]) {
        self.define_all(self.function.blocks[block].params.iter().copied(), ids);
    }

    /// Closes the innermost SPIR-V construct, and takes its results as those of `construct`.
    pub(super) fn close_construct(&mut self, construct: &Inst) {
        if let Some(results) = self.control.flow.close(self.b) {
            self.define_all(construct.results.iter(), &results);
        }
    }

    pub fn write_exit(&mut self, target: InstId, values: IdList) {
        match self.control.depths.get(&target) {
            Some(&depth) => self.control.flow.exit(&mut self.b.writer, depth, values),
            // The construct's code is in line, so what follows the construct comes next anyway.
            None => self.define_all(self.function.insts[target].results.iter(), &values),
        }
    }

    pub fn write_repeat(&mut self, values: &[Word]) {
        self.control.flow.repeat(&mut self.b.writer, values);
    }

    /// The block stays open, and the next case writes the branch when it starts.
    pub fn write_fallthrough(&mut self, values: IdList) {
        self.control.fallthrough_values = Some(values);
    }

    pub fn write_return(&mut self, result: Option<Word>) {
        if let Some(depth) = self.control.return_target {
            self.control
                .flow
                .exit(&mut self.b.writer, depth, IdList::new());
        } else if let Some(result) = result {
            self.end_path_with(Spirv::ReturnValue, vec![Id(result)]);
        } else {
            self.end_path(Spirv::Return);
        }
    }

    /// Ends the open block with a terminator that leads to no other block, such as `OpKill`.
    pub fn end_path(&mut self, op: Spirv) {
        self.end_path_with(op, Vec::new());
    }

    pub fn end_path_with(&mut self, op: Spirv, operands: Vec<Operand>) {
        self.control.flow.leave_loop_header(&mut self.b.writer);
        self.b.writer.terminate(op, operands);
    }

    /// Writes the function's body so that a `Return` goes on to the code that is written next.
    pub fn write_body_without_return(&mut self) -> Result<()> {
        let function = self.function;
        let mut return_count = 0;
        function.walk(function.body, &mut |_, inst| {
            if inst.op == Op::Return {
                return_count += 1;
            }
        });

        // If the only return is the last instruction, it is enough to leave that out.
        if return_count == 1 && function.terminator(function.body).op == Op::Return {
            let insts = &function.blocks[function.body].insts;
            return self.write_instructions(&insts[..insts.len() - 1]);
        }

        self.control.return_target = Some(self.control.flow.open_breakable_scope(self.b));
        self.write_block(function.body)?;
        self.control.flow.close(self.b);
        Ok(())
    }

    /// Writes `if (thread_index == 0) { … }`, where `write_body` writes what is in the braces.
    pub fn in_first_thread(
        &mut self,
        thread_index: BuiltIn,
        write_body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let index = self
            .entry
            .varyings
            .load_builtin(self.b, BuiltInVariable::uint(thread_index));
        let zero = self.b.uint(0);
        let is_first = self.b.op(Spirv::IEqual, Ty::BOOL, &[index.id, zero]);

        let writer = &mut self.b.writer;
        let flow = &mut self.control.flow;
        let depth = flow.open_if(writer, SelectionControl::NONE);
        let body = writer.new_id();
        let merge = flow.add_exit_edge(writer, depth, IdList::new());
        flow.branch_if(writer, is_first.id, body, merge);
        writer.open_block(body);

        write_body(self)?;
        if self.b.writer.current_block().is_some() {
            self.control
                .flow
                .exit(&mut self.b.writer, depth, IdList::new());
        }
        self.control.flow.close(self.b);
        Ok(())
    }
}
