//! The partial evaluator: it inlines calls, propagates constants, prunes branches, unrolls loops
//! and numbers values, all in one walk.
//!
//! It works by copying a *source* function into a new one, an instruction at a time. Each copy goes
//! through the IR's builder, which folds it. So by the time the walk reaches a branch or a loop, it
//! knows whether constants decide it, and it copies only the code that can run:
//!
//! ```text
//! %n: int = add 1, 2
//! %big: bool = gt %n, 2
//! %r: int = if ^0 %big {          ->      %r: int = mul %x, 3
//!   %0: int = mul %x, %n
//!   exit ^0 %0
//! } else { exit ^0 0 }
//! ```
//!
//! The *copy* of a source value is what stands for it in the new function, such as `3` for `%n`.
//! A *construct* is an instruction that owns blocks. An *expansion* is an inlined call or an
//! unrolled loop. Those can multiply the code, so their instructions are charged to a budget.
//!
//! For each instruction of the source, the evaluator looks up the copies of its operands, and then:
//!
//! - An ordinary instruction is simplified by [`fast_math`], folded, and looked up in the
//!   [`value_numbering`] table. That is done in this file.
//! - A call, an `if`, a `switch` or a `scope` is handled in [`constructs`].
//! - A call of a `[noinline]` function may stay a call, in [`subroutine_calls`].
//! - A loop is unrolled or copied as a loop, in [`loops`].

mod constructs;
mod fast_math;
mod loops;
mod subroutine_calls;
mod trip_count;
mod unroll;
mod value_numbering;

use rustc_hash::FxHashMap;

use self::constructs::OpenConstruct;
pub use self::unroll::{CappedLoop, MUST_UNROLL};
use self::value_numbering::ValueNumbering;
use crate::base::{Arena, Id, Result};
use crate::ir::{
    Args, BlockId, Builder, CallSite, Context, Flags, Function, FunctionId, Inst, Loc, LocalId,
    Math, Op, SubroutineId, Value,
};
use crate::passes::Capabilities;
use crate::passes::budget::ExpansionBudget;
use crate::passes::editor::result_values;

/// An instruction costs the budget 1, and 1 more for every full group of this many operands.
const OPERANDS_PER_CHARGE: usize = 8;

/// What the evaluator may do besides exact folding.
#[derive(Clone, Copy)]
pub struct Settings {
    pub capabilities: Capabilities,
    /// Whether float ops without the `precise` flag may be simplified inexactly. That is safe only
    /// once a pass has spread `precise` from the stores to the ops that feed them, or if nothing is
    /// `precise`.
    pub fast_math: bool,
}

/// The functions that the source may call. There are none once it has been inlined.
#[derive(Default)]
pub struct Callees {
    pub functions: Arena<Function>,
    /// The subroutine that stands for each of the functions that need not be inlined.
    pub subroutines: FxHashMap<FunctionId, SubroutineId>,
    /// How many instructions to reserve room for, for the inlined code.
    pub expected_instructions: usize,
}

/// The outcome of one evaluation.
pub struct Evaluated {
    pub function: Function,
    /// Whether a loop turned out to be simpler than it looked, which only another evaluation can
    /// take advantage of.
    pub needs_simplifying: bool,
    /// The loops that need more iterations than their `[unroll(N)]` allows, for a warning.
    pub capped_loops: Vec<CappedLoop>,
}

