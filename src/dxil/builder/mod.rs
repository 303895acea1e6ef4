//! Appends scalar instructions to a DXIL function, and simplifies them as it goes.
//!
//! The builder folds constants and identities (`fold`), and eliminates common subexpressions (CSE):
//! asked for a pure instruction that it has made before, it returns the earlier one. That is right
//! only where the earlier instruction dominates the current block, so callers bracket each nested
//! block:
//!
//! ```text
//! x = a + b                     made, and remembered
//! if c {                        cse_checkpoint
//!     a + b                     reuses x
//!     y = a * b                 made, and remembered
//! }                             cse_rollback forgets y
//! a * b                         made again
//! ```
//!
//! This file has the builder's state, its blocks and CSE. `instructions` and `op_calls` have the
//! methods that make each kind of instruction, `vectors` builds vectors and takes them apart, and
//! `deferred_errors` records what the validator would refuse.

mod deferred_errors;
pub mod fold;
mod instructions;
mod op_calls;
mod vectors;

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use self::deferred_errors::DeferredError;
pub use self::instructions::InternalGlobal;
pub use self::op_calls::overload_suffix;
use super::llvm::types::{self, F16, Type, VOID};
use super::llvm::{Block, BlockData, Module, Terminator, Value, ValueKind};
use crate::ir::Loc;
use crate::target::{ShaderModel, Stage};

/// The scalars that stand for one IR value, in logical order: a matrix by rows, a struct by fields.
/// "Lane" here means a component, and not a thread of a wave. Where a function says so, a native
/// vector may stand in the list for all its components.
pub type Lanes = SmallVec<[Value; 4]>;

/// How many instructions the CSE table has room for when it is empty.
const CSE_CAPACITY: usize = 256;

/// Appends instructions to a block of a DXIL function.
pub struct Builder {
    pub module: Module,
    /// The stage of the current function. An exported function has none.
    pub stage: Option<Stage>,
    pub model: ShaderModel,
    /// The block that new instructions are appended to.
    pub block: Block,
    /// The source location that new instructions get.
    pub loc: Loc,
    /// Whether new floating-point instructions are marked `precise`.
    pub precise: bool,
    /// The errors that are reported if their instructions survive dead code removal.
    deferred_errors: Vec<DeferredError>,
    /// The index of the current function.
    function: usize,
    /// The first block of the current function, which holds what must dominate everything else.
    entry_block: Block,
    /// The pure instructions that dominate `block`, hashed by their [`Module::value_key`].
    available: HashTable<Value>,
    /// The instructions in `available` that a rollback can remove, oldest first.
    history: Vec<Value>,
    /// The index of each declared `dx.op` function, by its op class and its overload.
    callees: FxHashMap<(&'static str, Type), u32>,
    /// The type `%dx.types.Handle`, once it has been needed.
    handle_type: Option<Type>,
    /// The pointer to each [`InternalGlobal`] that has been used, by its name.
    internal_globals: FxHashMap<&'static str, Value>,
}

impl Builder {
    /// Makes a builder that has no current function yet.
    pub fn new(module: Module, model: ShaderModel) -> Builder {
        let no_block = module.blocks.next_id();
        Builder {
            module,
            stage: None,
            model,
            block: no_block,
            loc: Loc::default(),
            precise: false,
            deferred_errors: Vec::new(),
            function: 0,
            entry_block: no_block,
            available: HashTable::with_capacity(CSE_CAPACITY),
            history: Vec::with_capacity(CSE_CAPACITY),
            callees: FxHashMap::default(),
            handle_type: None,
            internal_globals: FxHashMap::default(),
        }
    }

    /// Starts the body of the function with this index, in a new entry block.
    pub fn start_function(&mut self, function: u32, stage: Option<Stage>) {
        self.cse_clear();
        self.function = function as usize;
        self.stage = stage;
        self.entry_block = self.new_block();
        self.enter_block(self.entry_block);
    }

    /// Returns the parameters of the current function.
    pub fn parameters(&self) -> Vec<Value> {
        self.module.functions[self.function].parameters.clone()
    }

    /// Returns the result type of the function with this index.
    pub fn result_type(&self, function: u32) -> Type {
        let types = &self.module.types;
        let pointer = self.module.functions[function as usize].value;
        let function_type = types.pointee(self.ty(pointer));
        types[function_type].contained_types()[0]
    }

    /// Returns the type of a value.
    pub fn ty(&self, value: Value) -> Type {
        self.module[value].ty
    }

