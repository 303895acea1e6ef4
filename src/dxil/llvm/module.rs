//! The LLVM module: its values, global variables and functions, and the queries on them.
//!
//! As in LLVM, a value is anything that can be an operand: a constant, the address of a global or
//! of a function, a parameter or an instruction. A value does not know its users. To replace an
//! instruction, a pass redefines it as an alias of another value ([`Module::redefine`]), and one
//! later sweep rewrites all the operands ([`Module::resolve_operand_aliases`]).

use std::ops::Range;

use hashbrown::HashTable;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::attributes::FunctionAttributes;
use super::debug_metadata::DebugLocations;
use super::instruction::{Block, BlockData, ValueKind};
use super::metadata::{MdNode, Metadata};
use super::types::{AddressSpace, Type, TypeKind, TypeTable};
use crate::base::{Arena, Id, Span};

/// The target triple of every DXIL module.
pub(super) const TRIPLE: &str = "dxil-ms-dx";

/// The id of a constant, a symbol, a parameter or an instruction in its module.
pub type Value = Id<ValueData>;

/// The definition of a value. Its operands are found with [`Module::operands`].
#[derive(Clone, Copy, Debug)]
pub struct ValueData {
    pub kind: ValueKind,
    pub ty: Type,
    /// Whether the instruction must not be reassociated or fused.
    pub precise: bool,
    /// Whether the index of a `getelementptr` differs among the lanes of a wave.
    pub non_uniform: bool,
    /// Where the instruction came from in the source.
    pub loc: SourceLoc,
    /// Where the value's operands start in the module's list of operands.
    first_operand: u32,
    operand_count: u32,
}

impl ValueData {
    /// Returns the positions of the value's operands in the module's list of operands.
    fn operand_range(&self) -> Range<usize> {
        let first = self.first_operand as usize;
        first..first + self.operand_count as usize
    }
}

/// The source text that an instruction was made for, which errors and debug information point to.
#[derive(Clone, Copy, Debug, Default)]
pub struct SourceLoc {
    pub span: Span,
    /// If the instruction was inlined, the number of the call that it was inlined for. The numbers
    /// mean something only to the code that builds the module.
    pub call_site: Option<u32>,
}

/// A global variable of the module.
#[derive(Clone, Debug)]
pub struct GlobalVariable {
    pub name: String,
    /// The pointer to the variable.
    pub value: Value,
    /// A variable without an initializer is external, as groupshared memory and the resources of a
    /// library are.
    pub initializer: Option<Value>,
    /// Whether the variable is never written.
    pub constant: bool,
}

impl GlobalVariable {
    /// Whether the variable is marked `unnamed_addr`, which says that only its contents matter and
    /// not its address. Tables of constants are.
    pub fn is_unnamed_addr(&self) -> bool {
        self.constant && self.initializer.is_some()
    }
}

/// A function that the module defines or declares.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    /// The pointer to the function.
    pub value: Value,
    pub parameters: Vec<Value>,
    pub attributes: FunctionAttributes,
    /// Whether the function has internal linkage, so that no other module can call it.
    pub internal: bool,
    /// Whether the function is `nounwind` even if `attributes` does not imply that.
    pub no_unwind: bool,
    pub no_inline: bool,
    /// The basic blocks, each after its dominator. A declaration has none.
    pub blocks: Vec<Block>,
}

impl Function {
    /// Whether the function has no body in this module.
    pub fn is_declaration(&self) -> bool {
        self.blocks.is_empty()
    }
}

