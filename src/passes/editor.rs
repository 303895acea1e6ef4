//! One walk that changes a function in place. Values are replaced through aliases, so no pass needs use lists.

use smallvec::SmallVec;

use crate::base::IdMap;
use crate::ir::{
    Args, BlockId, Builder, Context, Function, Hint, Inst, InstId, Local, LocalId, Op, Value,
};
use crate::types::Ty;

pub struct Editor<'a> {
    /// Appends at the point that the walk has reached.
    pub b: Builder<'a>,
    aliases: IdMap<Local, Option<Value>>,
}

pub trait Visitor {
    fn enter(&mut self, _: &mut Editor, _: BlockId) {}

    /// Whether the instruction stays. Its operands are already up to date.
    fn keep(&mut self, editor: &mut Editor, id: InstId) -> bool;

    /// After an instruction that stayed, and after its blocks.
    fn after(&mut self, _: &mut Editor, _: InstId) {}
}

impl<F: FnMut(&mut Editor, InstId) -> bool> Visitor for F {
    fn keep(&mut self, editor: &mut Editor, id: InstId) -> bool {
        self(editor, id)
    }
}

pub fn edit(cx: &mut Context, function: &mut Function, visitor: &mut impl Visitor) {
    let body = function.body;
    Editor {
        b: Builder::new(cx, function),
        aliases: IdMap::default(),
    }
    .walk(body, visitor);
}

impl Editor<'_> {
    pub fn inst(&self, id: InstId) -> &Inst {
        &self.b.function.insts[id]
    }

    pub fn inst_mut(&mut self, id: InstId) -> &mut Inst {
        &mut self.b.function.insts[id]
    }

    /// Makes the rest of the walk see `new` for `old`.
    pub fn replace(&mut self, old: LocalId, new: Value) {
        self.aliases[old] = Some(new);
    }

    pub fn replace_results(&mut self, id: InstId, values: &[Value]) {
        for (old, &new) in self.inst(id).results.iter().zip(values) {
            self.replace(old, new);
        }
    }

    /// Appends a switch with a case for each label, of which the last is the default. `case` fills the nth.
    pub fn choose(
        &mut self,
        selector: Value,
        labels: &[u64],
        results: &[Ty],
        mut case: impl FnMut(&mut Self, usize) -> Args,
    ) -> Args {
        let outer = self.b.block;
        let (switch, blocks) =
            self.b
                .open(Op::Switch(Hint::None), &[selector], results, labels.len());
        for (index, block) in blocks.iter().enumerate() {
            self.b.function.blocks[block]
                .labels
                .push((index + 1 < labels.len()).then_some(labels[index]));
            self.b.block = block;
            let values = case(self, index);
            self.b.perform(Op::Exit(switch), &values);
        }
        self.b.block = outer;
        self.inst(switch).results.iter().map(Value::from).collect()
    }

    fn walk(&mut self, block: BlockId, visitor: &mut impl Visitor) {
        let insts = &mut self.b.function.blocks[block].insts;
        let insts = std::mem::replace(insts, SmallVec::with_capacity(insts.len()));
        self.b.block = block;
        visitor.enter(self, block);
        for id in insts {
            let inst = &mut self.b.function.insts[id];
            for arg in &mut inst.args {
                *arg = arg
                    .as_local()
                    .and_then(|local| self.aliases[local])
                    .unwrap_or(*arg);
            }
            self.b.loc = inst.loc;
            if visitor.keep(self, id) {
                self.b.function.blocks[block].insts.push(id);
                self.inst(id)
                    .blocks
                    .iter()
                    .for_each(|inner| self.walk(inner, visitor));
                self.b.block = block;
                visitor.after(self, id);
            }
        }
    }
}
