//! SPIR-V's structured control flow: the stack of open constructs, the edges into their merge blocks, and the phis.
//!
//! SPIR-V can leave only the innermost loop or switch, or continue the innermost loop. An exit that goes further
//! stops at each merge block on its way. A flag there tells it from the others, and phis carry its values along.

use rspirv::spirv::{LoopControl, Op, SelectionControl, Word};
use smallvec::SmallVec;

use crate::base::limits;
use crate::ir::exits::{ExitRouter, SwitchRule};
use crate::spirv::module::composite::{self, Note};
use crate::spirv::module::writer::{Id, Literal, Position, Words, Writer};
use crate::spirv::types::builder::Builder;
use crate::types::{Scalar, Ty};

/// An open construct, by its depth.
pub type Level = usize;

pub use crate::ir::exits::ConstructKind as Kind;

struct Frame {
    merge: Word,
    arrivals: Vec<Arrival>,
}

/// An edge into a merge block, of an exit that is bound for `target`.
struct Arrival {
    from: Word,
    target: Level,
    values: Words,
}

/// A loop that is being written.
struct OpenLoop {
    header: Word,
    continue_target: Word,
    control: LoopControl,
    merge: Word,
    /// `None` while the header block is open.
    declaration: Option<Position>,
    phis: SmallVec<[(Word, Position); 4]>,
    /// The last block that is fit to be the continue target.
    candidate: Word,
    repeats: bool,
}

pub struct Flow {
    exits: ExitRouter<Frame>,
    loops: Vec<OpenLoop>,
}

impl Default for Flow {
    fn default() -> Flow {
        Flow {
            exits: ExitRouter::new(SwitchRule::LoopExitsPass),
            loops: Vec::new(),
        }
    }
}

impl Flow {
    /// The caller declares the construct with the merge block that this gives.
    pub fn open(&mut self, w: &mut Writer, kind: Kind) -> (Level, Word) {
        let merge = if kind == Kind::Continue {
            self.current_loop().continue_target
        } else {
            w.id()
        };
        let level = self.exits.open(
            kind,
            Frame {
                merge,
                arrivals: Vec::new(),
            },
        );
        w.hold_to(limits::SPIRV_NESTING, self.exits.nesting());
        (level, merge)
    }

    fn current_loop(&self) -> &OpenLoop {
        self.loops.last().expect("a loop is open")
    }

    /// Where an exit to `target` can branch from here.
    pub fn next_stop(&self, target: Level) -> Level {
        self.exits.next_stop(target)
    }

    /// Whether an exit to `target` would leave a loop straight from that loop's own body.
    pub fn is_loop_test(&self, target: Level) -> bool {
        let stop = self.next_stop(target);
        stop + 1 == self.exits.nesting() && self.exits.kind(stop) == Kind::Loop
    }

    /// Records an edge from the open block. The caller branches to the label that this gives.
    pub fn edge(&mut self, w: &Writer, target: Level, values: Words) -> Word {
        let (_, frame) = self.exits.add_edge(target);
        frame.arrivals.push(Arrival {
            from: w.block().expect("an edge leaves an open block"),
            target,
            values,
        });
        frame.merge
    }

    pub fn exit(&mut self, w: &mut Writer, target: Level, values: Words) {
        let label = self.edge(w, target, values);
        self.branch(w, Op::Branch, &[label]);
    }

    /// `Branch` or `BranchConditional` without a selection, which may end a loop's header.
    pub fn branch(&mut self, w: &mut Writer, op: Op, operands: &[Word]) -> Word {
        if let Some(open) = self
            .loops
            .last_mut()
            .filter(|open| open.declaration.is_none())
        {
            w.perform(
                Op::LoopMerge,
                vec![
                    Id(open.merge),
                    Id(open.continue_target),
                    Literal(open.control.bits()),
                ],
            );
            open.declaration = Some(w.last_position());
        }
        w.terminate(op, crate::spirv::module::writer::ids(operands))
    }

    /// Moves on from a loop's header, which can end only in a plain branch.
    pub fn leave_header(&mut self, w: &mut Writer) {
        if self
            .loops
            .last()
            .is_some_and(|open| open.declaration.is_none())
        {
            let next = w.id();
            self.branch(w, Op::Branch, &[next]);
            w.open_block(next);
        }
    }

    /// Opens an `If` or a `Switch` and declares it. The caller adds the branch.
    pub fn select(&mut self, w: &mut Writer, kind: Kind, control: SelectionControl) -> Level {
        self.leave_header(w);
        let (level, merge) = self.open(w, kind);
        w.perform(Op::SelectionMerge, vec![Id(merge), Literal(control.bits())]);
        level
    }

    /// Opens a construct that runs once and can be left from anywhere inside: a switch with only a default.
    pub fn open_once(&mut self, b: &mut Builder) -> Level {
        let (selector, body) = (b.uint(0), b.w.id());
        let level = self.select(&mut b.w, Kind::Switch, SelectionControl::NONE);
        b.w.terminate(Op::Switch, vec![Id(selector), Id(body)]);
        b.w.open_block(body);
        level
    }

    /// Gives the phis that start as `initial`.
    pub fn open_loop(
        &mut self,
        w: &mut Writer,
        control: LoopControl,
        initial: &[Word],
    ) -> (Level, Words) {
        let (header, continue_target) = (w.id(), w.id());
        let before = self.branch(w, Op::Branch, &[header]);
        w.open_block(header);
        let phi = |&first: &Word| {
            (
                w.emit(Op::Phi, w.type_of(first), vec![Id(first), Id(before)]),
                w.last_position(),
            )
        };
        let phis: SmallVec<[_; 4]> = initial.iter().map(phi).collect();
        let (level, merge) = self.open(w, Kind::Loop);
        let values = phis.iter().map(|phi| phi.0).collect();
        let (declaration, candidate, repeats) = (None, continue_target, false);
        self.loops.push(OpenLoop {
            header,
            continue_target,
            control,
            merge,
            declaration,
            phis,
            candidate,
            repeats,
        });
        (level, values)
    }