/// A DXIL module: its types, values, functions and metadata.
pub struct Module {
    pub types: TypeTable,
    /// The basic blocks of all functions, including blocks that no function lists any more.
    pub blocks: Arena<BlockData>,
    pub globals: Vec<GlobalVariable>,
    pub functions: Vec<Function>,
    /// The named metadata. Adjacent entries with one name are the operands of one list.
    pub named_metadata: Vec<(&'static str, MdNode)>,
    /// Whether 16-bit types are exact, and not min-precision.
    pub native_16bit: bool,
    pub debug_locations: DebugLocations,

    values: Arena<ValueData>,
    /// The operands of all values. Those of one value are next to each other.
    operands: Vec<Value>,
    /// The interned scalar constants, by their type and their bits.
    pub(super) scalars: FxHashMap<(Type, u64), Value>,
    /// The interned constants other than scalars.
    pub(super) constants: HashTable<Value>,
    /// The interned metadata. An [`MdNode`] is a position in this set.
    pub(super) metadata: IndexSet<Metadata, FxBuildHasher>,
    /// A cache of the nodes for the lowest `i32`s, which as tags make up most of all metadata.
    pub(super) small_numbers: [Option<MdNode>; 16],
    /// The tuple `!{i32 1}`, which an attachment carries when its presence is all that matters.
    pub(super) flag_node: MdNode,
}

impl Module {
    /// Makes an empty module. `native_16bit` chooses its data layout.
    pub fn new(native_16bit: bool) -> Module {
        let mut module = Module {
            types: TypeTable::default(),
            blocks: Arena::default(),
            globals: Vec::new(),
            functions: Vec::new(),
            named_metadata: Vec::new(),
            native_16bit,
            debug_locations: DebugLocations::default(),

            values: Arena::with_capacity(256),
            operands: Vec::with_capacity(1024),
            scalars: FxHashMap::with_capacity_and_hasher(100, FxBuildHasher),
            constants: HashTable::new(),
            metadata: IndexSet::with_capacity_and_hasher(100, FxBuildHasher),
            small_numbers: [None; 16],
            flag_node: Id::new(0),
        };
        module.flag_node = module.md_i32_tuple([1]);
        module
    }

    /// Returns the `target datalayout` string, which gives the alignment of each type in bits.
    /// Without native 16-bit types, every narrow scalar is aligned to 32 bits.
    pub(super) fn data_layout(&self) -> &'static str {
        if self.native_16bit {
            "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
        } else {
            "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
        }
    }

    /// Returns the size and alignment of a type in bytes.
    pub fn size_and_align(&self, ty: Type) -> (u64, u64) {
        let min_scalar_bytes = if self.native_16bit { 1 } else { 4 };
        self.types.size_and_align(ty, min_scalar_bytes)
    }

    /// Returns the alignment in bytes of the type that a pointer points to.
    pub(super) fn pointee_alignment(&self, pointer: Value) -> u64 {
        let (_, alignment) = self.size_and_align(self.pointee_type(pointer));
        alignment
    }

    /// Returns the type that a pointer value points to.
    pub(super) fn pointee_type(&self, pointer: Value) -> Type {
        self.types.pointee(self[pointer].ty)
    }

    /// Creates a value, which is in no block yet.
    pub fn define(&mut self, kind: ValueKind, ty: Type, operands: &[Value]) -> Value {
        let first_operand = self.operands.len() as u32;
        let operand_count = operands.len() as u32;
        self.operands.extend(operands);
        self.values.push(ValueData {
            kind,
            ty,
            precise: false,
            non_uniform: false,
            loc: SourceLoc::default(),
            first_operand,
            operand_count,
        })
    }

    /// Returns how many values have been created, live or dead. Every value's index is below this.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// Returns a value's operands, in the order that its [`ValueKind`] gives.
    pub fn operands(&self, value: Value) -> &[Value] {
        &self.operands[self[value].operand_range()]
    }

    /// Returns a value's operands, to be replaced in place.
    pub fn operands_mut(&mut self, value: Value) -> &mut [Value] {
        let range = self[value].operand_range();
        &mut self.operands[range]
    }

    /// Replaces the kind and the operands of `value`, which changes it for all its users.
    pub fn redefine(&mut self, value: Value, kind: ValueKind, operands: &[Value]) {
        let data = &mut self.values[value];
        data.kind = kind;
        data.first_operand = self.operands.len() as u32;
        data.operand_count = operands.len() as u32;
        self.operands.extend(operands);
    }

    /// Follows aliases to the value that `value` stands for.
    pub fn resolve_alias(&self, mut value: Value) -> Value {
        while let ValueKind::Alias = self[value].kind {
            value = self.operands(value)[0];
        }
        value
    }

