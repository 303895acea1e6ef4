//! Copies a function through the folder, leaving out what constants decide.
//!
//! A call, a branch on a constant and an unrolled loop are all one thing here: a scope whose contents are copied
//! straight into the current block. It becomes a real `Scope` only if something leaves it early.

mod fast_math;
mod trip_count;
mod unroll;
mod value_numbering;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::passes::Capabilities;
use crate::passes::budget::ExpansionBudget;
use crate::passes::context::error_at;
use trip_count::Counter;
pub use unroll::{CappedLoop, MUST_UNROLL};
use unroll::{Progress, UnrollAttempt};
use value_numbering::Numbering;

use crate::base::{Arena, Id, Result, limits};
use crate::ir::{
    Args, Block, BlockId, Builder, CallSite, Context, Flags, Function, FunctionId, Hint, Inst,
    InstId, Loc, LocalId, Math, Op, Value,
};
use crate::types::Ty;

/// What a copy may do besides what is exact and asked for.
#[derive(Clone, Copy)]
pub struct Settings {
    pub capabilities: Capabilities,
    /// Float ops without `precise` may be simplified, because it has been spread or there is none.
    pub fast_math: bool,
}

#[derive(Default)]
pub struct Callees {
    pub functions: Arena<Function>,
    pub expected_instructions: usize,
}

pub struct Evaluated {
    pub function: Function,
    /// A loop turned out to be simpler than it looked, which only another copy can use.
    pub needs_simplifying: bool,
    pub capped_loops: Vec<CappedLoop>,
}

pub fn run(
    cx: &mut Context,
    source: &Function,
    callees: &Callees,
    policy: Settings,
    budget: &mut ExpansionBudget,
) -> Result<Evaluated> {
    let mut function = Function::new(source.name.clone(), source.span, source.result);
    let size = source.insts.len() + callees.expected_instructions;
    function.insts.reserve(size);
    function.locals.reserve(size);
    let mut copier = Copier {
        b: Builder::new(cx, &mut function),
        callees: &callees.functions,
        from: Activation {
            source,
            values: unmapped(source),
            inlined_at: None,
            returns_to: None,
        },
        spare_maps: FxHashMap::default(),
        frames: Vec::new(),
        numbering: Numbering::with_capacity(size),
        policy,
        budget,
        expansions: 0,
        loops: 0,
        needs_simplifying: false,
        capped_loops: Vec::new(),
    };
    for &param in &source.blocks[source.body].params {
        copier.from.values[param.index()] = copier
            .b
            .function
            .add_param(copier.b.block, source.locals[param].ty);
    }
    copier.block(source.body)?;
    let Copier {
        needs_simplifying,
        capped_loops,
        ..
    } = copier;
    Ok(Evaluated {
        function,
        needs_simplifying,
        capped_loops,
    })
}

/// Any value that is not a constant will do, because each is set before it is read.
fn unmapped(source: &Function) -> Vec<Value> {
    vec![LocalId::new(0).into(); source.locals.len()]
}

/// The function being read.
struct Activation<'a> {
    source: &'a Function,
    /// The copy of each of its values.
    values: Vec<Value>,
    inlined_at: Option<Id<CallSite>>,
    /// The frame of its call.
    returns_to: Option<usize>,
}

/// A construct or a call that is being copied.
struct Frame {
    source: InstId,
    /// The new construct. A scope's is in no block until it proves to be needed.
    copy: InstId,
    exits: SmallVec<[InstId; 4]>,
    /// Values numbered below this were made before the construct.
    first_local: LocalId,
    /// How long the current block and the numbering were.
    start: (usize, usize),
}

struct Copier<'a> {
    b: Builder<'a>,
    callees: &'a Arena<Function>,
    from: Activation<'a>,
    /// Nothing is recursive, so one map serves all the calls of a function.
    spare_maps: FxHashMap<FunctionId, Vec<Value>>,
    frames: Vec<Frame>,
    numbering: Numbering,
    policy: Settings,
    budget: &'a mut ExpansionBudget,
    /// The calls and unrolled loops round the current instruction.
    expansions: u32,
    /// How many loops have been copied as loops.
    loops: u32,
    needs_simplifying: bool,
    capped_loops: Vec<CappedLoop>,
}

