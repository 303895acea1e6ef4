//! Functions, and the blocks, instructions and values in them.

use smallvec::SmallVec;

use super::{CallSite, ConstantId, GlobalId, Op};
use crate::base::{Arena, Id, IdRange, Span};
use crate::types::Ty;

pub type FunctionId = Id<Function>;
pub type BlockId = Id<Block>;
pub type InstId = Id<Inst>;
pub type LocalId = Id<Local>;
pub type Args = SmallVec<[Value; 4]>;

/// An operand: a [`ValueKind`] in 32 bits. Equal constants are equal values.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Local(LocalId),
    Constant(ConstantId),
    /// A reference to the global.
    Global(GlobalId),
}

impl Value {
    pub fn kind(self) -> ValueKind {
        let index = (self.0 >> 2) as usize;
        match self.0 & 3 {
            0 => ValueKind::Local(Id::new(index)),
            1 => ValueKind::Constant(Id::new(index)),
            _ => ValueKind::Global(Id::new(index)),
        }
    }

    pub fn as_local(self) -> Option<LocalId> {
        if let ValueKind::Local(id) = self.kind() {
            Some(id)
        } else {
            None
        }
    }

    pub fn as_constant(self) -> Option<ConstantId> {
        if let ValueKind::Constant(id) = self.kind() {
            Some(id)
        } else {
            None
        }
    }

    pub fn as_global(self) -> Option<GlobalId> {
        if let ValueKind::Global(id) = self.kind() {
            Some(id)
        } else {
            None
        }
    }
}

impl From<LocalId> for Value {
    fn from(id: LocalId) -> Value {
        Value((id.index() as u32) << 2)
    }
}

impl From<ConstantId> for Value {
    fn from(id: ConstantId) -> Value {
        Value((id.index() as u32) << 2 | 1)
    }
}

impl From<GlobalId> for Value {
    fn from(id: GlobalId) -> Value {
        Value((id.index() as u32) << 2 | 2)
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.kind().fmt(f)
    }
}

/// A value that a function defines.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub ty: Ty,
    pub def: Def,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Def {
    Result(InstId),
    Param(BlockId),
}

/// Where an instruction came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Loc {
    pub span: Span,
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
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u8 {
        /// Lowering sets it on a `Store` to something declared `precise`. The passes spread it to the float ops that
        /// feed the store.
        const PRECISE = 1;
        /// On the `Load` or `HeapResource` that makes a resource value: its index differs among lanes.
        const NON_UNIFORM = 1 << 1;
        /// On a `HeapResource` that is `globallycoherent`.
        const COHERENT = 1 << 2;
        /// On a `Loop` that the passes have given up unrolling.
        const ROLLED = 1 << 3;
    }
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    pub args: Args,
    pub results: IdRange<Local>,
    /// Empty unless the op is a construct.
    pub blocks: IdRange<Block>,
    pub flags: Flags,
    pub loc: Loc,
}

impl Inst {
    /// The first result.
    pub fn result(&self) -> Value {
        self.results.at(0).into()
    }

    /// The last operands, which become the parameters of a block or the results of a construct.
    pub fn passed(&self) -> &[Value] {
        match self.op {
            Op::Loop(_) | Op::Exit(_) | Op::Repeat | Op::Fallthrough => &self.args,
            Op::Switch(_) => &self.args[1..],
            _ => &[],
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub params: SmallVec<[LocalId; 4]>,
    pub insts: SmallVec<[InstId; 4]>,
    /// In a switch: the selector values that lead here, as constants of the selector's type. `None` is `default`.
    pub labels: Vec<Option<u64>>,
}

/// Instructions and blocks that the body does not reach may stay behind in the arenas.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub span: Span,
    pub result: Ty,
    /// Its parameters are the function's.
    pub body: BlockId,
    pub blocks: Arena<Block>,
    pub insts: Arena<Inst>,
    pub locals: Arena<Local>,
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
            insts: Arena::with_capacity(4),
            locals: Arena::with_capacity(8),
        }
    }

    pub fn add_param(&mut self, block: BlockId, ty: Ty) -> Value {
        let param = self.locals.push(Local {
            ty,
            def: Def::Param(block),
        });
        self.blocks[block].params.push(param);
        param.into()
    }

    /// The instruction that `value` is a result of.
    pub fn producer(&self, value: Value) -> Option<&Inst> {
        match self.locals[value.as_local()?].def {
            Def::Result(inst) => Some(&self.insts[inst]),
            Def::Param(_) => None,
        }
    }

    /// The operands of the instruction that made `value`, if its op is `op`.
    pub fn operands_of(&self, value: Value, op: Op) -> Option<&[Value]> {
        self.producer(value)
            .filter(|inst| inst.op == op)
            .map(|inst| &inst.args[..])
    }

    pub fn terminator(&self, block: BlockId) -> &Inst {
        &self.insts[self.terminator_id(block)]
    }

    pub fn terminator_id(&self, block: BlockId) -> InstId {
        *self.blocks[block]
            .insts
            .last()
            .expect("a block ends in a terminator")
    }

    pub fn result_types(&self, inst: &Inst) -> SmallVec<[Ty; 4]> {
        inst.results
            .iter()
            .map(|result| self.locals[result].ty)
            .collect()
    }

    /// Gives an instruction new results. The old ones are no longer defined.
    pub fn set_results(
        &mut self,
        id: InstId,
        types: impl IntoIterator<Item = Ty>,
    ) -> IdRange<Local> {
        self.insts[id].results = self.locals.extend(types.into_iter().map(|ty| Local {
            ty,
            def: Def::Result(id),
        }));
        self.insts[id].results
    }

    /// Visits every instruction under `block` in program order, a construct before its contents.
    pub fn walk<'f>(&'f self, block: BlockId, visit: &mut impl FnMut(InstId, &'f Inst)) {
        for &id in &self.blocks[block].insts {
            let inst = &self.insts[id];
            visit(id, inst);
            inst.blocks.iter().for_each(|inner| self.walk(inner, visit));
        }
    }
}
