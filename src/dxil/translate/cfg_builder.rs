//! Builds the control-flow graph for the exits and the loops of the IR's structured constructs.
//!
//! Each open construct has an *end block*, which follows it, and an exit is an edge to an end
//! block. A loop also has a *header*, with a phi for each scalar of its parameters, and a *latch*,
//! which holds its only back edge.
//!
//! A loop, a switch, and a branch within a switch are left only through their own end block. An
//! exit that goes further stops there, and a flag sends it on, as [`crate::ir::exits`] plans. DXIL
//! would allow one long branch, but whoever reads it must then find the structure again, and
//! dxil-spirv often cannot.
//!
//! ```text
//! for (int i = 0; ; i++) {     header:    %i = phi [0, %before], [%next, %latch]
//!     if (found(i))                       br %found, %loop_end, %body
//!         return;              body:      br %done, %loop_end, %latch
//!     if (done(i))             latch:     %next = add %i, 1
//!         break;                          br %header
//! }                            loop_end:  %flag = phi [true, %header], [false, %body]
//! rest();                                 br %flag, %function_end, %rest
//! ```
//!
//! The example leaves out the blocks that only jump on, which the optimizer removes.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::pending_block::{self, PendingBlock};
use crate::dxil::builder::{Builder, InternalGlobal, Lanes};
use crate::dxil::llvm::types::{I32, Type};
use crate::dxil::llvm::{AttachmentKind, Block, Edge, MdNode, Predicate, Terminator, Value};
use crate::ir::exits::{ConstructDepth, ConstructKind, ExitRouter, SwitchRule};
use crate::ir::{Hint, InstId, Op};

/// The function's body is the outermost construct.
const FUNCTION_DEPTH: ConstructDepth = 0;

/// The variable behind [`opaque_true`]. Tools know it by its name.
const BREAK_CONDITION: InternalGlobal = InternalGlobal {
    name: "dx.break.cond",
    is_constant: true,
};

/// Whether any code runs between an exit and the branch that chose it. In a loop with wave ops,
/// such code must be kept inside the loop: see [`CfgBuilder::add_exit_edge`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExitPath {
    /// The exit stands alone, as in `if (done) break;`.
    Empty,
    MayHaveCode,
}

/// The constructs that are open at the current instruction of a function.
pub struct CfgBuilder {
    /// The open constructs, each with its end block.
    exits: ExitRouter<PendingBlock>,
    /// The depth of each construct that has been opened, by its instruction.
    depths: FxHashMap<InstId, ConstructDepth>,
    /// The open constructs that are loops, from the outermost in.
    loops: Vec<OpenLoop>,
    /// How many wave ops that depend on the active lanes have been translated.
    wave_op_count: usize,
    /// The result of [`opaque_true`], once it has been needed.
    opaque_true: Option<Value>,
}

/// A loop whose body is being translated.
struct OpenLoop {
    depth: ConstructDepth,
    header: Block,
    latch: PendingBlock,
    /// The value of [`CfgBuilder::wave_op_count`] at the start of the loop.
    wave_ops_before: usize,
    /// Whether the loop holds an op that ends the shader, such as `IgnoreHit`.
    ends_shader: bool,
}

impl CfgBuilder {
    pub fn new() -> CfgBuilder {
        CfgBuilder {
            exits: ExitRouter::new(SwitchRule::EveryExitStops),
            depths: FxHashMap::default(),
            loops: Vec::new(),
            wave_op_count: 0,
            opaque_true: None,
        }
    }

    pub fn is_in_loop(&self) -> bool {
        !self.loops.is_empty()
    }

    /// Records a wave op whose result depends on which lanes are active.
    pub fn record_wave_op(&mut self) {
        self.wave_op_count += 1;
    }

    /// Opens the function's body, which a `return` exits.
    pub fn open_function(&mut self, b: &mut Builder) {
        self.exits.open(ConstructKind::Plain, PendingBlock::new(b));
    }

    /// Opens the construct that the instruction `id` stands for.
    pub fn open_construct(&mut self, b: &mut Builder, id: InstId, op: Op) {
        let kind = match op {
            Op::Loop(_) => ConstructKind::Loop,
            Op::Switch(_) => ConstructKind::Switch,
            _ => ConstructKind::Plain,
        };
        let depth = self.exits.open(kind, PendingBlock::new(b));
        self.depths.insert(id, depth);
    }

    /// Closes the innermost construct, and moves the builder to the code after it. Returns the
    /// construct's results, or `None` if that code is unreachable.
    pub fn close(&mut self, b: &mut Builder) -> Option<Lanes> {
        let closed = self.exits.close();
        // The dispatch says where the exits that arrive here are bound. Each `flagged` target needs
        // a test of its flag, and the `remaining` target takes what is left.
        let dispatch = closed.dispatch()?;
        let end_block = closed.data;
        let continues_after = dispatch.remaining == closed.depth;
        if continues_after && dispatch.flagged.is_empty() {
            return end_block.enter(b);
        }

        // Some exits go further. For each target in order, a flag and that target's values arrive.
        let value_counts = end_block.add_exit_flags(b, &closed.edge_targets);
        let arrived = end_block.enter(b)?;
        // If code follows this construct, a flagged exit is a lone `if (flag) break;` before it.
        let exit_path = if continues_after {
            ExitPath::Empty
        } else {
            ExitPath::MayHaveCode
        };
        let mut unread = &arrived[..];
        for target in dispatch.flagged {
            let flag = unread[0];
            let (values, later) = unread[1..].split_at(value_counts[&target]);
            unread = later;

            let (flag_set, flag_clear) = pending_block::branch_on(b, flag);
            flag_set.enter(b);
            self.add_exit_edge(b, target, Lanes::from_slice(values), exit_path);
            flag_clear.enter(b);
        }

        // Only one target is left, so its flag need not be tested.
        let values = Lanes::from_slice(&unread[1..]);
        if continues_after {
            return Some(values);
        }
        self.add_exit_edge(b, dispatch.remaining, values, ExitPath::MayHaveCode);
        None
    }