    /// Creates a block that is in no function yet.
    pub fn new_block(&mut self) -> Block {
        self.module.blocks.push(BlockData::default())
    }

    /// Places `block` last in the current function, and appends to it from now on.
    pub fn enter_block(&mut self, block: Block) {
        self.module.functions[self.function].blocks.push(block);
        self.block = block;
    }

    /// Returns the terminator of the current block, to be filled in. It starts as a `ret void`.
    pub fn terminator(&mut self) -> &mut Terminator {
        &mut self.module.blocks[self.block].terminator
    }

    /// Runs `build` at the end of the function's entry block. The instructions that it makes must
    /// have constant operands.
    pub fn in_entry_block(&mut self, build: impl FnOnce(&mut Builder) -> Value) -> Value {
        let current_block = std::mem::replace(&mut self.block, self.entry_block);
        let checkpoint = self.cse_checkpoint();
        let value = build(self);

        // The entry block dominates the whole function, so no rollback may forget what it holds.
        self.history.truncate(checkpoint);
        self.block = current_block;
        value
    }

    /// Appends an instruction, without folding it or looking for an equal one.
    pub fn append(&mut self, kind: ValueKind, ty: Type, operands: &[Value]) -> Value {
        let value = self.module.define(kind, ty, operands);
        self.module[value].loc = self.loc.into();
        self.module.blocks[self.block].body.push(value);
        self.mark_precise(value);
        value
    }

    /// Appends an instruction that depends on nothing but its operands, or reuses an equal
    /// instruction that dominates the current block.
    pub fn append_pure(&mut self, kind: ValueKind, ty: Type, operands: &[Value]) -> Value {
        let key = (kind, ty, operands);
        let hash = FxBuildHasher.hash_one(key);
        let is_equal = |&known: &Value| self.module.value_key(known) == key;
        if let Some(&known) = self.available.find(hash, is_equal) {
            self.mark_precise(known);
            return known;
        }

        let value = self.append(kind, ty, operands);
        self.available
            .insert_unique(hash, value, |&known| cse_hash(&self.module, known));
        self.history.push(value);
        value
    }

    /// Returns a point that [`Builder::cse_rollback`] can go back to.
    pub fn cse_checkpoint(&self) -> usize {
        self.history.len()
    }

    /// Stops reusing the instructions made since a checkpoint, because they do not dominate what
    /// comes next.
    pub fn cse_rollback(&mut self, checkpoint: usize) {
        for value in self.history.drain(checkpoint..) {
            let hash = cse_hash(&self.module, value);
            if let Ok(entry) = self.available.find_entry(hash, |&known| known == value) {
                entry.remove();
            }
        }
    }

    /// Stops reusing any instruction that has been made so far.
    pub fn cse_clear(&mut self) {
        self.history.clear();
        self.available.clear();
        // Clearing takes time for the table's whole capacity, which one large function must not
        // make every later function pay.
        self.available
            .shrink_to(CSE_CAPACITY, |&known| cse_hash(&self.module, known));
    }

    /// Marks an instruction `precise` if [`Builder::precise`] is set. Only an instruction with a
    /// float operand takes the mark. A call of an op must also have a result, and must not be of
    /// min-precision, because the validator refuses the mark there.
    fn mark_precise(&mut self, instruction: Value) {
        if !self.precise {
            return;
        }

        let (kind, ty, operands) = self.module.value_key(instruction);
        let scalar_type = |&operand: &Value| {
            if self.is_native_vector(operand) {
                self.module.types.element(self.ty(operand))
            } else {
                self.ty(operand)
            }
        };
        let has_float = operands.iter().map(scalar_type).any(types::is_float);
        let can_be_precise = match kind {
            ValueKind::CallFunction(_)
            | ValueKind::ExtractElement
            | ValueKind::InsertElement
            | ValueKind::ShuffleVector => false,
            ValueKind::CallOp(..) => {
                let has_half = operands.iter().map(scalar_type).any(|ty| ty == F16);
                let is_min_precision = has_half && !self.module.native_16bit;
                has_float && ty != VOID && !is_min_precision
            }
            _ => has_float,
        };
        self.module[instruction].precise |= can_be_precise;
    }
}

/// Returns the hash under which CSE looks for an instruction.
fn cse_hash(module: &Module, instruction: Value) -> u64 {
    FxBuildHasher.hash_one(module.value_key(instruction))
}
