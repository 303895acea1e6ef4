//! Logs the values of source variables during translation, and finds their places in the finished
//! code.
//!
//! A debug value says "from here on, this variable has this value". If it were an instruction, it
//! could keep dead code alive or keep a block from being merged, and `-Zi` would change the code.
//! So debug values are logged beside the module, each with its block and its position there.
//!
//! Optimization then removes and moves instructions. A debug value finds its place again through
//! the instructions that were next to it, and that have survived:
//!
//! ```text
//! as translated                       finished
//! %1 = fmul ...                       %1 = fmul ...
//!      (x is %1)                      call @llvm.dbg.value(%1, x)       goes before %3
//! %2 = fadd ...     dead
//! %3 = fsub ...                       %3 = fsub ...
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::{IdMap, Span};
use crate::dxil::llvm::{Block, BlockData, Module, Value, ValueData, ValueKind};
use crate::ir::{self, Loc, NameId};

/// Where the value of a source variable is held.
pub enum DebugOperand {
    /// The value is in these SSA values, one for each scalar or native vector.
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
    /// The variable, by its key in the IR's debug table.
    pub name: NameId,
    /// Where the variable is declared.
    pub declared: Loc,
    /// The indices that lead from the variable to the part that has the value.
    pub path: Vec<u32>,
    pub operand: DebugOperand,
    /// The block that was being translated.
    pub block: Block,
    /// How many instructions the body of `block` had at this point.
    pub position: usize,
}

/// The debug values that translation has met, grouped by function.
#[derive(Default)]
pub struct DebugValueLog {
    /// The debug values of the function that is being translated.
    pending: Vec<DebugValue>,
    /// The functions that have been translated.
    pub functions: Vec<FunctionDebugValues>,
}

/// The debug values of one translated function.
pub struct FunctionDebugValues {
    /// The index of the function in the DXIL module.
    pub index: u32,
    /// The span of the IR's function.
    pub span: Span,
    pub values: Vec<DebugValue>,
    /// A copy of the function's blocks as they were translated, before any optimization.
    original_blocks: FxHashMap<Block, BlockData>,
}

/// A place in the finished code where the call of a debug intrinsic can go.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum InsertionPoint {
    /// At the start of this block, after its phis.
    Start(Block),
    /// Just before this instruction.
    Before(Value),
    /// Just after this instruction.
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
        let mut values = std::mem::take(&mut self.pending);
        for debug_value in &mut values {
            if let DebugOperand::Reference(variable) = debug_value.operand
                && let Some(pointer) = memory(variable)
            {
                debug_value.operand = DebugOperand::Memory(pointer);
            }
        }

        let blocks = module.functions[index as usize].blocks.iter();
        let original_blocks = blocks
            .map(|&block| (block, module.blocks[block].clone()))
            .collect();
        self.functions.push(FunctionDebugValues {
            index,
            span,
            values,
            original_blocks,
        });
    }
}

impl FunctionDebugValues {
    /// Returns where each debug value goes, or `None` if nothing is left of its block. `survives`
    /// marks the instructions of the finished code.
    pub fn insertion_points(
        &self,
        module: &Module,
        survives: &IdMap<ValueData, bool>,
    ) -> Vec<Option<InsertionPoint>> {
        let final_blocks = &module.functions[self.index as usize].blocks;
        let mut finder = InsertionPointFinder {
            module,
            survives,
            original_blocks: &self.original_blocks,
            final_blocks: final_blocks.iter().copied().collect(),
            surviving_positions: FxHashMap::default(),
        };
        self.values.iter().map(|value| finder.find(value)).collect()
    }
}

/// Maps positions in one function as it was translated to places in the finished function.
struct InsertionPointFinder<'a> {
    module: &'a Module,
    survives: &'a IdMap<ValueData, bool>,
    original_blocks: &'a FxHashMap<Block, BlockData>,
    final_blocks: FxHashSet<Block>,
    /// For each original block that has been asked about, the positions in its body of the
    /// instructions that survive.
    surviving_positions: FxHashMap<Block, Vec<usize>>,
}

impl InsertionPointFinder<'_> {
    fn find(&mut self, debug_value: &DebugValue) -> Option<InsertionPoint> {
        let block = debug_value.block;
        let original = self.original_blocks.get(&block)?;
        let body = &original.body;
        let survivors = self.surviving_positions.entry(block).or_insert_with(|| {
            let positions = 0..body.len();
            positions
                .filter(|&position| self.survives[body[position]])
                .collect()
        });

        // Go before the next instruction that survives, or else after the last one.
        let earlier_count = survivors.partition_point(|&position| position < debug_value.position);
        if let Some(&next) = survivors.get(earlier_count) {
            return Some(InsertionPoint::Before(body[next]));
        }
        if let Some(&last) = survivors.last() {
            return Some(InsertionPoint::After(body[last]));
        }
        if self.final_blocks.contains(&block) {
            return Some(InsertionPoint::Start(block));
        }

        // The block is gone. If the branch that led to it has become selects, they have replaced
        // its phis, and the last of them stands for the block.
        let last_select = original
            .phis
            .iter()
            .map(|&phi| self.module.resolve_alias(phi))
            .filter(|&value| self.survives[value] && self.module[value].kind == ValueKind::Select)
            .max()?;
        Some(InsertionPoint::After(last_select))
    }
}
