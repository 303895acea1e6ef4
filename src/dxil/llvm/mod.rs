//! The in-memory DXIL module: the part of LLVM 3.7 that DXIL allows, with its bitcode writer and its printer.
//!
//! Constants, globals, functions and instructions are all [`Value`]s of one arena. Only what a defined function or
//! named metadata reaches is written, so nothing is ever deleted: an instruction dies by leaving its block.

mod attributes;
mod bitcode;
pub mod debug;
mod incoming;
mod instruction;
mod numbering;
mod text;
pub mod types;

use std::hash::BuildHasher;

use hashbrown::HashTable;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use attributes::Attributes;
pub use incoming::Incoming;
pub use instruction::{
    Atomic, Binary, Block, BlockData, Cast, Edge, Kind, Predicate, Terminator, ValueList,
};
pub use types::{AddressSpace, Type, TypeKind, Types};

use crate::base::{Arena, Id};
use crate::ir::Loc;

const TRIPLE: &str = "dxil-ms-dx";

pub type Value = Id<Definition>;

#[derive(Clone, Copy, Debug)]
pub struct Definition {
    pub kind: Kind,
    pub ty: Type,
    /// The instruction must not be reassociated or fused.
    pub precise: bool,
    /// On a [`Kind::Element`]: its index differs among lanes.
    pub non_uniform: bool,
    pub loc: Loc,
    first_operand: u32,
    operand_count: u32,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    pub value: Value,
    /// One without is external, as groupshared memory and the resources of a library are.
    pub initializer: Option<Value>,
    pub constant: bool,
}

impl Global {
    /// Whether it is a table of constants, whose address nothing compares.
    pub fn is_table(&self) -> bool {
        self.constant && self.initializer.is_some()
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub value: Value,
    pub parameters: Vec<Value>,
    pub attributes: Attributes,
    /// No other module can call it.
    pub internal: bool,
    /// Besides what `attributes` says.
    pub no_unwind: bool,
    pub no_inline: bool,
    /// Each after its dominator. A declaration has none.
    pub blocks: Vec<Block>,
}

pub type Node = Id<Metadata>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    Text(String),
    Value(Value),
    Tuple(Vec<Option<Node>>),
    /// A tuple that is equal to no other, because its first operand is itself.
    Distinct(Vec<Option<Node>>),
    Debug(Box<debug::DebugNode>),
}

/// The kinds of metadata that an instruction can carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attachment {
    Precise,
    ControlFlowHint,
    Loop,
    NonUniform,
}

impl Attachment {
    fn name(self) -> &'static str {
        [
            "dx.precise",
            "dx.controlflow.hints",
            "llvm.loop",
            "dx.nonuniform",
        ][self as usize]
    }
}

pub struct Module {
    pub types: Types,
    pub blocks: Arena<BlockData>,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    /// Neighbours with one name are the operands of one list.
    pub named_metadata: Vec<(&'static str, Node)>,
    /// 16-bit types are exact, and not min-precision.
    pub native_16bit: bool,
    pub locations: debug::Locations,
    pub trace: super::debug::Trace,
    definitions: Arena<Definition>,
    operands: Vec<Value>,
    scalars: FxHashMap<(Type, u64), Value>,
    /// Those that are no scalars.
    constants: HashTable<Value>,
    metadata: IndexSet<Metadata, FxBuildHasher>,
    /// The nodes of the lowest numbers, which as tags are most of all metadata.
    small_numbers: [Option<Node>; 16],
    /// What an attachment that is only a mark carries.
    mark: Node,
}

impl Module {
    pub fn new(native_16bit: bool) -> Module {
        let mut module = Module {
            types: Types::default(),
            blocks: Arena::default(),
            globals: Vec::new(),
            functions: Vec::new(),
            named_metadata: Vec::new(),
            native_16bit,
            locations: Default::default(),
            trace: Default::default(),
            definitions: Arena::with_capacity(256),
            operands: Vec::with_capacity(1024),
            scalars: FxHashMap::with_capacity_and_hasher(100, FxBuildHasher),
            constants: HashTable::new(),
            metadata: IndexSet::with_capacity_and_hasher(100, FxBuildHasher),
            small_numbers: [None; 16],
            mark: Id::new(0),
        };
        module.mark = module.numbers([1]);
        module
    }

    fn data_layout(&self) -> &'static str {
        if self.native_16bit {
            "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
        } else {
            "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
        }
    }

    /// The size and alignment of a type in bytes.
    pub fn layout(&self, ty: Type) -> (u64, u64) {
        self.types.layout(ty, if self.native_16bit { 1 } else { 4 })
    }

    fn alignment_behind(&self, pointer: Value) -> u64 {
        self.layout(self.types.pointee(self[pointer].ty)).1
    }

