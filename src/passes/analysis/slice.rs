//! Finds everything that some chosen instructions depend on: through operands, phis, private memory and control.

use rustc_hash::FxHashMap;

use crate::ir::{BlockId, Def, Function, Inst, InstId, LocalId, Op, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Dependences {
    Data,
    /// Also whatever decides if an instruction runs.
    DataAndControl,
}

/// An instruction's index, or the end of a list.
#[derive(Clone, Copy, PartialEq)]
struct Link(u32);

impl Link {
    const END: Link = Link(u32::MAX);

    fn to(id: InstId) -> Link {
        Link(id.index() as u32)
    }

    fn get(self) -> Option<InstId> {
        (self != Link::END).then(|| InstId::new(self.0 as usize))
    }
}

#[derive(Clone, Copy)]
struct Node {
    needed: bool,
    parent: Link,
    /// How many instructions come after it and its blocks.
    followers: u32,
    /// The first exit to a construct, or the first store to a variable. Lists are in program order.
    first: Link,
    /// The next exit to the same construct, or the next store to the same root.
    next: Link,
    /// The first exit to a construct that is not yet known to skip something needed.
    cursor: Link,
}

pub struct Slice {
    nodes: Vec<Node>,
    locals: Vec<bool>,
}

impl Slice {
    pub fn has(&self, id: InstId) -> bool {
        self.nodes[id.index()].needed
    }

    pub fn has_value(&self, id: LocalId) -> bool {
        self.locals[id.index()]
    }
}

impl Slice {
    /// The slice of the instructions that `is_root` picks, and of `values`.
    pub fn of(
        function: &Function,
        follow: Dependences,
        values: &[Value],
        is_root: impl Fn(&Inst) -> bool,
    ) -> Slice {
        let end = Link::END;
        let node = Node {
            needed: false,
            parent: end,
            followers: 0,
            first: end,
            next: end,
            cursor: end,
        };
        let mut slicer = Slicer {
            function,
            follow,
            slice: Slice {
                nodes: vec![node; function.insts.len()],
                locals: vec![false; function.locals.len()],
            },
            params: FxHashMap::default(),
            global_stores: FxHashMap::default(),
            seen: 0,
            pending: Vec::new(),
            pending_phis: Vec::new(),
        };
        slicer.index(function.body, end, &is_root);
        values.iter().for_each(|&value| slicer.need_value(value));
        loop {
            match (slicer.pending.pop(), &mut slicer.pending_phis) {
                (Some(id), _) => slicer.follow_inst(id),
                (None, phis) => match phis.pop() {
                    Some(phi) => slicer.follow_phi(phi),
                    None => return slicer.slice,
                },
            }
        }
    }
}

struct Slicer<'a> {
    function: &'a Function,
    follow: Dependences,
    slice: Slice,
    /// Each block parameter's construct and position.
    params: FxHashMap<LocalId, (InstId, usize)>,
    global_stores: FxHashMap<Value, Link>,
    seen: u32,
    pending: Vec<InstId>,
    pending_phis: Vec<LocalId>,
}

impl Slicer<'_> {
    fn node(&mut self, id: InstId) -> &mut Node {
        &mut self.slice.nodes[id.index()]
    }

    /// Walks backwards, so that pushing on the front of a list leaves it in program order.
    fn index(&mut self, block: BlockId, parent: Link, is_root: &impl Fn(&Inst) -> bool) {
        let function = self.function;
        for &id in function.blocks[block].insts.iter().rev() {
            let inst = &function.insts[id];
            (self.node(id).parent, self.node(id).followers) = (parent, self.seen);
            self.seen += 1;
            let list = match inst.op {
                Op::Exit(target) => Some(&mut self.node(target).first),
                Op::Store => match inst.args[1]
                    .as_local()
                    .map(|root| function.locals[root].def)
                {
                    Some(Def::Result(root)) if matches!(function.insts[root].op, Op::Var(_)) => {
                        Some(&mut self.node(root).first)
                    }
                    Some(_) => None,
                    None => Some(self.global_stores.entry(inst.args[1]).or_insert(Link::END)),
                },
                _ => None,
            };
            if let Some(first) = list {
                self.node(id).next = std::mem::replace(first, Link::to(id));
            }
            for inner in inst.blocks.iter().rev() {
                self.params.extend(
                    function.blocks[inner]
                        .params
                        .iter()
                        .enumerate()
                        .map(|(at, &param)| (param, (id, at))),
                );
                self.index(inner, Link::to(id), is_root);
            }
            self.node(id).cursor = self.node(id).first;
            if is_root(inst) {
                self.need(id);
            }
        }
    }

    fn need(&mut self, id: InstId) {
        if !std::mem::replace(&mut self.node(id).needed, true) {
            self.pending.push(id);
        }
    }

    fn need_all(&mut self, mut list: Link) {
        while let Some(id) = list.get() {
            self.need(id);
            list = self.node(id).next;
        }
    }

    fn need_value(&mut self, value: Value) {
        if let Some(local) = value.as_local() {
            if !std::mem::replace(&mut self.slice.locals[local.index()], true) {
                match self.function.locals[local].def {
                    Def::Result(id) if self.function.insts[id].blocks.is_empty() => self.need(id),
                    _ => self.pending_phis.push(local),
                }
            }
        } else if let Some(stores) = value
            .as_global()
            .and_then(|_| self.global_stores.remove(&value))
        {
            self.need_all(stores);
        }
    }

    fn follow_phi(&mut self, phi: LocalId) {
        let function = self.function;
        if let Def::Result(id) = function.locals[phi].def {
            let (at, mut exits) = (
                phi.index() - function.insts[id].results.at(0).index(),
                self.node(id).first,
            );
            while let Some(exit) = exits.get() {
                self.need(exit);
                self.need_value(function.insts[exit].args[at]);
                exits = self.node(exit).next;
            }
            return self.need(id);
        }
        // An export's own parameters depend on nothing.
        let Some(&(id, at)) = self.params.get(&phi) else {
            return;
        };
        self.need(id);
        self.need_value(function.insts[id].passed()[at]);
        // The cases of a switch all take the same parameters.
        for block in function.insts[id].blocks.iter() {
            self.slice.locals[function.blocks[block].params[at].index()] = true;
            let last = function.terminator(block);
            if matches!(last.op, Op::Repeat | Op::Fallthrough) {
                self.need_value(last.args[at]);
            }
        }
    }

    fn follow_inst(&mut self, id: InstId) {
        let (function, inst, node) = (self.function, &self.function.insts[id], *self.node(id));
        super::own_operands(inst)
            .iter()
            .for_each(|&arg| self.need_value(arg));
        if let Op::Var(_) = inst.op {
            self.need_all(node.first);
        }
        if self.follow == Dependences::Data {
            return;
        }
        // Only running off the end of a construct's block goes without saying.
        for last in inst
            .blocks
            .iter()
            .map(|block| function.terminator_id(block))
        {
            if function.insts[last].op != Op::Exit(id) {
                self.need(last);
            }
        }
        if let Some(parent) = node.parent.get() {
            self.need(parent);
            // An exit that could skip this instruction decides whether it runs.
            while let Some(exit) = self
                .node(parent)
                .cursor
                .get()
                .filter(|&exit| self.node(exit).followers >= node.followers)
            {
                self.need(exit);
                self.node(parent).cursor = self.node(exit).next;
            }
        }
    }
}
