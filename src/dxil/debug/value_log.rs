//! What translation saw of each variable, and where that belongs in the finished code.
//!
//! The notes are kept beside the code, so nothing that tidies it can be swayed by them. They find their places again
//! by the instructions that were next to them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::{IdMap, Span};
use crate::dxil::llvm::{Block, BlockData, Module, Value, ValueData, ValueKind};
use crate::ir::{self, Loc, NameId};

/// Where the value of a source variable is held.
pub enum DebugOperand {
    /// The value is in these SSA values, one for each scalar.
    Scalars(Vec<Value>),
    /// The value is in a variable of the IR, which may not have been given memory yet.
    Reference(ir::Value),
    /// The value is in an `alloca` that holds all the scalars in order, or in a global if they
    /// start as constants.
    Memory(Value),
}

/// A translated [`ir::Op::DebugValue`]: from this point on, a source variable or a part of it has a
/// new value.
pub struct DebugValue {
    pub name: NameId,
    /// Where the variable is declared.
    pub declared: Loc,
    /// The indices that lead from the variable to the part that has the value.
    pub path: Vec<u32>,
    pub operand: DebugOperand,
    pub block: Block,
    /// How many instructions the body of `block` had at this point.
    pub position: usize,
}

/// The debug values that translation has met, grouped by function.
#[derive(Default)]
pub struct DebugValueLog {
    /// The debug values of the function that is being translated.
    pending: Vec<DebugValue>,
    pub functions: Vec<FunctionDebugValues>,
}

/// The debug values of one translated function.
pub struct FunctionDebugValues {
    /// The index of the function in the DXIL module.
    pub index: u32,
    /// The span of the IR's function.
    pub span: Span,
    pub values: Vec<DebugValue>,
    /// The blocks as they were translated.
    blocks: FxHashMap<Block, BlockData>,
}

/// A place in the finished code where the call of a debug intrinsic can go.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum InsertionPoint {
    Start(Block),
    Before(Value),
    After(Value),
}

impl DebugValueLog {
    /// Records a debug value of the function that is being translated.
    pub fn add(&mut self, debug_value: DebugValue) {
        self.pending.push(debug_value);
    }

    /// Closes the log of the function with this index. `memory` gives the memory of a variable of
    /// the IR, if a debugger can use it.
    pub fn finish_function(
        &mut self,
        module: &Module,
        index: u32,
        span: Span,
        memory: impl Fn(ir::Value) -> Option<Value>,
    ) {
        let mut debug_value = std::mem::take(&mut self.pending);
        for DebugValue {
            operand: subject, ..
        } in &mut debug_value
        {
            if let DebugOperand::Reference(root) = *subject
                && let Some(pointer) = memory(root)
            {
                *subject = DebugOperand::Memory(pointer);
            }
        }
        let blocks = module.functions[index as usize]
            .blocks
            .iter()
            .map(|&block| (block, module.blocks[block].clone()));
        self.functions.push(FunctionDebugValues {
            index,
            span,
            values: debug_value,
            blocks: blocks.collect(),
        });
    }
}

impl FunctionDebugValues {
    /// Returns where each debug value goes, or `None` if nothing is left of its block. `placed`
    /// marks the instructions of the finished code.
    pub fn insertion_points(
        &self,
        module: &Module,
        placed: &IdMap<ValueData, bool>,
    ) -> Vec<Option<InsertionPoint>> {
        let final_blocks = &module.functions[self.index as usize].blocks;
        let has_stayed: FxHashSet<Block> = final_blocks.iter().copied().collect();
        let mut survivors: FxHashMap<Block, Vec<usize>> = FxHashMap::default();
        let anchor = |&DebugValue {
                          block, position, ..
                      }: &DebugValue| {
            let BlockData { phis, body, .. } = self.blocks.get(&block)?;
            let left = survivors
                .entry(block)
                .or_insert_with(|| (0..body.len()).filter(|&at| placed[body[at]]).collect());
            let (earlier, later) = left.split_at(left.partition_point(|&at| at < position));
            match (earlier.last(), later.first()) {
                (_, Some(&next)) => Some(InsertionPoint::Before(body[next])),
                (Some(&last), _) => Some(InsertionPoint::After(body[last])),
                _ if has_stayed.contains(&block) => Some(InsertionPoint::Start(block)),
                // The branch that led here has become selects.
                _ => {
                    let selects = phis.iter().map(|&phi| module.resolve_alias(phi));
                    selects
                        .filter(|&it| placed[it] && module[it].kind == ValueKind::Select)
                        .max()
                        .map(InsertionPoint::After)
                }
            }
        };
        self.values.iter().map(anchor).collect()
    }
}