/// Makes a simplified copy of `source`, with every call inlined.
pub fn run(
    cx: &mut Context,
    source: &Function,
    callees: &Callees,
    settings: Settings,
    budget: &mut ExpansionBudget,
) -> Result<Evaluated> {
    let mut function = Function::new(source.name.clone(), source.span, source.result);
    let expected_size = source.insts.len() + callees.expected_instructions;
    function.insts.reserve(expected_size);
    function.locals.reserve(expected_size);

    let mut evaluator = Evaluator {
        b: Builder::new(cx, &mut function),
        callees: &callees.functions,
        subroutines: &callees.subroutines,
        source: Activation {
            function: source,
            copies: blank_copies(source),
            inlined_at: None,
            call_depth: None,
        },
        spare_copies: FxHashMap::default(),
        open: Vec::new(),
        numbering: ValueNumbering::with_capacity(expected_size),
        settings,
        budget,
        expansion_depth: 0,
        loops_copied: 0,
        needs_simplifying: false,
        capped_loops: Vec::new(),
    };
    for &param in &source.blocks[source.body].params {
        evaluator.copy_param(param, evaluator.b.block);
    }
    evaluator.copy_block(source.body)?;

    let needs_simplifying = evaluator.needs_simplifying;
    let capped_loops = evaluator.capped_loops;
    Ok(Evaluated {
        function,
        needs_simplifying,
        capped_loops,
    })
}

/// A table for [`Activation::copies`]. Each entry is set before it is read, so any value that is
/// not a constant will do to fill it.
fn blank_copies(function: &Function) -> Vec<Value> {
    vec![LocalId::new(0).into(); function.locals.len()]
}

/// The function that is being read: the source itself, or a callee that is being inlined.
struct Activation<'a> {
    function: &'a Function,
    /// The latest copy of each of the function's local values, by index.
    copies: Vec<Value>,
    /// For a callee, the call that its instructions are attributed to.
    inlined_at: Option<Id<CallSite>>,
    /// For a callee, the position of its call in [`Evaluator::open`].
    call_depth: Option<usize>,
}

struct Evaluator<'a> {
    /// Appends to the new function.
    b: Builder<'a>,
    callees: &'a Arena<Function>,
    subroutines: &'a FxHashMap<FunctionId, SubroutineId>,
    source: Activation<'a>,
    /// The tables of copies from finished calls. HLSL has no recursion, so one table serves all the
    /// calls of a function.
    spare_copies: FxHashMap<FunctionId, Vec<Value>>,
    /// The constructs and calls round the current instruction, from the outermost inwards.
    open: Vec<OpenConstruct>,
    numbering: ValueNumbering,
    settings: Settings,
    budget: &'a mut ExpansionBudget,
    /// The number of expansions round the current instruction. Only the instructions inside one are
    /// charged to the budget.
    expansion_depth: u32,
    /// How many loops have been copied as loops so far.
    loops_copied: u32,
    needs_simplifying: bool,
    capped_loops: Vec<CappedLoop>,
}