impl<'a> Copier<'a> {
    fn value(&self, value: Value) -> Value {
        value
            .as_local()
            .map_or(value, |local| self.from.values[local.index()])
    }

    fn bind(&mut self, locals: impl IntoIterator<Item = LocalId>, values: &[Value]) {
        locals
            .into_iter()
            .zip(values)
            .for_each(|(local, &value)| self.from.values[local.index()] = value);
    }

    fn bind_params(&mut self, block: BlockId, values: &[Value]) {
        self.bind(
            self.from.source.blocks[block].params.iter().copied(),
            values,
        );
    }

    /// Copies a block into the current one. A final `Repeat` or `Fallthrough` is left to the caller, who gets its values.
    fn block(&mut self, block: BlockId) -> Result<Option<Args>> {
        let source = self.from.source;
        let mut args = Args::new();
        for &id in &source.blocks[block].insts {
            let inst = &source.insts[id];
            args.clear();
            inst.args.iter().for_each(|&arg| args.push(self.value(arg)));
            self.b.loc = Loc {
                span: inst.loc.span,
                inlined_at: inst.loc.inlined_at.or(self.from.inlined_at),
            };
            self.b.flags = inst.flags;
            if self.expansions > 0 {
                self.budget
                    .spend(self.b.cx, 1 + args.len() / 8, self.b.loc)?;
            }
            match inst.op {
                Op::Repeat | Op::Fallthrough => return Ok(Some(args)),
                Op::Exit(target) => {
                    let frame = self.frames.iter().rposition(|frame| frame.source == target);
                    self.exit(frame.expect("an exit's target encloses it"), &args);
                }
                Op::Return if self.from.returns_to.is_some() => {
                    self.exit(self.from.returns_to.unwrap_or(0), &args)
                }
                Op::Call(_) | Op::If(_) | Op::Loop(_) | Op::Switch(_) | Op::Scope => {
                    if !self.construct(id, inst, &args)? {
                        break;
                    }
                }
                Op::Access => self.access(inst, &args),
                Op::Inline(_) => {
                    args.iter_mut().for_each(|arg| *arg = self.placed(*arg));
                    self.plain(inst, &args);
                }
                _ => self.plain(inst, &args),
            }
        }
        Ok(None)
    }

    fn plain(&mut self, inst: &Inst, args: &[Value]) {
        let (source, b) = (self.from.source, &mut self.b);
        match inst.results.len() {
            0 => self.numbering.perform(b, inst.op, args),
            1 => {
                let (result, ty) = (inst.results.at(0), source.locals[inst.results.at(0)].ty);
                let relaxed = self.policy.fast_math && !inst.flags.contains(Flags::PRECISE);
                let simpler = match inst.op {
                    Op::Math(Math::Pow) if self.policy.capabilities.expands_integer_powers => {
                        fast_math::expand_integer_power(b, args[0], args[1])
                    }
                    _ if relaxed => fast_math::apply_identity(b, inst.op, args, ty),
                    _ => None,
                };
                self.from.values[result.index()] =
                    simpler.unwrap_or_else(|| self.numbering.emit(b, inst.op, args, ty));
            }
            _ => {
                let copy = b.append(inst.op, args, &source.result_types(inst));
                self.numbering.note_write(inst.op);
                let results: Args = b.function.insts[copy]
                    .results
                    .iter()
                    .map(Value::from)
                    .collect();
                self.bind(inst.results.iter(), &results);
            }
        }
    }

    /// With no call left to take it, an `Access` is there only for its users to fold through, and goes in no block.
    fn access(&mut self, inst: &Inst, args: &[Value]) {
        let length = self.b.function.blocks[self.b.block].insts.len();
        let reference = self.b.emit(
            Op::Access,
            args,
            self.from.source.locals[inst.results.at(0)].ty,
        );
        self.b.function.blocks[self.b.block].insts.truncate(length);
        self.bind(inst.results.iter(), &[reference]);
    }

    /// An inline instruction does take an `Access`, so it gets one that is in the block.
    fn placed(&mut self, operand: Value) -> Value {
        let Some(place) = self
            .b
            .function
            .operands_of(operand, Op::Access)
            .map(Args::from_slice)
        else {
            return operand;
        };
        let access = self.b.append(Op::Access, &place, &[self.b.ty(operand)]);
        self.b.function.insts[access].result()
    }

