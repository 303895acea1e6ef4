//! Splits variables and promotes them to SSA values.
//!
//! The walk keeps each part's current value, and a trail of what each open block has changed. An exit looks only at
//! the trail, so a branch costs what it assigns, however many variables there are.

mod phi_budget;
mod plan;

use smallvec::SmallVec;

use crate::base::{Diagnostics, Result};
use crate::ir::{Args, BlockId, Builder, Context, Function, InstId, NameId, Op, Value};
use crate::passes::Capabilities;
use crate::passes::check::uninitialized::{Operand, UnsetReads};
use crate::passes::debug::promoted_variables::{self, Shown};
use crate::passes::editor::{Editor, Visitor, edit};
use plan::Home;
pub use plan::Plan;

/// Whether anything changed. Given `diagnostics`, it warns of variables that are read before they are set.
pub fn run(
    cx: &mut Context,
    function: &mut Function,
    capabilities: Capabilities,
    diagnostics: Option<&mut Diagnostics>,
) -> Result<bool> {
    if cx.debug.is_some() {
        promoted_variables::watch_parameters(cx, function);
    }
    let Some(plan) = Plan::of(cx, function, capabilities.stores_whole_structs)? else {
        return Ok(false);
    };
    let slots = vec![Slot::default(); plan.nodes.len()];
    // Inlining and unrolling show more reads. Those get no warning, but DXIL refuses them all the same.
    let unset = (diagnostics.is_some() || capabilities.rejects_uninitialized_arithmetic)
        .then(|| UnsetReads::new(diagnostics, capabilities.rejects_uninitialized_arithmetic));
    let (trail, frames, changes) = (Vec::new(), Vec::new(), Vec::new());
    let mut promoter = Promoter {
        plan: &plan,
        slots,
        trail,
        frames,
        changes,
        unset,
        shown: Shown::default(),
    };
    edit(cx, function, &mut promoter);
    if let Some(unset) = promoter.unset {
        unset.mark_faults(&mut Builder::new(cx, function));
    }
    Ok(true)
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The part's value, or its own variable if it stays in memory. `None` is undefined.
    value: Option<Value>,
    /// The depth of the innermost open block whose trail has it.
    trailed_at: u32,
    /// Its place in the list that is being gathered, if the list has it there.
    position: u32,
}

/// An open construct.
struct Frame {
    id: InstId,
    /// The length of the trail before it.
    start: usize,
    /// The parts that its blocks take as parameters.
    carried: Vec<usize>,
    /// Each exit, and its stretch of [`Promoter::changes`].
    exits: SmallVec<[(InstId, std::ops::Range<u32>); 2]>,
}

struct Promoter<'a> {
    plan: &'a Plan,
    slots: Vec<Slot>,
    /// Parts that the open blocks have changed, and what they were before.
    trail: Vec<(usize, Slot)>,
    frames: Vec<Frame>,
    /// The new values that exits carry.
    changes: Vec<(usize, Value)>,
    unset: Option<UnsetReads<'a>>,
    shown: Shown,
}