    /// Leaves the loop when `condition` is `leaves_when`, and goes on in a new block otherwise.
    pub fn test_loop(
        &mut self,
        w: &mut Writer,
        condition: Word,
        leaves_when: bool,
        target: Level,
        values: Words,
    ) {
        let (merge, next) = (self.edge(w, target, values), w.id());
        let [when_true, when_false] = if leaves_when {
            [merge, next]
        } else {
            [next, merge]
        };
        self.branch(
            w,
            Op::BranchConditional,
            &[condition, when_true, when_false],
        );
        w.open_block(next);
        self.loops.last_mut().expect("a loop is open").candidate = next;
    }

    pub fn repeat(&mut self, w: &mut Writer, values: &[Word]) {
        let &OpenLoop {
            continue_target,
            candidate,
            declaration,
            ..
        } = self.current_loop();
        match (w.block(), declaration) {
            (Some(block), Some(declaration)) if block == candidate || block == continue_target => {
                w.operands_at(declaration)[1] = Id(block);
            }
            (open, _) => {
                if open.is_some() {
                    self.branch(w, Op::Branch, &[continue_target]);
                }
                w.open_block(continue_target);
            }
        }
        let open = self.loops.last_mut().expect("a loop is open");
        let from = w.terminate(Op::Branch, vec![Id(open.header)]);
        for (&(_, position), &value) in open.phis.iter().zip(values) {
            w.operands_at(position).extend([Id(value), Id(from)]);
            w.keep(value);
        }
        open.repeats = true;
    }

    /// Ends the innermost construct and gives its results, unless nothing reaches its end.
    pub fn close(&mut self, b: &mut Builder) -> Option<Words> {
        if self.exits.kind(self.exits.nesting() - 1) == Kind::Loop {
            // SPIR-V wants a back edge even if it is never taken.
            if !self.current_loop().repeats {
                let values: Words = self.current_loop().phis.iter().map(|phi| phi.0).collect();
                self.repeat(&mut b.w, &values);
            }
            self.loops.pop();
        }
        let closed = self.exits.close();
        let frame = &closed.data;
        let Some(dispatch) = closed.dispatch() else {
            if closed.kind != Kind::Continue {
                b.w.open_block(frame.merge);
                b.w.terminate(Op::Unreachable, Vec::new());
            }
            return None;
        };
        b.w.open_block(frame.merge);
        let last = dispatch.remaining;
        let onward: Vec<(Level, Word, Words)> = (dispatch.flagged.into_iter())
            .map(|target| {
                (
                    target,
                    flag(b, &frame.arrivals, target),
                    carried(&mut b.w, &frame.arrivals, target),
                )
            })
            .collect();
        let results = carried(&mut b.w, &frame.arrivals, last);
        for (target, flag, values) in onward {
            let level = self.select(&mut b.w, Kind::Plain, SelectionControl::NONE);
            let labels = [
                self.edge(&b.w, target, values),
                self.edge(&b.w, level, Words::new()),
            ];
            self.branch(
                &mut b.w,
                Op::BranchConditional,
                &[flag, labels[0], labels[1]],
            );
            self.close(b);
        }
        if last == self.exits.nesting() {
            return Some(results);
        }
        self.exit(&mut b.w, last, results);
        None
    }
}

/// Whether the edge that was taken is bound for `target`.
fn flag(b: &mut Builder, arrivals: &[Arrival], target: Level) -> Word {
    let truths = [0, 1].map(|bits| b.scalar(Scalar::Bool, bits).id);
    let ty = b.ty(Ty::BOOL);
    phi(
        &mut b.w,
        ty,
        arrivals
            .iter()
            .map(|arrival| (truths[usize::from(arrival.target == target)], arrival.from)),
    )
}

/// The values of the edges that are bound for `target`. They are undefined on the other edges.
fn carried(w: &mut Writer, arrivals: &[Arrival], target: Level) -> Words {
    let first = arrivals
        .iter()
        .find(|arrival| arrival.target == target)
        .expect("the target is an arrival's");
    let all_bound = arrivals.iter().all(|arrival| arrival.target == target);
    let merged = first.values.iter().enumerate().map(|(index, &sample)| {
        let ty = w.type_of(sample);
        let is_constant = matches!(w.note(sample), Note::ScalarConstant);
        let other = if all_bound || is_constant {
            sample
        } else {
            composite::undefined(w, ty)
        };
        phi(
            w,
            ty,
            arrivals.iter().map(|a| {
                (
                    if a.target == target {
                        a.values[index]
                    } else {
                        other
                    },
                    a.from,
                )
            }),
        )
    });
    merged.collect()
}

/// The value that each edge brings from its block. It needs no instruction if all bring the same.
pub fn phi(w: &mut Writer, ty: Word, edges: impl Iterator<Item = (Word, Word)> + Clone) -> Word {
    let mut values = edges.clone().map(|edge| edge.0);
    let first = values.next().expect("a block with phis has an edge");
    if values.all(|value| value == first) {
        return first;
    }
    w.emit(
        Op::Phi,
        ty,
        edges
            .flat_map(|(value, from)| [Id(value), Id(from)])
            .collect(),
    )
}
