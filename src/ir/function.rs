//! A function, and the blocks, instructions and SSA values in it.
//!
//! A function is a tree. Its body is a block, a block lists instructions, and an instruction that
//! is a *construct* (an `if`, a `loop`, a `switch` or a `scope`) owns further blocks. The nodes are
//! kept in the function's arenas, and refer to each other by id.

use smallvec::SmallVec;

use super::{Args, CallSite, Op, Value};
use crate::base::{Arena, Id, IdRange, Span};
use crate::types::{Coherence, Ty};

pub type FunctionId = Id<Function>;
pub type BlockId = Id<Block>;
pub type InstId = Id<Inst>;
pub type LocalId = Id<Local>;

/// A function's code.
///
/// Removing code only unlinks it, so the arenas may hold instructions and blocks that the body no
/// longer reaches. [`Function::walk`] visits only the reachable ones.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub span: Span,
    /// The return type, which may be `void`.
    pub result: Ty,
    /// The outermost block. Its parameters are the function's parameters.
    pub body: BlockId,
    pub blocks: Arena<Block>,
    pub insts: Arena<Inst>,
    pub locals: Arena<Local>,
}

/// A sequence of instructions, of which the last is a terminator.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// The values that the block is given when it is entered. In a loop or a switch they are phis.
    pub params: SmallVec<[LocalId; 4]>,
    pub insts: SmallVec<[InstId; 4]>,
    /// If the block is a case of a switch, the values of the selector that lead to it. Each is the
    /// bits of a constant of the selector's type, and `None` stands for `default`.
    pub labels: Vec<Option<u64>>,
}

/// An instruction. The comment on each [`Op`] says what its operands and results are.
#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    /// The operands.
    pub args: Args,
    pub results: IdRange<Local>,
    /// The blocks that the instruction owns. Only a construct has any.
    pub blocks: IdRange<Block>,
    pub flags: Flags,
    pub loc: Loc,
}

/// An SSA value that a function defines. It is not a local variable: see [`Op::Var`] for those.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub ty: Ty,
    pub def: Def,
}

/// Where an SSA value is defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Def {
    /// The value is a result of this instruction.
    Result(InstId),
    /// The value is a parameter of this block.
    Param(BlockId),
}

/// The source location of an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Loc {
    pub span: Span,
    /// The innermost call through which the instruction was inlined, if it was.
    pub inlined_at: Option<Id<CallSite>>,
}

impl From<Span> for Loc {
    fn from(span: Span) -> Loc {
        Loc {
            span,
            inlined_at: None,
        }
    }
}

bitflags::bitflags! {
    /// The modifiers of an instruction.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u8 {
        /// Float arithmetic must be done as written. Lowering sets this on a `Store` to something
        /// that is declared `precise`, and a pass spreads it to the float ops that feed the store.
        const PRECISE = 1;
        /// On the `Load` or the `HeapResource` that gives a resource: the resource's index may
        /// differ among the threads of a wave.
        const NON_UNIFORM = 1 << 1;
        /// On a `HeapResource`: the resource is `globallycoherent`.
        const COHERENT = 1 << 2;
        /// On a `Loop`: the passes have given up unrolling it.
        const UNROLL_FAILED = 1 << 3;
        /// On a `HeapResource`: the resource is `reordercoherent`.
        const REORDER_COHERENT = 1 << 4;
    }
}

impl Flags {
    /// The flags of a `HeapResource` that has this coherence.
    pub fn of_coherence(coherence: Coherence) -> Flags {
        match coherence {
            Coherence::Plain => Flags::empty(),
            Coherence::Reorder => Flags::REORDER_COHERENT,
            Coherence::Global => Flags::COHERENT,
        }
    }

    /// The coherence of a `HeapResource` that has these flags.
    pub fn coherence(self) -> Coherence {
        if self.contains(Flags::COHERENT) {
            Coherence::Global
        } else if self.contains(Flags::REORDER_COHERENT) {
            Coherence::Reorder
        } else {
            Coherence::Plain
        }
    }
}

impl Inst {
    /// The instruction's first result, which it must have.
    pub fn result(&self) -> Value {
        self.results.at(0).into()
    }

    /// The operands that are the inputs of phis: those that become the parameters of a block or the
    /// results of a construct. They are always the last operands.
    pub fn phi_inputs(&self) -> &[Value] {
        match self.op {
            Op::Loop(_) | Op::Exit(_) | Op::Repeat | Op::Fallthrough => &self.args,
            // The first operand is the selector.
            Op::Switch(_) => &self.args[1..],
            _ => &[],
        }
    }
}

impl Function {
    /// A function with no parameters and an empty body.
    pub fn new(name: String, span: Span, result: Ty) -> Function {
        let mut blocks = Arena::default();
        let body = blocks.push(Block::default());
        Function {
            name,
            span,
            result,
            body,
            blocks,
            insts: Arena::with_capacity(16),
            locals: Arena::with_capacity(32),
        }
    }

    /// Appends a parameter to `block`, and returns it.
    pub fn add_param(&mut self, block: BlockId, ty: Ty) -> Value {
        let def = Def::Param(block);
        let param = self.locals.push(Local { ty, def });
        self.blocks[block].params.push(param);
        param.into()
    }

    /// The instruction of which `value` is a result. A parameter, a constant or a global has none.
    pub fn producer(&self, value: Value) -> Option<&Inst> {
        match self.locals[value.as_local()?].def {
            Def::Result(inst) => Some(&self.insts[inst]),
            Def::Param(_) => None,
        }
    }

    /// If `value` is the result of an `op` instruction, returns that instruction's operands.
    pub fn operands_of(&self, value: Value, op: Op) -> Option<&[Value]> {
        match self.producer(value) {
            Some(inst) if inst.op == op => Some(&inst.args),
            _ => None,
        }
    }

    /// The last instruction of a finished block.
    pub fn terminator(&self, block: BlockId) -> &Inst {
        &self.insts[self.terminator_id(block)]
    }

    pub fn terminator_id(&self, block: BlockId) -> InstId {
        let insts = &self.blocks[block].insts;
        *insts.last().expect("a block ends in a terminator")
    }

    pub fn result_types(&self, inst: &Inst) -> SmallVec<[Ty; 4]> {
        let results = inst.results.iter();
        results.map(|result| self.locals[result].ty).collect()
    }

    /// Gives an instruction new results of these types, and returns them. Its old results are no
    /// longer defined, so the caller must replace their uses.
    pub fn set_results(
        &mut self,
        id: InstId,
        types: impl IntoIterator<Item = Ty>,
    ) -> IdRange<Local> {
        let def = Def::Result(id);
        let locals = types.into_iter().map(|ty| Local { ty, def });
        let results = self.locals.extend(locals);
        self.insts[id].results = results;
        results
    }

    /// Visits every instruction in `block` and in its nested blocks, in program order. A construct
    /// is visited before its contents.
    pub fn walk<'f>(&'f self, block: BlockId, visit: &mut impl FnMut(InstId, &'f Inst)) {
        for &id in &self.blocks[block].insts {
            let inst = &self.insts[id];
            visit(id, inst);
            for inner in inst.blocks.iter() {
                self.walk(inner, visit);
            }
        }
    }
}
