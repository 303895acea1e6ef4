//! Structured constructs as a control-flow graph. Every value that crosses an edge is a scalar phi.
//!
//! A loop, a switch, and a branch within a switch are left only through the block that follows
//! them. An exit that goes further stops there, and a flag sends it on: see [`crate::ir::exits`].
//! DXIL would allow one long branch, but whoever reads it must then find the structure again, and
//! dxil-spirv often cannot.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::types::{I32, I64, Type};
use crate::dxil::llvm::{
    AttachmentKind, Block, Edge, MdNode, Predicate, Terminator, Value, ValueKind,
};
use crate::ir::exits::{ConstructDepth, ConstructKind, ExitRouter, SwitchRule};
use crate::ir::{Hint, InstId, Op};

/// A block that is not placed yet.
pub struct Join {
    block: Block,
    /// The blocks whose edges lead here, with each edge's position.
    edges: SmallVec<[(Block, usize); 2]>,
}

impl Join {
    pub fn new(b: &mut Builder) -> Join {
        Join {
            block: b.new_block(),
            edges: SmallVec::new(),
        }
    }

    /// Adds an edge to the current block's terminator.
    pub fn add_edge(&mut self, b: &mut Builder, inputs: Lanes) {
        let edges = &mut b.module.blocks[b.block].terminator.edges;
        self.edges.push((b.block, edges.len()));
        edges.push(Edge {
            target: self.block,
            phi_inputs: inputs,
        });
    }

    /// Lets edges that are bound for different `targets` share the block. Each then brings, for every target in order,
    /// whether it is bound there and that target's values. Returns how many values each target has.
    fn widen(&self, b: &mut Builder, targets: &[usize]) -> BTreeMap<usize, usize> {
        let mut blanks: BTreeMap<usize, Lanes> = BTreeMap::new();
        for (&(from, position), &target) in self.edges.iter().zip(targets) {
            blanks.entry(target).or_insert_with(|| {
                let inputs = b.module.blocks[from].terminator.edges[position]
                    .phi_inputs
                    .clone();
                // A constant can stand on every edge, and then needs no phi.
                let blank = |input: Value| {
                    if b.module.as_const_bits(input).is_some() {
                        input
                    } else {
                        b.module.undef(b.ty(input))
                    }
                };
                inputs.into_iter().map(blank).collect()
            });
        }
        let flags = [false, true].map(|flag| b.module.const_i1(flag));
        for (&(from, position), &bound) in self.edges.iter().zip(targets) {
            let inputs = &mut b.module.blocks[from].terminator.edges[position].phi_inputs;
            let own = std::mem::take(inputs);
            for (&target, blank) in &blanks {
                inputs.push(flags[usize::from(target == bound)]);
                inputs.extend_from_slice(if target == bound { &own } else { blank });
            }
        }
        blanks
            .into_iter()
            .map(|(target, blank)| (target, blank.len()))
            .collect()
    }

    /// Goes on in the block and returns the values that arrive there, unless nothing leads to it.
    pub fn enter(self, b: &mut Builder) -> Option<Lanes> {
        let &(first, position) = self.edges.first()?;
        b.enter_block(self.block);
        let mut values =
            Lanes::from_slice(&b.module.blocks[first].terminator.edges[position].phi_inputs);
        let mut differs: SmallVec<[bool; 16]> = smallvec![false; values.len()];
        for &(from, position) in &self.edges[1..] {
            let inputs = &b.module.blocks[from].terminator.edges[position].phi_inputs;
            differs
                .iter_mut()
                .zip(inputs.iter().zip(&values))
                .for_each(|(differs, (x, y))| *differs |= x != y);
        }
        for &(from, position) in &self.edges {
            let mut keep = differs.iter();
            b.module.blocks[from].terminator.edges[position]
                .phi_inputs
                .retain(|_| keep.next() == Some(&true));
        }
        for (value, _) in values
            .iter_mut()
            .zip(differs)
            .filter(|&(_, differs)| differs)
        {
            *value = add_phi(b, b.ty(*value));
        }
        Some(values)
    }
}

