//! Structured constructs as a control-flow graph. Every value that crosses an edge is a scalar phi.

use rustc_hash::FxHashMap;

use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::types::I32;
use crate::dxil::llvm::{AddressSpace, Attachment, Block, Edge, Kind, Node, Predicate, Terminator, Type, Value};
use crate::ir::{Hint, InstId};

/// A block that is not placed yet, and what the edges to it so far agree on.
pub struct Join {
    block: Block,
    /// The blocks whose edges lead here, with each edge's position.
    edges: Vec<(Block, usize)>,
}

impl Join {
    pub fn new(b: &mut Builder) -> Join {
        Join { block: b.new_block(), edges: Vec::new() }
    }

    /// Adds an edge to the current block's terminator.
    pub fn add_edge(&mut self, b: &mut Builder, inputs: Vec<Value>) {
        let edges = &mut b.module.blocks[b.block].terminator.edges;
        self.edges.push((b.block, edges.len()));
        edges.push(Edge { target: self.block, inputs });
    }

    /// Goes on in the block and returns the values that arrive there, unless nothing leads to it.
    pub fn enter(self, b: &mut Builder) -> Option<Lanes> {
        let &(first, position) = self.edges.first()?;
        b.enter(self.block);
        let mut values = Lanes::from_slice(&b.module.blocks[first].terminator.edges[position].inputs);
        let mut differs = vec![false; values.len()];
        for &(from, position) in &self.edges[1..] {
            let inputs = &b.module.blocks[from].terminator.edges[position].inputs;
            differs.iter_mut().zip(inputs.iter().zip(&values)).for_each(|(differs, (x, y))| *differs |= x != y);
        }
        for &(from, position) in &self.edges {
            let mut keep = differs.iter();
            b.module.blocks[from].terminator.edges[position].inputs.retain(|_| keep.next() == Some(&true));
        }
        for (value, _) in values.iter_mut().zip(differs).filter(|&(_, differs)| differs) {
            *value = add_phi(b, b.ty(*value));
        }
        Some(values)
    }
}

fn add_phi(b: &mut Builder, ty: Type) -> Value {
    let position = b.module.blocks[b.block].phis.len() as u32;
    let phi = b.module.define(Kind::Phi(b.block, position), ty, &[]);
    b.module.blocks[b.block].phis.push(phi);
    phi
}

struct Loop {
    /// How many constructs are open inside it, counting itself and those round it.
    depth: usize,
    header: Block,
    latch: Join,
    /// The count of wave ops when it began.
    waves: usize,
    /// The depth of the outermost construct that an exit inside it leaves.
    outermost_exit: usize,
}

/// The constructs that are open.
#[derive(Default)]
pub struct Flow {
    /// Where each ends, from the outermost, which is the function.
    ends: Vec<Join>,
    depths: FxHashMap<InstId, usize>,
    loops: Vec<Loop>,
    pub waves: usize,
    always: Option<Value>,
}

impl Flow {
    pub fn in_loop(&self) -> bool {
        !self.loops.is_empty()
    }

    /// Opens a construct, or the function for `None`.
    pub fn open(&mut self, b: &mut Builder, construct: Option<InstId>) {
        self.depths.extend(construct.map(|construct| (construct, self.ends.len())));
        self.ends.push(Join::new(b));
    }

    /// Goes on after the innermost construct and returns its results, unless nothing leaves it that way.
    pub fn close(&mut self, b: &mut Builder) -> Option<Lanes> {
        self.ends.pop().expect("a construct is open").enter(b)
    }

    /// Leaves a construct, or the function for `None`. `plain` says that the source does nothing else on this path.
    ///
    /// A block that can only leave a loop is not part of the loop, so a driver may hold its lanes back until all have
    /// left. That would change what a wave op sees. So, as in DXC, such a block gets an edge back into the loop that is
    /// never taken.
    pub fn exit(&mut self, b: &mut Builder, construct: Option<InstId>, results: Vec<Value>, plain: bool) {
        let depth = construct.map_or(0, |construct| self.depths[&construct]);
        self.ends[depth].add_edge(b, results);
        let Some(innermost) = self.loops.last_mut().filter(|innermost| depth < innermost.depth) else { return };
        innermost.outermost_exit = innermost.outermost_exit.min(depth);
        if self.waves > innermost.waves && !plain {
            let types: Vec<Type> = b.module.blocks[innermost.header].phis.iter().map(|&phi| b.ty(phi)).collect();
            let unused = types.into_iter().map(|ty| b.module.undef(ty)).collect();
            innermost.latch.add_edge(b, unused);
            let always = *self.always.get_or_insert_with(|| b.in_prologue(opaque_truth));
            b.module.blocks[b.block].terminator.operand = Some(always);
        }
    }

    /// Starts a loop's header, just after `open`, and returns its parameters.
    pub fn start_loop(&mut self, b: &mut Builder, first: Vec<Value>) -> Lanes {
        let (header, types) = (b.new_block(), first.iter().map(|&value| b.ty(value)).collect::<Vec<_>>());
        b.module.blocks[b.block].terminator = Terminator::jump(Edge { target: header, inputs: first });
        b.enter(header);
        let (depth, latch) = (self.ends.len(), Join::new(b));
        self.loops.push(Loop { depth, header, latch, waves: self.waves, outermost_exit: depth });
        types.into_iter().map(|ty| add_phi(b, ty)).collect()
    }

    pub fn repeat(&mut self, b: &mut Builder, next: Vec<Value>) {
        self.loops.last_mut().expect("only a loop repeats").latch.add_edge(b, next);
    }

    /// Adds the loop's back edge. Returns whether anything leaves the loop.
    pub fn finish_loop(&mut self, b: &mut Builder, hint: Hint) -> bool {
        let Loop { depth, header, latch, outermost_exit, .. } = self.loops.pop().expect("a loop is open");
        if let Some(next) = latch.enter(b) {
            let hint = (hint == Hint::Keep).then(|| {
                let text = b.module.text("llvm.loop.unroll.disable");
                let request = b.module.tuple([text]);
                (Attachment::Loop, b.module.distinct(&[request]))
            });
            let back = Terminator::jump(Edge { target: header, inputs: next.into_vec() });
            b.module.blocks[b.block].terminator = Terminator { hint, ..back };
        }
        if let Some(outer) = self.loops.last_mut() {
            outer.outermost_exit = outer.outermost_exit.min(outermost_exit);
        }
        outermost_exit < depth
    }
}

/// True, in a way that no optimiser before the driver's last sees through. Tools know the global by its name.
fn opaque_truth(b: &mut Builder) -> Value {
    let (ty, zero) = (b.module.types.array(I32, 1), b.module.int(0));
    let contents = b.module.constant(Kind::Aggregate, ty, &[zero]);
    let global = b.module.add_global("dx.break.cond".into(), ty, AddressSpace::Private, Some(contents), true);
    let pointer = b.module.types.pointer(I32, AddressSpace::Private);
    let element = b.module.constant(Kind::ConstantElement, pointer, &[global, zero, zero]);
    let loaded = b.append(Kind::Load, I32, &[element]);
    b.compare(Predicate::Eq, loaded, zero)
}

/// The metadata for `[branch]` or `[flatten]`.
pub fn branch_hint(b: &mut Builder, hint: Hint) -> Option<(Attachment, Node)> {
    let code = [Hint::Keep, Hint::Flatten].iter().position(|&known| known == hint)?;
    let operands = [b.module.text("dx.controlflow.hints"), b.module.number(code as u32 + 1)];
    Some((Attachment::ControlFlowHint, b.module.distinct(&operands)))
}