impl Visitor for Promoter<'_> {
    fn enter(&mut self, editor: &mut Editor, block: BlockId) {
        for at in 0..self.frames.last().map_or(0, |frame| frame.carried.len()) {
            let frame = &self.frames[self.frames.len() - 1];
            let node = frame.carried[at];
            let param = editor.b.function.add_param(block, self.plan.nodes[node].ty);
            let construct = editor.inst(frame.id);
            if let (Some(unset), Op::Loop(_), None) =
                (&mut self.unset, construct.op, self.slots[node].value)
            {
                let position = construct.args.len() - frame.carried.len() + at;
                unset.note_carried(
                    param,
                    Operand {
                        user: frame.id,
                        position,
                    },
                );
            }
            self.set(node, param);
            self.shown.whole(&mut editor.b, node, param);
        }
    }

    fn keep(&mut self, editor: &mut Editor, id: InstId) -> bool {
        let inst = editor.inst(id);
        let args = || Args::from(&inst.args[..]);
        match inst.op {
            Op::Var(name) => {
                let Some(root) = self.plan.root(inst.result()) else {
                    return true;
                };
                self.declare(&mut editor.b, root, name);
                return false;
            }
            Op::Load if self.plan.root(inst.args[0]).is_some() => {
                let place = args();
                let (node, path) = self
                    .plan
                    .locate(editor.b.cx, &place)
                    .expect("the variable is promoted");
                let value = self.read(&mut editor.b, node, path);
                if let Some(unset) = &mut self.unset {
                    unset.note_load(&editor.b, id, value);
                }
                editor.replace_results(id, &[value]);
                return false;
            }
            Op::Store if self.plan.root(inst.args[1]).is_some() => {
                let args = args();
                let (node, path) = self
                    .plan
                    .locate(editor.b.cx, &args[1..])
                    .expect("the variable is promoted");
                self.write(&mut editor.b, node, path, args[0]);
                return false;
            }
            Op::DebugValue(name) => {
                let Some(root) = self.plan.root(inst.args[0]) else {
                    return true;
                };
                let show = inst.clone();
                self.shown
                    .follow(&mut editor.b, self.plan, root, &show, name);
                self.show_memory(&mut editor.b, root);
                return false;
            }
            Op::If(_) | Op::Loop(_) | Op::Switch(_) | Op::Scope => self.open(&mut editor.b, id),
            op if op.is_terminator() => self.end_block(&mut editor.b, id),
            _ => {}
        }
        if let Some(unset) = &mut self.unset {
            // The one exit that may come first is the loop's test.
            let first_trip_of = self
                .frames
                .last()
                .filter(|frame| frame.exits.len() <= 1)
                .map(|frame| frame.id);
            unset.check(&editor.b, id, first_trip_of);
        }
        true
    }

    fn after(&mut self, editor: &mut Editor, id: InstId) {
        if let Some(frame) = self.frames.pop_if(|frame| frame.id == id) {
            self.close(editor, frame);
        }
    }
}