/// Runs what `build` makes only if `condition` holds.
pub fn when(b: &mut Builder, condition: Value, build: impl FnOnce(&mut Builder)) {
    match b.module.as_const_bits(condition) {
        Some(0) => {}
        Some(_) => build(b),
        None => {
            let (mut arm, mut end, mark) = (Join::new(b), Join::new(b), b.cse_checkpoint());
            arm.add_edge(b, Lanes::new());
            end.add_edge(b, Lanes::new());
            b.module.blocks[b.block].terminator.operand = Some(condition);
            arm.enter(b);
            build(b);
            b.cse_rollback(mark);
            end.add_edge(b, Lanes::new());
            end.enter(b);
        }
    }
}

fn add_phi(b: &mut Builder, ty: Type) -> Value {
    let position = b.module.blocks[b.block].phis.len() as u32;
    let phi = b.module.define(ValueKind::Phi(b.block, position), ty, &[]);
    b.module.blocks[b.block].phis.push(phi);
    phi
}

struct Loop {
    /// Its place among the open constructs.
    depth: usize,
    header: Block,
    latch: Join,
    /// The count of wave ops when it began.
    waves: usize,
    /// An op in it ends the shader.
    ends: bool,
}

/// The constructs and loops that are open while a function is translated.
pub struct Flow {
    /// The open constructs, each with the block that follows it. The outermost is the function.
    exits: ExitRouter<Join>,
    depths: FxHashMap<InstId, ConstructDepth>,
    loops: Vec<Loop>,
    pub waves: usize,
    always: Option<Value>,
}

impl Default for Flow {
    fn default() -> Flow {
        Flow {
            exits: ExitRouter::new(SwitchRule::EveryExitStops),
            depths: FxHashMap::default(),
            loops: Vec::new(),
            waves: 0,
            always: None,
        }
    }
}

impl Flow {
    pub fn in_loop(&self) -> bool {
        !self.loops.is_empty()
    }

    /// Opens a construct, or the function for `None`.
    pub fn open(&mut self, b: &mut Builder, construct: Option<(InstId, Op)>) {
        let kind = match construct {
            Some((_, Op::Loop(_))) => ConstructKind::Loop,
            Some((_, Op::Switch(_))) => ConstructKind::Switch,
            _ => ConstructKind::Plain,
        };
        let depth = self.exits.open(kind, Join::new(b));
        if let Some((id, _)) = construct {
            self.depths.insert(id, depth);
        }
    }

    /// Goes on after the innermost construct and returns its results, unless nothing leaves it that way.
    pub fn close(&mut self, b: &mut Builder) -> Option<Lanes> {
        let closed = self.exits.close();
        let dispatch = closed.dispatch()?;
        let end = closed.data;
        let goes_on = dispatch.remaining == closed.depth;
        if goes_on && dispatch.flagged.is_empty() {
            return end.enter(b);
        }

        // For each target in order, a flag and then that target's values arrive.
        let widths = end.widen(b, &closed.edge_targets);
        let arrived = end.enter(b)?;
        let mut rest = &arrived[..];
        for target in dispatch.flagged {
            let (own, later) = rest.split_at(1 + widths[&target]);
            rest = later;

            let mut onward = Join::new(b);
            let mut next = Join::new(b);
            onward.add_edge(b, Lanes::new());
            next.add_edge(b, Lanes::new());
            b.module.blocks[b.block].terminator.operand = Some(own[0]);
            onward.enter(b);
            self.leave(b, target, Lanes::from_slice(&own[1..]), goes_on);
            next.enter(b);
        }

        let values = Lanes::from_slice(&rest[1..]);
        if goes_on {
            return Some(values);
        }
        self.leave(b, dispatch.remaining, values, false);
        None
    }

    /// Leaves a construct, or the function for `None`. `plain` says that the source does nothing else on this path.
    pub fn exit(
        &mut self,
        b: &mut Builder,
        construct: Option<InstId>,
        results: Lanes,
        plain: bool,
    ) {
        self.leave(
            b,
            construct.map_or(0, |construct| self.depths[&construct]),
            results,
            plain,
        );
    }

    /// A block that can only leave a loop is not part of the loop, so a driver may hold its lanes back until all have
    /// left. That would change what a wave op sees. So, as in DXC, such a block gets an edge back into the loop that is
    /// never taken.
    fn leave(&mut self, b: &mut Builder, target: usize, results: Lanes, plain: bool) {
        let (stop, end) = self.exits.add_edge(target);
        end.add_edge(b, results);
        let Some(left) = self
            .loops
            .last_mut()
            .filter(|innermost| innermost.depth == stop)
        else {
            return;
        };
        if self.waves > left.waves && !plain {
            let types: Vec<Type> = b.module.blocks[left.header]
                .phis
                .iter()
                .map(|&phi| b.ty(phi))
                .collect();
            let unused = types.into_iter().map(|ty| b.module.undef(ty)).collect();
            left.latch.add_edge(b, unused);
            let always = *self
                .always
                .get_or_insert_with(|| b.in_entry_block(opaque_truth));
            b.module.blocks[b.block].terminator.operand = Some(always);
        }
    }