    /// A new value, which is in no block yet.
    pub fn define(&mut self, kind: Kind, ty: Type, operands: &[Value]) -> Value {
        let (first_operand, operand_count) = (self.operands.len() as u32, operands.len() as u32);
        self.operands.extend(operands);
        self.definitions.push(Definition {
            kind,
            ty,
            precise: false,
            non_uniform: false,
            loc: Loc::default(),
            first_operand,
            operand_count,
        })
    }

    pub fn value_count(&self) -> usize {
        self.definitions.len()
    }

    pub fn operands(&self, value: Value) -> &[Value] {
        &self.operands[self[value].first_operand as usize..][..self[value].operand_count as usize]
    }

    pub fn operands_mut(&mut self, value: Value) -> &mut [Value] {
        let Definition {
            first_operand,
            operand_count,
            ..
        } = self[value];
        &mut self.operands[first_operand as usize..][..operand_count as usize]
    }

    /// Gives `value` another meaning, for all who use it.
    pub fn redefine(&mut self, value: Value, kind: Kind, operands: &[Value]) {
        let (first_operand, operand_count) = (self.operands.len() as u32, operands.len() as u32);
        self.operands.extend(operands);
        self[value] = Definition {
            kind,
            first_operand,
            operand_count,
            ..self[value]
        };
    }