    /// Replaces every operand that is an alias by the value that it stands for.
    pub fn resolve_operand_aliases(&mut self) {
        for position in 0..self.operands.len() {
            self.operands[position] = self.resolve_alias(self.operands[position]);
        }
    }

    /// Returns a value's kind, type and operands. Two pure values with equal keys are equal.
    pub fn value_key(&self, value: Value) -> (ValueKind, Type, &[Value]) {
        (self[value].kind, self[value].ty, self.operands(value))
    }

    /// Adds a global variable that holds a `ty`, and returns the pointer to it.
    pub fn add_global(
        &mut self,
        name: String,
        ty: Type,
        space: AddressSpace,
        initializer: Option<Value>,
        constant: bool,
    ) -> Value {
        let pointer = self.types.pointer(ty, space);
        let value = self.define(ValueKind::Global(self.globals.len() as u32), pointer, &[]);
        self.globals.push(GlobalVariable {
            name,
            value,
            initializer,
            constant,
        });
        value
    }

    /// Declares a function and returns its index. `signature` holds the result's type, then the
    /// parameters' types.
    pub fn add_function(
        &mut self,
        name: String,
        signature: Vec<Type>,
        attributes: FunctionAttributes,
    ) -> u32 {
        let parameter_types = &signature[1..];
        let mut parameters = Vec::with_capacity(parameter_types.len());
        for (position, &ty) in (0..).zip(parameter_types) {
            parameters.push(self.define(ValueKind::Parameter(position), ty, &[]));
        }

        let function_type = self.types.intern(TypeKind::Function(signature));
        let pointer_type = self.types.pointer(function_type, AddressSpace::Private);
        let index = self.functions.len() as u32;
        let value = self.define(ValueKind::Function(index), pointer_type, &[]);
        self.functions.push(Function {
            name,
            value,
            parameters,
            attributes,
            internal: false,
            no_unwind: false,
            no_inline: false,
            blocks: Vec::new(),
        });
        index
    }

    /// Returns the blocks of every function in order, without the blocks that were removed.
    pub fn blocks_in_order(&self) -> impl DoubleEndedIterator<Item = Block> {
        self.functions
            .iter()
            .flat_map(|function| &function.blocks)
            .copied()
    }

    /// Moves the `alloca`s of each function to its very start, where DXC has them.
    pub fn put_allocas_first(&mut self) {
        for function in &self.functions {
            let Some(&entry) = function.blocks.first() else {
                continue;
            };
            // The sort is stable, and `false` comes before `true`.
            let body = &mut self.blocks[entry].body;
            body.sort_by_key(|&instruction| self.values[instruction].kind != ValueKind::Alloca);
        }
    }

    /// Returns the instructions of every function in order, without terminators.
    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = Value> {
        self.blocks_in_order()
            .flat_map(|block| self.blocks[block].instructions())
    }

    /// Returns the variable that a pointer points into, looking through `getelementptr`s and casts.
    pub fn underlying_object(&self, mut pointer: Value) -> Value {
        while matches!(
            self[pointer].kind,
            ValueKind::GetElementPtr | ValueKind::ConstantGep | ValueKind::Cast(_)
        ) {
            pointer = self.operands(pointer)[0];
        }
        pointer
    }

    /// Returns the address space of a pointer value.
    pub fn address_space(&self, pointer: Value) -> AddressSpace {
        match self.types[self[pointer].ty] {
            TypeKind::Pointer(_, space) => space,
            _ => unreachable!("only a pointer has an address space"),
        }
    }

    /// Whether a `getelementptr` is `inbounds`. In groupshared memory it must not be: there a load
    /// out of range gives 0 and a store is dropped, and `inbounds` would make both undefined.
    pub(super) fn is_in_bounds(&self, gep: Value) -> bool {
        self.address_space(gep) != AddressSpace::GroupShared
    }
}

impl std::ops::Index<Value> for Module {
    type Output = ValueData;

    fn index(&self, value: Value) -> &ValueData {
        &self.values[value]
    }
}

impl std::ops::IndexMut<Value> for Module {
    fn index_mut(&mut self, value: Value) -> &mut ValueData {
        &mut self.values[value]
    }
}