    /// Ends the block after an op that does not return.
    pub fn end_shader(&mut self, b: &mut Builder) {
        b.module.blocks[b.block].terminator.unreachable = true;
        self.loops
            .last_mut()
            .into_iter()
            .for_each(|innermost| innermost.ends = true);
    }

    /// Starts a loop's header, just after `open`, and returns its parameters.
    pub fn start_loop(&mut self, b: &mut Builder, first: Lanes) -> Lanes {
        let (header, types) = (
            b.new_block(),
            first
                .iter()
                .map(|&value| b.ty(value))
                .collect::<SmallVec<[_; 4]>>(),
        );
        b.module.blocks[b.block].terminator = Terminator::jump(Edge {
            target: header,
            phi_inputs: first,
        });
        b.enter_block(header);
        let (depth, latch) = (self.exits.nesting() - 1, Join::new(b));
        self.loops.push(Loop {
            depth,
            header,
            latch,
            waves: self.waves,
            ends: false,
        });
        types.into_iter().map(|ty| add_phi(b, ty)).collect()
    }

    pub fn repeat(&mut self, b: &mut Builder, next: Lanes) {
        self.loops
            .last_mut()
            .expect("only a loop repeats")
            .latch
            .add_edge(b, next);
    }

    /// Adds the loop's back edge. Returns whether anything leaves the loop.
    pub fn finish_loop(&mut self, b: &mut Builder, hint: Hint) -> bool {
        let Loop {
            depth,
            header,
            latch,
            ends,
            ..
        } = self.loops.pop().expect("a loop is open");
        if let Some(next) = latch.enter(b) {
            let hint = (hint == Hint::Keep).then(|| {
                let text = b.module.md_string("llvm.loop.unroll.disable");
                let request = b.module.md_tuple([text]);
                (AttachmentKind::Loop, b.module.md_distinct_tuple(&[request]))
            });
            let back = Terminator::jump(Edge {
                target: header,
                phi_inputs: next,
            });
            b.module.blocks[b.block].terminator = Terminator {
                attachment: hint,
                ..back
            };
        }
        self.loops
            .last_mut()
            .into_iter()
            .for_each(|outer| outer.ends |= ends);
        ends || self.exits.has_edges(depth)
    }
}

/// True, in a way that no optimiser before the driver's last sees through. Tools know the global by its name.
fn opaque_truth(b: &mut Builder) -> Value {
    let condition = b.internal_global("dx.break.cond", true);
    let loaded = b.append(ValueKind::Load, I32, &[condition]);
    b.compare_imm(Predicate::Eq, loaded, 0)
}

/// The metadata for `[branch]` or `[flatten]`.
pub fn branch_hint(b: &mut Builder, hint: Hint) -> Option<(AttachmentKind, MdNode)> {
    let code = [Hint::Keep, Hint::Flatten]
        .iter()
        .position(|&known| known == hint)?;
    let operands = [
        b.module.md_string("dx.controlflow.hints"),
        b.module.md_i32(code as u32 + 1),
    ];
    Some((
        AttachmentKind::ControlFlowHint,
        b.module.md_distinct_tuple(&operands),
    ))
}

/// A switch's operand and its cases. dxil-spirv has no 64-bit switch, so that goes by the position of the label instead.
pub fn selector(
    b: &mut Builder,
    value: Value,
    labels: impl Iterator<Item = u64>,
) -> (Value, Vec<Value>) {
    if b.ty(value) != I64 {
        return (
            value,
            labels
                .map(|label| b.module.const_scalar(b.ty(value), label))
                .collect(),
        );
    }
    let mut chosen = b.module.const_i32(0);
    let positions = (1..).zip(labels).map(|(position, label)| {
        let (position, matches) = (
            b.module.const_i32(position),
            b.compare_imm(Predicate::Eq, value, label),
        );
        chosen = b.select(matches, position, chosen);
        position
    });
    let positions = positions.collect();
    (chosen, positions)
}