    /// The value that `value` stands for.
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Kind::Alias = self[value].kind {
            value = self.operands(value)[0];
        }
        value
    }

    /// Replaces every operand by the value that it stands for.
    pub fn resolve_operands(&mut self) {
        for position in 0..self.operands.len() {
            self.operands[position] = self.resolve(self.operands[position]);
        }
    }

    /// Equal constants are one value.
    pub fn constant(&mut self, kind: Kind, ty: Type, operands: &[Value]) -> Value {
        debug_assert!(
            !matches!(kind, Kind::Scalar(_)),
            "a scalar has a table of its own"
        );
        let key = (kind, ty, operands);
        let hash = FxBuildHasher.hash_one(key);
        if let Some(&known) = self
            .constants
            .find(hash, |&known| self.identity(known) == key)
        {
            return known;
        }
        let value = self.define(kind, ty, operands);
        let mut constants = std::mem::take(&mut self.constants);
        constants.insert_unique(hash, value, |&known| {
            FxBuildHasher.hash_one(self.identity(known))
        });
        self.constants = constants;
        value
    }

    /// What two equal values share.
    pub fn identity(&self, value: Value) -> (Kind, Type, &[Value]) {
        (self[value].kind, self[value].ty, self.operands(value))
    }

    /// The scalar with the low bits of `bits`.
    pub fn scalar(&mut self, ty: Type, bits: u64) -> Value {
        let bits = bits & u64::MAX >> (64 - types::bits(ty));
        self.scalars.get(&(ty, bits)).copied().unwrap_or_else(|| {
            let value = self.define(Kind::Scalar(bits), ty, &[]);
            self.scalars.insert((ty, bits), value);
            value
        })
    }

    pub fn int(&mut self, value: u32) -> Value {
        self.scalar(types::I32, value.into())
    }

    pub fn byte(&mut self, value: u8) -> Value {
        self.scalar(types::I8, value.into())
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.scalar(types::I1, value.into())
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.constant(Kind::Undef, ty, &[])
    }

    pub fn is_undef(&self, value: Value) -> bool {
        matches!(self[value].kind, Kind::Undef)
    }

    /// The bits of a scalar constant.
    pub fn bits(&self, value: Value) -> Option<u64> {
        if let Kind::Scalar(bits) = self[value].kind {
            Some(bits)
        } else {
            None
        }
    }

    /// An integer constant, with its sign extended.
    pub fn signed(&self, value: Value) -> Option<i64> {
        let bits = self.bits(value)?;
        let unused = 64 - types::bits(self[value].ty);
        Some((bits << unused) as i64 >> unused)
    }

    /// The value of a floating-point constant.
    pub fn real(&self, value: Value) -> Option<f64> {
        let (bits, ty) = (self.bits(value)?, self[value].ty);
        types::is_float(ty).then(|| match types::bits(ty) {
            16 => half::f16::from_bits(bits as u16).into(),
            32 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        })
    }

    /// The constant of a floating-point type that is nearest to `value`.
    pub fn float(&mut self, ty: Type, value: f64) -> Value {
        let bits = match types::bits(ty) {
            16 => half::f16::from_f64(value).to_bits().into(),
            32 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        };
        self.scalar(ty, bits)
    }

    pub fn add_global(
        &mut self,
        name: String,
        ty: Type,
        space: AddressSpace,
        initializer: Option<Value>,
        constant: bool,
    ) -> Value {
        let pointer = self.types.pointer(ty, space);
        let value = self.define(Kind::Global(self.globals.len() as u32), pointer, &[]);
        self.globals.push(Global {
            name,
            value,
            initializer,
            constant,
        });
        value
    }

    /// `signature` is the result's type, then the parameters'. Returns the function's index.
    pub fn add_function(
        &mut self,
        name: String,
        signature: Vec<Type>,
        attributes: Attributes,
    ) -> u32 {
        let parameters = (0..)
            .zip(&signature[1..])
            .map(|(at, &ty)| self.define(Kind::Parameter(at), ty, &[]));
        let (parameters, ty) = (
            parameters.collect(),
            self.types.intern(TypeKind::Function(signature)),
        );
        let (index, pointer) = (
            self.functions.len() as u32,
            self.types.pointer(ty, AddressSpace::Private),
        );
        let value = self.define(Kind::Function(index), pointer, &[]);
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

    /// The blocks of every function, in order.
    pub fn placed_blocks(&self) -> impl DoubleEndedIterator<Item = Block> {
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
                .sort_by_key(|&instruction| self.definitions[instruction].kind != Kind::Alloca);
        }
    }

    /// The instructions of every function in order, without terminators.
    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = Value> {
        self.placed_blocks()
            .flat_map(|block| self.blocks[block].instructions())
    }

    /// The variable that a pointer points into.
    pub fn variable(&self, mut pointer: Value) -> Value {
        while matches!(
            self[pointer].kind,
            Kind::Element | Kind::ConstantElement | Kind::Cast(_)
        ) {
            pointer = self.operands(pointer)[0];
        }
        pointer
    }

    pub fn address_space(&self, pointer: Value) -> AddressSpace {
        match self.types[self[pointer].ty] {
            TypeKind::Pointer(_, space) => space,
            _ => unreachable!("only a pointer has an address space"),
        }
    }

    /// Whether a [`Kind::Element`] promises to stay inside its variable. In groupshared memory it must not: there a
    /// load out of range gives 0 and a store is dropped, and `inbounds` would make both undefined.
    fn is_in_bounds(&self, element: Value) -> bool {
        self.address_space(element) != AddressSpace::GroupShared
    }

    fn node(&mut self, metadata: Metadata) -> Node {
        Id::new(self.metadata.insert_full(metadata).0)
    }

    pub fn text(&mut self, text: &str) -> Node {
        self.node(Metadata::Text(text.into()))
    }

    pub fn value_node(&mut self, value: Value) -> Node {
        self.node(Metadata::Value(value))
    }

    pub fn scalar_node(&mut self, ty: Type, bits: u64) -> Node {
        let value = self.scalar(ty, bits);
        self.value_node(value)
    }

    pub fn number(&mut self, value: u32) -> Node {
        if let Some(&Some(known)) = self.small_numbers.get(value as usize) {
            return known;
        }
        let node = self.scalar_node(types::I32, value.into());
        if let Some(slot) = self.small_numbers.get_mut(value as usize) {
            *slot = Some(node);
        }
        node
    }

    pub fn tuple(&mut self, operands: impl IntoIterator<Item = impl Into<Option<Node>>>) -> Node {
        self.node(Metadata::Tuple(
            operands.into_iter().map(Into::into).collect(),
        ))
    }

    pub fn numbers(&mut self, values: impl IntoIterator<Item = u32>) -> Node {
        let operands = values
            .into_iter()
            .map(|value| Some(self.number(value)))
            .collect();
        self.node(Metadata::Tuple(operands))
    }

    pub fn distinct(&mut self, operands: &[Node]) -> Node {
        let itself = Id::new(self.metadata.len());
        self.node(Metadata::Distinct(
            [itself].iter().chain(operands).copied().map(Some).collect(),
        ))
    }

    pub fn tuple_operands(&self, tuple: Node) -> &[Option<Node>] {
        match &self.metadata[tuple.index()] {
            Metadata::Tuple(operands) => operands,
            other => unreachable!("{other:?} is no tuple"),
        }
    }

    /// Arithmetic says that it is precise by lacking the `fast` flag, and a call by this attachment.
    fn attachment(&self, instruction: Value) -> Option<(Attachment, Node)> {
        match self[instruction] {
            Definition {
                kind: Kind::Call(..),
                precise: true,
                ..
            } => Some((Attachment::Precise, self.mark)),
            Definition {
                non_uniform: true, ..
            } => Some((Attachment::NonUniform, self.mark)),
            _ => None,
        }
    }
}

impl std::ops::Index<Value> for Module {
    type Output = Definition;

    fn index(&self, value: Value) -> &Definition {
        &self.definitions[value]
    }
}

impl std::ops::IndexMut<Value> for Module {
    fn index_mut(&mut self, value: Value) -> &mut Definition {
        &mut self.definitions[value]
    }
}