    fn exit(&mut self, frame: usize, args: &[Value]) {
        let exit = self.b.append(Op::Exit(self.frames[frame].copy), args, &[]);
        self.frames[frame].exits.push(exit);
    }

    /// Whether anything after it is reached.
    fn construct(&mut self, id: InstId, inst: &'a Inst, args: &[Value]) -> Result<bool> {
        if !limits::INLINED_NESTING.allows(self.frames.len() as u64) {
            return Err(error_at(
                self.b.cx,
                self.b.loc,
                limits::INLINED_NESTING.exceeded(self.b.loc.span),
            ));
        }
        let (source, blocks) = (self.from.source, inst.blocks);
        self.open(id);
        let is_scope = match inst.op {
            Op::Call(callee) => self.call(callee, args).map(|()| true)?,
            Op::Loop(_) if source.terminator(blocks.at(0)).op == Op::Repeat => {
                self.unroll(inst, args)? || self.repeat(inst, args).map(|()| false)?
            }
            Op::Scope | Op::Loop(_) => self.run_from(inst, 0, args).map(|()| true)?,
            _ if args[0].as_constant().is_some() => {
                let bits = self.b.cx.constants.lane_bits(args[0], 0);
                let case = |label| {
                    blocks
                        .iter()
                        .position(|case| source.blocks[case].labels.contains(&label))
                };
                let chosen = case(Some(bits))
                    .or_else(|| case(None))
                    .unwrap_or(usize::from(bits == 0));
                self.run_from(inst, chosen, &args[1..]).map(|()| true)?
            }
            _ => self.branch(inst, args).map(|()| false)?,
        };
        let frame = self.frames.pop().expect("the construct is open");
        let results = if is_scope {
            self.close_scope(frame, inst)
        } else {
            self.close(frame, inst)
        };
        results
            .as_ref()
            .inspect(|values| self.bind(inst.results.iter(), values));
        Ok(results.is_some())
    }

    fn open(&mut self, source: InstId) {
        let copy = self.b.append(Op::Scope, &[], &[]);
        let insts = &mut self.b.function.blocks[self.b.block].insts;
        insts.pop();
        let (start, first_local) = (
            (insts.len(), self.numbering.len()),
            self.b.function.locals.next_id(),
        );
        self.frames.push(Frame {
            source,
            copy,
            exits: SmallVec::new(),
            first_local,
            start,
        });
    }

    /// Makes the open frame a real construct in the current block, and gives its first block.
    fn place(&mut self, copy: InstId, op: Op, args: &[Value], blocks: usize) -> usize {
        let function = &mut *self.b.function;
        let inst = &mut function.insts[copy];
        (inst.op, inst.args) = (op, args.into());
        inst.blocks = function
            .blocks
            .extend((0..blocks).map(|_| Block::default()));
        function.blocks[self.b.block].insts.push(copy);
        inst.blocks.at(0).index()
    }

    fn innermost(&self) -> &Frame {
        self.frames.last().expect("a construct is open")
    }

    /// Copies `from` into `to`, where `onward` is the op that would end it by going on. Gives that op's values.
    fn nested(&mut self, from: BlockId, to: BlockId, onward: Op) -> Result<Option<Args>> {
        let (outer, known) = (
            std::mem::replace(&mut self.b.block, to),
            self.numbering.len(),
        );
        self.b.function.blocks[to]
            .insts
            .reserve(self.from.source.blocks[from].insts.len());
        let passed = self.block(from)?;
        passed.as_ref().inspect(|args| self.b.perform(onward, args));
        self.numbering.truncate(known);
        self.b.block = outer;
        Ok(passed)
    }

    fn call(&mut self, id: FunctionId, args: &[Value]) -> Result<()> {
        let source = &self.callees[id];
        let callee = Activation {
            source,
            values: self
                .spare_maps
                .remove(&id)
                .unwrap_or_else(|| unmapped(source)),
            inlined_at: Some(self.b.cx.call_sites.push(CallSite {
                callee: id,
                loc: self.b.loc,
            })),
            returns_to: Some(self.frames.len() - 1),
        };
        let caller = std::mem::replace(&mut self.from, callee);
        self.bind_params(source.body, args);
        // The user's function is no expansion of the wrapper that calls it.
        let expands = u32::from(caller.returns_to.is_some());
        self.expansions += expands;
        self.block(source.body)?;
        self.expansions -= expands;
        self.spare_maps
            .insert(id, std::mem::replace(&mut self.from, caller).values);
        Ok(())
    }

