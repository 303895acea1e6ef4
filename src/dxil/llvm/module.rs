//! The module itself: its values, globals and functions, and the queries on them.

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
    first_operand: u32,
    operand_count: u32,
}

/// The source text that an instruction was made for, which errors and debug information point to.
#[derive(Clone, Copy, Debug, Default)]
pub struct SourceLoc {
    pub span: Span,
    /// The number that the module's producer gave the inlined call that the text was copied for.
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
    pub constant: bool,
}

impl GlobalVariable {
    /// Whether the variable is a table of constants, whose address nothing compares.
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
    operands: Vec<Value>,
    pub(super) scalars: FxHashMap<(Type, u64), Value>,
    /// The interned constants other than scalars.
    pub(super) constants: HashTable<Value>,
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
            debug_locations: Default::default(),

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

    /// Returns the `target datalayout` string.
    pub(super) fn data_layout(&self) -> &'static str {
        if self.native_16bit {
            "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
        } else {
            "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
        }
    }

    /// Returns the size and alignment of a type in bytes.
    pub fn size_and_align(&self, ty: Type) -> (u64, u64) {
        self.types
            .size_and_align(ty, if self.native_16bit { 1 } else { 4 })
    }

    /// Returns the alignment in bytes of the type that a pointer points to.
    pub(super) fn pointee_alignment(&self, pointer: Value) -> u64 {
        self.size_and_align(self.types.pointee(self[pointer].ty)).1
    }

    /// Creates a value, which is in no block yet.
    pub fn define(&mut self, kind: ValueKind, ty: Type, operands: &[Value]) -> Value {
        let (first_operand, operand_count) = (self.operands.len() as u32, operands.len() as u32);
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
        &self.operands[self[value].first_operand as usize..][..self[value].operand_count as usize]
    }

    /// Returns a value's operands, to be replaced in place.
    pub fn operands_mut(&mut self, value: Value) -> &mut [Value] {
        let ValueData {
            first_operand,
            operand_count,
            ..
        } = self[value];
        &mut self.operands[first_operand as usize..][..operand_count as usize]
    }

    /// Replaces the kind and the operands of `value`, which changes it for all its users.
    pub fn redefine(&mut self, value: Value, kind: ValueKind, operands: &[Value]) {
        let (first_operand, operand_count) = (self.operands.len() as u32, operands.len() as u32);
        self.operands.extend(operands);
        self[value] = ValueData {
            kind,
            first_operand,
            operand_count,
            ..self[value]
        };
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
        let parameters = (0..)
            .zip(&signature[1..])
            .map(|(at, &ty)| self.define(ValueKind::Parameter(at), ty, &[]));
        let (parameters, ty) = (
            parameters.collect(),
            self.types.intern(TypeKind::Function(signature)),
        );
        let (index, pointer) = (
            self.functions.len() as u32,
            self.types.pointer(ty, AddressSpace::Private),
        );
        let value = self.define(ValueKind::Function(index), pointer, &[]);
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
        for &entry in self
            .functions
            .iter()
            .filter_map(|function| function.blocks.first())
        {
            self.blocks[entry]
                .body
                .sort_by_key(|&instruction| self.values[instruction].kind != ValueKind::Alloca);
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
    pub(super) fn is_in_bounds(&self, element: Value) -> bool {
        self.address_space(element) != AddressSpace::GroupShared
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
