//! Edits a function in place, in one walk over its instructions.
//!
//! Most passes have the same shape: look at each instruction, perhaps emit others in front of it,
//! and perhaps replace it. Such a pass is a [`Visitor`], and [`edit`] runs it.
//!
//! The walk empties each block and fills it again in program order, so whatever a visitor appends
//! lands at the point that the walk has reached. To replace a value, a visitor only records the
//! replacement. The walk substitutes it in the operands of each later instruction, which is why
//! the IR needs no use lists.

use smallvec::SmallVec;

use crate::base::IdMap;
use crate::ir::{
    Args, BlockId, Builder, Context, Function, Hint, Inst, InstId, Local, LocalId, Op, Value,
};
use crate::types::Ty;

/// What becomes of an instruction that has been visited.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Keep,
    /// Drop the instruction and its blocks. The visitor has replaced any results that are used.
    Remove,
}

/// The callbacks of one walk.
pub trait Visitor {
    /// Called at the start of each block. What it appends comes first in the block.
    fn enter_block(&mut self, _: &mut Editor, _: BlockId) {}

    /// Called for each instruction, whose operands are already up to date. What it appends comes
    /// before the instruction.
    fn visit(&mut self, editor: &mut Editor, id: InstId) -> Action;

    /// Called for each instruction that was kept, once its blocks have been walked. What it appends
    /// comes after the instruction.
    fn after_inst(&mut self, _: &mut Editor, _: InstId) {}
}

/// Walks `function` with `visitor`.
pub fn edit(cx: &mut Context, function: &mut Function, visitor: &mut impl Visitor) {
    let body = function.body;
    let mut editor = Editor {
        b: Builder::new(cx, function),
        replacements: IdMap::default(),
    };
    editor.walk(body, visitor);
}

/// Walks `function` with a visitor that needs only [`Visitor::visit`].
pub fn edit_each(
    cx: &mut Context,
    function: &mut Function,
    visit: impl FnMut(&mut Editor, InstId) -> Action,
) {
    edit(cx, function, &mut ClosureVisitor(visit));
}

struct ClosureVisitor<F>(F);

impl<F: FnMut(&mut Editor, InstId) -> Action> Visitor for ClosureVisitor<F> {
    fn visit(&mut self, editor: &mut Editor, id: InstId) -> Action {
        (self.0)(editor, id)
    }
}

/// The results of an instruction, as operands for others.
pub fn result_values(function: &Function, id: InstId) -> Args {
    function.insts[id].results.iter().map(Value::from).collect()
}

/// Appends a copy of `inst` that has other operands, without folding it, and returns its results.
/// The instruction must have no blocks.
pub fn append_copy(b: &mut Builder, inst: &Inst, args: &[Value]) -> Args {
    let types = b.function.result_types(inst);
    let copy = b.append(inst.op, args, &types);
    b.function.insts[copy].flags = inst.flags;
    result_values(b.function, copy)
}

/// A visitor's access to the function.
pub struct Editor<'a> {
    /// Appends at the point that the walk has reached.
    pub b: Builder<'a>,
    replacements: IdMap<Local, Option<Value>>,
}

impl Editor<'_> {
    pub fn inst(&self, id: InstId) -> &Inst {
        &self.b.function.insts[id]
    }

    pub fn inst_mut(&mut self, id: InstId) -> &mut Inst {
        &mut self.b.function.insts[id]
    }

    /// Makes the rest of the walk see `new` wherever `old` is an operand.
    pub fn replace(&mut self, old: LocalId, new: Value) {
        self.replacements[old] = Some(new);
    }

    /// Replaces the results of an instruction with `values`, in order.
    pub fn replace_results(&mut self, id: InstId, values: &[Value]) {
        for (old, &new) in self.inst(id).results.iter().zip(values) {
            self.replace(old, new);
        }
    }

    /// Appends a `switch` with a case for each label, and returns its results.
    ///
    /// The last case is the default, whatever its label. `fill_case` is given the position of each
    /// case, appends its code, and returns its values for the results.
    pub fn emit_switch(
        &mut self,
        selector: Value,
        labels: &[u64],
        result_types: &[Ty],
        mut fill_case: impl FnMut(&mut Self, usize) -> Args,
    ) -> Args {
        let outer = self.b.block;
        let op = Op::Switch(Hint::None);
        let (switch, cases) = self.b.open(op, &[selector], result_types, labels.len());
        for (position, case) in cases.iter().enumerate() {
            let is_default = position + 1 == labels.len();
            let label = if is_default {
                None
            } else {
                Some(labels[position])
            };
            self.b.function.blocks[case].labels.push(label);

            self.b.block = case;
            let values = fill_case(self, position);
            self.b.perform(Op::Exit(switch), &values);
        }
        self.b.block = outer;
        result_values(self.b.function, switch)
    }

    fn walk(&mut self, block: BlockId, visitor: &mut impl Visitor) {
        let insts = &mut self.b.function.blocks[block].insts;
        let old_insts = std::mem::replace(insts, SmallVec::with_capacity(insts.len()));
        self.b.block = block;
        visitor.enter_block(self, block);

        for id in old_insts {
            self.update_operands(id);
            self.b.loc = self.inst(id).loc;
            if visitor.visit(self, id) == Action::Remove {
                continue;
            }

            self.b.function.blocks[block].insts.push(id);
            for inner in self.inst(id).blocks.iter() {
                self.walk(inner, visitor);
            }
            self.b.block = block;
            visitor.after_inst(self, id);
        }
    }

    fn update_operands(&mut self, id: InstId) {
        for arg in &mut self.b.function.insts[id].args {
            if let Some(local) = arg.as_local()
                && let Some(replacement) = self.replacements[local]
            {
                *arg = replacement;
            }
        }
    }
}
