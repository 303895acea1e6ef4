//! What translation saw of each variable, and where that belongs in the finished code.
//!
//! The notes are kept beside the code, so nothing that tidies it can be swayed by them. They find their places again
//! by the instructions that were next to them.

use rustc_hash::FxHashMap;

use crate::base::{IdMap, Span};
use crate::dxil::llvm::{Block, BlockData, Definition, Kind, Module, Value};
use crate::ir::{self, Loc, NameId};

pub enum Subject {
    Scalars(Vec<Value>),
    /// A variable that may not have memory yet.
    Reference(ir::Value),
    /// An `alloca` that holds all the scalars in order, or a global if they start as constants.
    Memory(Value),
}

/// An [`ir::Op::DebugValue`], which came after so many instructions of a block's body.
pub struct Shown {
    pub name: NameId,
    pub declared: Loc,
    pub path: Vec<u32>,
    pub subject: Subject,
    pub block: Block,
    pub position: usize,
}

#[derive(Default)]
pub struct Trace {
    open: Vec<Shown>,
    pub functions: Vec<Traced>,
}

pub struct Traced {
    /// Among the module's functions.
    pub index: u32,
    /// Of the IR's function.
    pub span: Span,
    pub shown: Vec<Shown>,
    /// The blocks as they were translated.
    blocks: FxHashMap<Block, BlockData>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Anchor {
    Start(Block),
    Before(Value),
    After(Value),
}

impl Trace {
    pub fn add(&mut self, shown: Shown) {
        self.open.push(shown);
    }

    pub fn finish(
        &mut self,
        module: &Module,
        index: u32,
        span: Span,
        memory: impl Fn(ir::Value) -> Option<Value>,
    ) {
        let mut shown = std::mem::take(&mut self.open);
        for Shown { subject, .. } in &mut shown {
            if let Subject::Reference(root) = *subject
                && let Some(pointer) = memory(root)
            {
                *subject = Subject::Memory(pointer);
            }
        }
        let blocks = module.functions[index as usize]
            .blocks
            .iter()
            .map(|&block| (block, module.blocks[block].clone()));
        self.functions.push(Traced {
            index,
            span,
            shown,
            blocks: blocks.collect(),
        });
    }
}

impl Traced {
    /// Where each note goes, if anything is left of its block. `placed` has the instructions of the finished code.
    pub fn anchors(
        &self,
        module: &Module,
        placed: &IdMap<Definition, bool>,
    ) -> Vec<Option<Anchor>> {
        let mut has_stayed = IdMap::<BlockData, bool>::default();
        module.functions[self.index as usize]
            .blocks
            .iter()
            .for_each(|&block| has_stayed[block] = true);
        let mut survivors: FxHashMap<Block, Vec<usize>> = FxHashMap::default();
        let anchor = |&Shown {
                          block, position, ..
                      }: &Shown| {
            let BlockData { phis, body, .. } = self.blocks.get(&block)?;
            let left = survivors
                .entry(block)
                .or_insert_with(|| (0..body.len()).filter(|&at| placed[body[at]]).collect());
            let (earlier, later) = left.split_at(left.partition_point(|&at| at < position));
            match (earlier.last(), later.first()) {
                (_, Some(&next)) => Some(Anchor::Before(body[next])),
                (Some(&last), _) => Some(Anchor::After(body[last])),
                _ if has_stayed[block] => Some(Anchor::Start(block)),
                // The branch that led here has become selects.
                _ => {
                    let selects = phis.iter().map(|&phi| module.resolve(phi));
                    selects
                        .filter(|&it| placed[it] && module[it].kind == Kind::Select)
                        .max()
                        .map(Anchor::After)
                }
            }
        };
        self.shown.iter().map(anchor).collect()
    }
}