impl Promoter<'_> {
    fn get(&self, b: &mut Builder, node: usize) -> Value {
        self.slots[node]
            .value
            .unwrap_or_else(|| b.cx.constants.undefined(self.plan.nodes[node].ty))
    }

    fn set(&mut self, node: usize, value: Value) {
        let (slot, depth) = (&mut self.slots[node], self.frames.len() as u32);
        if self.plan.nodes[node].depth < depth && slot.trailed_at != depth {
            self.trail.push((node, *slot));
            slot.trailed_at = depth;
        }
        slot.value = Some(value);
    }

    /// Gives each part that stays in memory a variable of its own.
    fn declare(&mut self, b: &mut Builder, node: usize, name: NameId) {
        match self.plan.nodes[node].home {
            Home::Value => {}
            Home::Parts => self
                .plan
                .parts(node)
                .for_each(|part| self.declare(b, part, name)),
            Home::Memory => {
                self.slots[node].value =
                    Some(b.emit(Op::Var(name), &[], self.plan.nodes[node].ty.reference()))
            }
        }
    }

    fn show_memory(&self, b: &mut Builder, node: usize) {
        match self.plan.nodes[node].home {
            Home::Value => {}
            Home::Parts => self
                .plan
                .parts(node)
                .for_each(|part| self.show_memory(b, part)),
            Home::Memory => {
                let variable = self.get(b, node);
                self.shown.whole(b, node, variable);
            }
        }
    }

    fn place(&self, b: &mut Builder, node: usize, path: &[Value]) -> Args {
        [self.get(b, node)].iter().chain(path).copied().collect()
    }

    fn read(&self, b: &mut Builder, node: usize, path: &[Value]) -> Value {
        match self.plan.nodes[node].home {
            Home::Value => path.iter().fold(self.get(b, node), |whole, &index| {
                b.extract_at(whole, index)
            }),
            Home::Parts => {
                let parts: Args = self
                    .plan
                    .parts(node)
                    .map(|part| self.read(b, part, &[]))
                    .collect();
                b.emit(Op::Construct, &parts, self.plan.nodes[node].ty)
            }
            Home::Memory => {
                let place = self.place(b, node, path);
                b.load(&place)
            }
        }
    }

    fn write(&mut self, b: &mut Builder, node: usize, path: &[Value], value: Value) {
        match self.plan.nodes[node].home {
            Home::Value if path.is_empty() => {
                self.set(node, value);
                self.shown.whole(b, node, value);
            }
            Home::Value => {
                let whole = self.get(b, node);
                let whole = b.insert_at(whole, path, value);
                self.set(node, whole);
                self.shown.stored(b, node, whole, path, value);
            }
            Home::Parts => {
                for (part, index) in self.plan.parts(node).zip(0..) {
                    let value = b.extract(value, index);
                    self.write(b, part, &[], value);
                }
            }
            Home::Memory => {
                let place = self.place(b, node, path);
                b.store(value, &place);
            }
        }
    }

    /// Adds a node to a list that has no repeats, and gives its position.
    fn gather(&mut self, list: &mut Vec<usize>, node: usize) -> usize {
        let position = &mut self.slots[node].position;
        if list.get(*position as usize) != Some(&node) {
            *position = list.len() as u32;
            list.push(node);
        }
        *position as usize
    }

    /// Gathers the values under `node`.
    fn gather_values(&mut self, list: &mut Vec<usize>, node: usize) {
        match self.plan.nodes[node].home {
            Home::Value => _ = self.gather(list, node),
            Home::Parts => self
                .plan
                .parts(node)
                .for_each(|part| self.gather_values(list, part)),
            Home::Memory => {}
        }
    }

    fn open(&mut self, b: &mut Builder, id: InstId) {
        let (function, plan, mut carried) = (&*b.function, self.plan, Vec::new());
        let (blocks, depth) = (function.insts[id].blocks, self.frames.len() as u32);
        if blocks
            .iter()
            .any(|block| matches!(function.terminator(block).op, Op::Repeat | Op::Fallthrough))
        {
            for block in blocks.iter() {
                function.walk(block, &mut |_, inst| {
                    let stored = (inst.op == Op::Store)
                        .then(|| plan.locate(b.cx, &inst.args[1..]))
                        .flatten();
                    if let Some((node, _)) =
                        stored.filter(|&(node, _)| plan.nodes[node].depth <= depth)
                    {
                        self.gather_values(&mut carried, node);
                    }
                });
            }
        }
        self.pass(b, id, &carried);
        self.frames.push(Frame {
            id,
            start: self.trail.len(),
            carried,
            exits: SmallVec::new(),
        });
    }

    fn pass(&self, b: &mut Builder, id: InstId, nodes: &[usize]) {
        for &node in nodes {
            let value = self.get(b, node);
            b.function.insts[id].args.push(value);
        }
    }

    fn end_block(&mut self, b: &mut Builder, id: InstId) {
        let Some(innermost) = self.frames.last() else {
            return;
        };
        let start = innermost.start;
        match b.function.insts[id].op {
            Op::Repeat | Op::Fallthrough => self.pass(b, id, &innermost.carried),
            Op::Exit(target) => {
                let depth = self
                    .frames
                    .iter()
                    .rposition(|frame| frame.id == target)
                    .expect("the target is open");
                let first = self.changes.len() as u32;
                let changed = self.trail[self.frames[depth].start..]
                    .iter()
                    .map(|&(node, _)| node);
                let outer = changed.filter(|&node| self.plan.nodes[node].depth as usize <= depth);
                self.changes
                    .extend(outer.filter_map(|node| Some((node, self.slots[node].value?))));
                self.frames[depth]
                    .exits
                    .push((id, first..self.changes.len() as u32));
            }
            _ => {}
        }
        self.trail
            .drain(start..)
            .for_each(|(node, slot)| self.slots[node] = slot);
    }

    /// Gives the construct a result for each part that some exit has changed.
    fn close(&mut self, editor: &mut Editor, frame: Frame) {
        let mut merged = Vec::new();
        for at in frame.exits.iter().flat_map(|(_, changes)| changes.clone()) {
            let (node, value) = self.changes[at as usize];
            if self.slots[node].value != Some(value) {
                self.gather(&mut merged, node);
            }
        }
        if merged.is_empty() {
            return;
        }
        let (old, b) = (editor.b.function.insts[frame.id].results, &mut editor.b);
        for (exit, changes) in frame.exits {
            self.pass(b, exit, &merged);
            for &(node, value) in &self.changes[changes.start as usize..changes.end as usize] {
                let position = self.slots[node].position as usize;
                if merged.get(position) == Some(&node) {
                    b.function.insts[exit].args[old.len() + position] = value;
                }
            }
        }
        let types = b.function.result_types(&b.function.insts[frame.id]);
        let added = merged.iter().map(|&node| self.plan.nodes[node].ty);
        let mut results = b
            .function
            .set_results(frame.id, types.into_iter().chain(added))
            .iter();
        old.iter()
            .zip(&mut results)
            .for_each(|(old, new)| editor.replace(old, new.into()));
        for (node, result) in merged.into_iter().zip(results) {
            self.set(node, result.into());
            self.shown.whole(&mut editor.b, node, result.into());
        }
    }
}