    /// Copies one of a construct's blocks into the current block, and then each case that it falls into.
    fn run_from(&mut self, inst: &Inst, first: usize, args: &[Value]) -> Result<()> {
        let mut passed = Args::from(args);
        for block in inst.blocks.iter().skip(first) {
            self.bind_params(block, &passed);
            match self.block(block)? {
                Some(args) => passed = args,
                None => break,
            }
        }
        Ok(())
    }

    fn branch(&mut self, inst: &Inst, args: &[Value]) -> Result<()> {
        let source = self.from.source;
        let falls = inst
            .blocks
            .iter()
            .any(|block| source.terminator(block).op == Op::Fallthrough);
        let opposite = self
            .b
            .function
            .operands_of(args[0], Op::Math(Math::Not))
            .map(|args| args[0]);
        let swap = opposite.filter(|_| matches!(inst.op, Op::If(_)));
        let operands = if falls {
            args
        } else {
            &[swap.unwrap_or(args[0])]
        };
        let first = self.place(self.innermost().copy, inst.op, operands, inst.blocks.len());
        let mut entered_from_above = false;
        for (index, from) in inst.blocks.iter().enumerate() {
            let to = BlockId::new(first + (index ^ usize::from(swap.is_some())));
            self.b.function.blocks[to]
                .labels
                .clone_from(&source.blocks[from].labels);
            let params: Args = operands[1..]
                .iter()
                .map(|&arg| self.b.function.add_param(to, self.b.ty(arg)))
                .collect();
            self.bind_params(
                from,
                if entered_from_above {
                    &params
                } else {
                    &args[1..]
                },
            );
            entered_from_above = self.nested(from, to, Op::Fallthrough)?.is_some();
        }
        Ok(())
    }

    /// Copies a loop as a loop, without the parameters that never change.
    fn repeat(&mut self, inst: &Inst, args: &[Value]) -> Result<()> {
        let (source, from) = (self.from.source, inst.blocks.at(0));
        let (params, next) = (&source.blocks[from].params, &source.terminator(from).args);
        let varies = |at: &usize| next[*at] != params[*at].into() && next[*at] != inst.args[*at];
        let carried: SmallVec<[usize; 8]> = (0..args.len()).filter(varies).collect();
        let mut firsts: Args = carried.iter().map(|&at| args[at]).collect();
        self.excuse_unset(inst, args, &mut firsts);
        let to = BlockId::new(self.place(self.innermost().copy, inst.op, &firsts, 1));
        self.bind_params(from, args);
        for &at in &carried {
            self.from.values[params[at].index()] =
                self.b.function.add_param(to, source.locals[params[at]].ty);
        }
        self.loops += 1;
        self.numbering
            .enter_loop(&self.b, source, from, &self.from.values);
        let Some(next) = self.nested(from, to, Op::Repeat)? else {
            self.needs_simplifying = true;
            return Ok(());
        };
        self.needs_simplifying |= carried
            .iter()
            .any(|&at| next[at] == args[at] || next[at] == self.value(params[at].into()));
        let repeat = self.b.function.terminator_id(to);
        self.b.function.insts[repeat].args = carried.iter().map(|&at| next[at]).collect();
        Ok(())
    }

    /// A loop that may make no trip does not certainly read the variables that it starts with, so none is [`Op::Unset`].
    fn excuse_unset(&mut self, inst: &Inst, args: &[Value], firsts: &mut [Value]) {
        for first in firsts {
            let is_unset = self
                .b
                .function
                .producer(*first)
                .is_some_and(|it| matches!(it.op, Op::Unset(_)));
            if is_unset
                && !Counter::new(self.b.cx, self.from.source, inst, &self.from.values)
                    .asks_for_more_than(args, 0)
            {
                let ty = self.b.ty(*first);
                *first = self.b.cx.constants.undefined(ty);
            }
        }
    }

