//! A basic block that collects its incoming edges before it gets any code.
//!
//! Structured control flow only branches forwards, apart from the back edges of loops. So every
//! edge into a block is known by the time that translation gets there. Each edge brings a list of
//! scalars, and only the scalars that differ between edges need phis:
//!
//! ```text
//! then:  br %end             brings [%a, 1.0]
//! else:  br %end             brings [%b, 1.0]
//! end:   %0 = phi [%a, %then], [%b, %else]          the values are [%0, 1.0]
//! ```

use std::collections::BTreeMap;

use smallvec::{SmallVec, smallvec};

use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::types::Type;
use crate::dxil::llvm::{Block, Edge, Value, ValueKind};
use crate::ir::exits::ConstructDepth;

/// A block that edges can lead to, and that is not in its function yet.
pub struct PendingBlock {
    block: Block,
    incoming: SmallVec<[IncomingEdge; 2]>,
}

/// Where to find an edge that leads to a pending block.
#[derive(Clone, Copy)]
struct IncomingEdge {
    predecessor: Block,
    /// The position of the edge in the predecessor's terminator.
    position: usize,
}

impl IncomingEdge {
    /// Returns the values that the edge brings.
    fn values(self, b: &mut Builder) -> &mut Lanes {
        let terminator = &mut b.module.blocks[self.predecessor].terminator;
        &mut terminator.edges[self.position].phi_inputs
    }
}

impl PendingBlock {
    pub fn new(b: &mut Builder) -> PendingBlock {
        PendingBlock {
            block: b.new_block(),
            incoming: SmallVec::new(),
        }
    }

    /// Adds an edge from the builder's current block to this block, which brings `values`. A
    /// conditional branch takes its first edge when the condition is true.
    pub fn add_edge(&mut self, b: &mut Builder, values: Lanes) {
        self.incoming.push(IncomingEdge {
            predecessor: b.block,
            position: b.terminator().edges.len(),
        });
        b.terminator().edges.push(Edge {
            target: self.block,
            phi_inputs: values,
        });
    }

    /// Makes this the builder's current block, and returns the values that arrive in it. If no edge
    /// leads here, the block is dropped and the result is `None`.
    pub fn enter(self, b: &mut Builder) -> Option<Lanes> {
        let (first_edge, other_edges) = self.incoming.split_first()?;
        b.enter_block(self.block);

        let mut values = Lanes::from_slice(first_edge.values(b));
        let mut needs_phi: SmallVec<[bool; 16]> = smallvec![false; values.len()];
        for edge in other_edges {
            for (position, (other, first)) in edge.values(b).iter().zip(&values).enumerate() {
                needs_phi[position] |= other != first;
            }
        }

        // From here on, an edge holds only the inputs of the phis.
        for edge in &self.incoming {
            let mut keep = needs_phi.iter();
            edge.values(b).retain(|_| keep.next() == Some(&true));
        }
        for (value, needs_phi) in values.iter_mut().zip(needs_phi) {
            if needs_phi {
                *value = add_phi(b, b.ty(*value));
            }
        }
        Some(values)
    }

    /// Lets exits that are bound for different constructs share this block. `targets` has the
    /// construct that each incoming edge is bound for, by its depth of nesting. Returns how many
    /// values each target has.
    ///
    /// Afterwards every edge brings, for each target from the outermost in, a flag that says
    /// whether the edge is bound there, and then that target's values:
    ///
    /// ```text
    /// bound for 0 with [%a]        [true,  %a,    false, undef]
    /// bound for 2 with [%b]        [false, undef, true,  %b]
    /// ```
    pub fn add_exit_flags(
        &self,
        b: &mut Builder,
        targets: &[ConstructDepth],
    ) -> BTreeMap<ConstructDepth, usize> {
        // Find what an edge brings in place of the values of a target that it is not bound for.
        let mut fillers: BTreeMap<ConstructDepth, Lanes> = BTreeMap::new();
        for (&edge, &target) in self.incoming.iter().zip(targets) {
            fillers
                .entry(target)
                .or_insert_with(|| filler_values(b, edge));
        }

        let not_bound = b.module.const_i1(false);
        let bound = b.module.const_i1(true);
        for (edge, &edge_target) in self.incoming.iter().zip(targets) {
            let values = edge.values(b);
            let own_values = std::mem::take(values);
            for (&target, filler) in &fillers {
                if target == edge_target {
                    values.push(bound);
                    values.extend_from_slice(&own_values);
                } else {
                    values.push(not_bound);
                    values.extend_from_slice(filler);
                }
            }
        }

        fillers
            .into_iter()
            .map(|(target, filler)| (target, filler.len()))
            .collect()
    }
}

/// Returns `undef` for each value that `edge` brings, except that a constant stays. If the constant
/// then stands on every edge, it needs no phi.
fn filler_values(b: &mut Builder, edge: IncomingEdge) -> Lanes {
    let mut values = edge.values(b).clone();
    for value in &mut values {
        if b.module.as_const_bits(*value).is_none() {
            *value = b.module.undef(b.ty(*value));
        }
    }
    values
}

/// Adds a phi to the builder's current block. Its inputs are on the edges that lead there.
pub fn add_phi(b: &mut Builder, ty: Type) -> Value {
    let position = b.module.blocks[b.block].phis.len() as u32;
    let phi = b.module.define(ValueKind::Phi(b.block, position), ty, &[]);
    b.module.blocks[b.block].phis.push(phi);
    phi
}

/// Ends the current block with a conditional branch, and returns the blocks for true and for false.
pub fn branch_on(b: &mut Builder, condition: Value) -> (PendingBlock, PendingBlock) {
    let mut when_true = PendingBlock::new(b);
    let mut when_false = PendingBlock::new(b);
    when_true.add_edge(b, Lanes::new());
    when_false.add_edge(b, Lanes::new());
    b.terminator().operand = Some(condition);
    (when_true, when_false)
}

/// Builds `if (condition) { … }`, with the body that `build_body` appends. A constant condition
/// needs no branch.
pub fn build_if(b: &mut Builder, condition: Value, build_body: impl FnOnce(&mut Builder)) {
    match b.module.as_const_bits(condition) {
        Some(0) => {}
        Some(_) => build_body(b),
        None => {
            let (body, mut end) = branch_on(b, condition);
            let checkpoint = b.cse_checkpoint();
            body.enter(b);
            build_body(b);
            b.cse_rollback(checkpoint);

            end.add_edge(b, Lanes::new());
            end.enter(b);
        }
    }
}