impl Evaluator<'_> {
    /// The new function's value for a value of the source.
    fn copy_of(&self, value: Value) -> Value {
        match value.as_local() {
            Some(local) => self.source.copies[local.index()],
            None => value,
        }
    }

    /// Makes `copies` stand for the results of a source instruction.
    fn bind_results(&mut self, inst: &Inst, copies: &[Value]) {
        for (result, &copy) in inst.results.iter().zip(copies) {
            self.source.copies[result.index()] = copy;
        }
    }

    /// Makes `copies` stand for the parameters of a source block.
    fn bind_params(&mut self, block: BlockId, copies: &[Value]) {
        let params = &self.source.function.blocks[block].params;
        for (param, &copy) in params.iter().zip(copies) {
            self.source.copies[param.index()] = copy;
        }
    }

    /// Gives `new_block` a parameter that stands for the source's parameter `param`.
    fn copy_param(&mut self, param: LocalId, new_block: BlockId) {
        let ty = self.source.function.locals[param].ty;
        self.source.copies[param.index()] = self.b.function.add_param(new_block, ty);
    }

    /// Copies a source block into the current block.
    ///
    /// A final `repeat` or `fallthrough` is not copied, because what it becomes depends on the
    /// caller. If one is reached, the copies of its operands are returned.
    fn copy_block(&mut self, block: BlockId) -> Result<Option<Args>> {
        let source = self.source.function;
        let mut args = Args::new();
        for &id in &source.blocks[block].insts {
            let inst = &source.insts[id];
            args.clear();
            for &arg in &inst.args {
                args.push(self.copy_of(arg));
            }
            self.b.loc = Loc {
                span: inst.loc.span,
                inlined_at: inst.loc.inlined_at.or(self.source.inlined_at),
            };
            self.b.flags = inst.flags;
            if self.expansion_depth > 0 {
                let charge = 1 + args.len() / OPERANDS_PER_CHARGE;
                self.budget.spend(self.b.cx, charge, self.b.loc)?;
            }

            match inst.op {
                Op::Repeat | Op::Fallthrough => return Ok(Some(args)),
                Op::Exit(target) => self.copy_exit(target, &args),
                Op::Return if let Some(call) = self.source.call_depth => self.exit_to(call, &args),
                Op::Call(callee)
                    if let Some(subroutine) = self.callable_subroutine(callee, &args) =>
                {
                    self.call_subroutine(subroutine, inst, &args);
                }
                Op::Call(_) | Op::If(_) | Op::Loop(_) | Op::Switch(_) | Op::Scope => {
                    let rest_is_reachable = self.copy_construct(id, inst, &args)?;
                    if !rest_is_reachable {
                        break;
                    }
                }
                Op::Access => self.copy_access(inst, &args),
                Op::Inline(_) => {
                    self.materialize_accesses(&mut args);
                    self.copy_plain(inst, &args);
                }
                _ => self.copy_plain(inst, &args),
            }
        }
        Ok(None)
    }

    /// Copies an instruction that has no blocks. `args` are the copies of its operands.
    fn copy_plain(&mut self, inst: &Inst, args: &[Value]) {
        match inst.results.len() {
            0 => self.numbering.perform(&mut self.b, inst.op, args),
            1 => {
                let copy = self.simplify_and_emit(inst, args);
                self.source.copies[inst.results.at(0).index()] = copy;
            }
            // An instruction with several results is neither folded nor reused.
            _ => {
                let types = self.source.function.result_types(inst);
                let copy = self.b.append(inst.op, args, &types);
                self.numbering.note_side_effect(inst.op);
                self.bind_results(inst, &result_values(self.b.function, copy));
            }
        }
    }

    /// The value of an instruction with one result. It may need no new instruction.
    fn simplify_and_emit(&mut self, inst: &Inst, args: &[Value]) -> Value {
        let b = &mut self.b;
        let ty = self.source.function.locals[inst.results.at(0)].ty;
        let expands_powers = self.settings.capabilities.expands_integer_powers;
        let simpler = if inst.op == Op::Math(Math::Pow) && expands_powers {
            fast_math::expand_integer_power(b, args[0], args[1])
        } else if self.settings.fast_math && !inst.flags.contains(Flags::PRECISE) {
            fast_math::apply_identity(b, inst.op, args, ty)
        } else {
            None
        };
        simpler.unwrap_or_else(|| self.numbering.emit(b, inst.op, args, ty))
    }

    /// Copies an `access`, which makes a reference to pass to a call. With the call inlined, the
    /// builder folds it into each load and store that uses it, so the copy is put in no block.
    fn copy_access(&mut self, inst: &Inst, args: &[Value]) {
        let ty = self.source.function.locals[inst.results.at(0)].ty;
        let block = self.b.block;
        let old_length = self.b.function.blocks[block].insts.len();
        let reference = self.b.emit(Op::Access, args, ty);
        self.b.function.blocks[block].insts.truncate(old_length);
        self.bind_results(inst, &[reference]);
    }

    /// `copy_access` puts no `access` in a block, but an inline SPIR-V instruction really takes
    /// references. So each `access` among its operands is replaced with one that is in the block.
    fn materialize_accesses(&mut self, operands: &mut [Value]) {
        for operand in operands {
            if let Some(address) = self.b.function.operands_of(*operand, Op::Access) {
                let address = Args::from_slice(address);
                let access = self.b.append(Op::Access, &address, &[self.b.ty(*operand)]);
                *operand = self.b.function.insts[access].result();
            }
        }
    }
}