    /// Copies a loop's body once for each trip, or leaves no trace if the trips do not come to an end.
    fn unroll(&mut self, inst: &Inst, args: &[Value]) -> Result<bool> {
        let mut counter = Counter::new(self.b.cx, self.from.source, inst, &self.from.values);
        if let Op::Loop(Hint::Unroll(Some(most))) = inst.op
            && counter.asks_for_more_than(args, most)
        {
            self.capped_loops.push(CappedLoop {
                loc: self.b.loc,
                count: most,
            });
        }
        let mut unrolling = match UnrollAttempt::if_requested(
            self.b.cx,
            self.from.source,
            inst,
            self.policy.capabilities,
        ) {
            Some(unrolling) => unrolling,
            // What such a loop does not reach loses its binding. DXC sees through one trip for DXIL, and none for SPIR-V.
            None if counter
                .ends_within(args, self.policy.capabilities.always_unrolled_iterations) =>
            {
                UnrollAttempt::for_one_iteration(self.from.source, inst)
            }
            None => return Ok(false),
        };
        let (body, first_inst) = (inst.blocks.at(0), self.b.function.insts.next_id());
        let (mut next, loops) = (Some(Args::from(args)), self.loops);
        self.expansions += 1;
        while let Some(args) = &next
            && unrolling.should_continue(
                &mut self.from.values,
                Progress {
                    instructions: self.b.function.insts.len() - first_inst.index(),
                    has_inner_loop: self.loops > loops,
                },
            )
        {
            self.bind_params(body, args);
            next = self.block(body)?;
        }
        self.expansions -= 1;
        if next.is_some() {
            let Frame {
                copy,
                start: (insts, known),
                ..
            } = *self.innermost();
            self.b.function.insts[copy]
                .flags
                .set(Flags::ROLLED, unrolling.hit_limit);
            self.b.function.blocks[self.b.block].insts.truncate(insts);
            self.numbering.truncate(known);
            for frame in &mut self.frames {
                frame
                    .exits
                    .truncate(frame.exits.partition_point(|&exit| exit < first_inst));
            }
        }
        Ok(next.is_none())
    }

    fn close_scope(&mut self, frame: Frame, inst: &Inst) -> Option<Args> {
        let insts = &mut self.b.function.blocks[self.b.block].insts;
        match frame.exits[..] {
            [] => None,
            [only] if insts.last() == Some(&only) => {
                insts.pop();
                Some(std::mem::take(&mut self.b.function.insts[only].args))
            }
            _ => {
                let contents = insts.drain(frame.start.0..).collect();
                let block = BlockId::new(self.place(frame.copy, Op::Scope, &[], 1));
                self.b.function.blocks[block].insts = contents;
                self.numbering.truncate(frame.start.1);
                self.close(frame, inst)
            }
        }
    }

    /// Gives the construct a result for each value that its exits disagree on.
    fn close(&mut self, frame: Frame, inst: &Inst) -> Option<Args> {
        if frame.exits.is_empty() {
            self.b.perform(Op::Unreachable, &[]);
            return None;
        }
        let types = self.from.source.result_types(inst);
        let agreed: SmallVec<[_; 8]> = (0..types.len()).map(|at| self.agreed(&frame, at)).collect();
        let function = &mut *self.b.function;
        for &exit in &frame.exits {
            let mut agreed = agreed.iter();
            function.insts[exit]
                .args
                .retain(|_| agreed.next().is_some_and(Option::is_none));
        }
        let disputed = types
            .iter()
            .zip(&agreed)
            .filter_map(|(&ty, agreed): (&Ty, _)| agreed.is_none().then_some(ty));
        let mut results = function
            .set_results(frame.copy, disputed)
            .iter()
            .map(Value::from);
        agreed
            .iter()
            .map(|agreed| agreed.or_else(|| results.next()))
            .collect()
    }

    /// The one value from outside the construct that every exit gives at this position, unless it gives none.
    fn agreed(&self, frame: &Frame, at: usize) -> Option<Value> {
        let given = frame
            .exits
            .iter()
            .map(|&exit| self.b.function.insts[exit].args[at]);
        let mut defined = given
            .clone()
            .filter(|&value| !self.b.cx.constants.is_undefined(value));
        let Some(first) = defined.next() else {
            return given.clone().next();
        };
        let is_outside = first
            .as_local()
            .is_none_or(|local| local < frame.first_local);
        (is_outside && defined.all(|value| value == first)).then_some(first)
    }
}