    /// Ends the current block with an exit from an enclosing construct, which gets `results`.
    pub fn exit_construct(
        &mut self,
        b: &mut Builder,
        construct: InstId,
        results: Lanes,
        path: ExitPath,
    ) {
        self.add_exit_edge(b, self.depths[&construct], results, path);
    }

    /// Ends the current block with an exit from the function, which returns `result`.
    pub fn exit_function(&mut self, b: &mut Builder, result: Lanes, path: ExitPath) {
        self.add_exit_edge(b, FUNCTION_DEPTH, result, path);
    }

    /// Ends the current block with a branch to the next end block on the way out of `target`.
    ///
    /// A block that can only leave a loop is not part of the loop, so a driver may hold its lanes
    /// back until all lanes have left. That would change what a wave op sees. So, as in DXC, such a
    /// block gets an edge back into the loop that is never taken:
    ///
    /// ```text
    /// sum = WaveActiveSum(x);      %sum = dx.op.waveActiveOp(%x, Sum, Signed)
    /// break;                       br %opaque_true, %loop_end, %latch
    /// ```
    fn add_exit_edge(
        &mut self,
        b: &mut Builder,
        target: ConstructDepth,
        results: Lanes,
        path: ExitPath,
    ) {
        let (stop, end_block) = self.exits.add_edge(target);
        end_block.add_edge(b, results);

        if path == ExitPath::MayHaveCode
            && let Some(innermost) = self.loops.last_mut()
            && innermost.depth == stop
            && self.wave_op_count > innermost.wave_ops_before
        {
            // The edge that is never taken brings `undef` for each of the loop's parameters.
            let mut unused_values = b.module.blocks[innermost.header].phis.clone();
            for value in &mut unused_values {
                *value = b.module.undef(b.ty(*value));
            }
            innermost.latch.add_edge(b, unused_values);

            let condition = self
                .opaque_true
                .get_or_insert_with(|| b.in_entry_block(opaque_true));
            b.terminator().operand = Some(*condition);
        }
    }

    /// Ends the current block with `unreachable`, after an op that does not return.
    pub fn end_shader(&mut self, b: &mut Builder) {
        b.terminator().unreachable = true;
        if let Some(innermost) = self.loops.last_mut() {
            innermost.ends_shader = true;
        }
    }

    /// Enters the header of the loop that has just been opened. Returns the phis for the loop's
    /// parameters, which start as `initial_values`.
    pub fn start_loop(&mut self, b: &mut Builder, initial_values: Lanes) -> Lanes {
        let header = b.new_block();
        let types: SmallVec<[Type; 4]> = initial_values.iter().map(|&value| b.ty(value)).collect();
        *b.terminator() = Terminator::jump(Edge {
            target: header,
            phi_inputs: initial_values,
        });
        b.enter_block(header);

        self.loops.push(OpenLoop {
            depth: self.exits.nesting() - 1,
            header,
            latch: PendingBlock::new(b),
            wave_ops_before: self.wave_op_count,
            ends_shader: false,
        });
        types
            .into_iter()
            .map(|ty| pending_block::add_phi(b, ty))
            .collect()
    }

    /// Ends the current block with a branch to the next iteration of the innermost loop.
    pub fn repeat_loop(&mut self, b: &mut Builder, next_values: Lanes) {
        let innermost = self.loops.last_mut().expect("only a loop repeats");
        innermost.latch.add_edge(b, next_values);
    }

    /// Adds the innermost loop's latch and back edge, once its body is translated. Returns whether
    /// the loop can end, by an exit or by an op that ends the shader.
    pub fn finish_loop(&mut self, b: &mut Builder, hint: Hint) -> bool {
        let finished = self.loops.pop().expect("a loop is open");
        if let Some(next_values) = finished.latch.enter(b) {
            *b.terminator() = Terminator::jump(Edge {
                target: finished.header,
                phi_inputs: next_values,
            });
            // On a loop, `Hint::Keep` is `[loop]`.
            if hint == Hint::Keep {
                let metadata = no_unroll_metadata(b);
                b.terminator().attachment = Some((AttachmentKind::Loop, metadata));
            }
        }

        if let Some(outer) = self.loops.last_mut() {
            outer.ends_shader |= finished.ends_shader;
        }
        finished.ends_shader || self.exits.has_edges(finished.depth)
    }
}

/// Returns the metadata that `[loop]` puts on a back edge.
fn no_unroll_metadata(b: &mut Builder) -> MdNode {
    let name = b.module.md_string("llvm.loop.unroll.disable");
    let property = b.module.md_tuple([name]);
    b.module.md_distinct_tuple(&[property])
}

/// Returns a condition that is always true, because it compares a constant global that holds 0 with
/// 0. Optimizers leave that load alone until the driver's last passes.
fn opaque_true(b: &mut Builder) -> Value {
    let pointer = b.internal_global(BREAK_CONDITION);
    let zero = b.load(I32, pointer);
    b.compare_imm(Predicate::Eq, zero, 0)
}
