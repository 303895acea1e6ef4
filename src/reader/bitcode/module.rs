//! A module that has been read from bitcode: its types, values, global variables and functions.

use std::collections::BTreeMap;

use super::{Attachment, Block, Instruction, InstructionId, Metadata, NamedMetadata, Operation};
use crate::base::{Arena, Id};

pub type TypeId = Id<Type>;
pub type ValueId = Id<Value>;
pub type FunctionId = Id<Function>;
pub type AttributeGroupId = Id<AttributeGroup>;
pub type AttributeListId = Id<Vec<AttributeGroupId>>;

/// An LLVM module. The values and the instructions of all its functions share its arenas.
#[derive(Debug, Default)]
pub struct Module {
    pub triple: String,
    pub data_layout: String,
    pub types: Arena<Type>,
    pub values: Arena<Value>,
    pub globals: Arena<Global>,
    pub functions: Arena<Function>,
    pub instructions: Arena<Instruction>,
    pub attribute_groups: Arena<AttributeGroup>,
    /// Each list has the groups for one function or call, its result and its parameters.
    pub attribute_lists: Arena<Vec<AttributeGroupId>>,
    pub metadata: Arena<Metadata>,
    pub named_metadata: Vec<NamedMetadata>,
    /// The name of each kind of [`Attachment`], by its number.
    pub attachment_kinds: BTreeMap<u64, String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Half,
    Float,
    Double,
    Label,
    Metadata,
    /// An integer with this many bits.
    Integer(u32),
    Pointer {
        pointee: TypeId,
        address_space: u32,
    },
    Array {
        element: TypeId,
        length: u64,
    },
    Vector {
        element: TypeId,
        length: u64,
    },
    Struct {
        /// A literal struct, such as `{ i32, i1 }`, has `None`. A struct that is known only by a
        /// number has an empty name.
        name: Option<String>,
        fields: Vec<TypeId>,
        is_packed: bool,
    },
    /// A named struct whose fields are not known.
    Opaque {
        name: String,
    },
    Function {
        result: TypeId,
        parameters: Vec<TypeId>,
        is_variadic: bool,
    },
}

impl Type {
    /// The types that this type is made of.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = TypeId> {
        let (first, rest): (Option<TypeId>, &[TypeId]) = match self {
            Type::Pointer { pointee, .. } => (Some(*pointee), &[]),
            Type::Array { element, .. } | Type::Vector { element, .. } => (Some(*element), &[]),
            Type::Struct { fields, .. } => (None, fields),
            Type::Function {
                result, parameters, ..
            } => (Some(*result), parameters),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest.iter().copied())
    }

    /// The type of a struct's field with this index, or of any element of an array or a vector.
    pub fn member(&self, index: u64) -> Option<TypeId> {
        match self {
            Type::Array { element, .. } | Type::Vector { element, .. } => Some(*element),
            Type::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    /// The type that a pointer points to.
    pub fn pointee(&self) -> Option<TypeId> {
        match self {
            Type::Pointer { pointee, .. } => Some(*pointee),
            _ => None,
        }
    }

    /// The name of a named struct, such as `dx.types.Handle`.
    pub fn struct_name(&self) -> Option<&str> {
        match self {
            Type::Struct { name, .. } => name.as_deref(),
            Type::Opaque { name } => Some(name),
            _ => None,
        }
    }
}

/// Anything that can be an operand.
#[derive(Debug)]
pub struct Value {
    /// The type of a global variable or of a function is a pointer to it.
    pub ty: TypeId,
    /// The name is empty if the value has none.
    pub name: String,
    pub kind: ValueKind,
}

#[derive(Debug)]
pub enum ValueKind {
    Global,
    Function(FunctionId),
    Constant(Constant),
    Parameter,
    /// The result of an instruction.
    Instruction(InstructionId),
}

#[derive(Debug)]
pub enum Constant {
    /// A null pointer, or an aggregate that is all zeros. A scalar 0 is an `Integer` or a `Float`.
    Null,
    Undef,
    /// The bits of an integer, extended with zeros.
    Integer(u64),
    /// The bits of a `half`, a `float` or a `double`.
    Float(u64),
    /// The members of a struct, an array or a vector.
    Aggregate(Vec<ValueId>),
    /// The bits of each element of an array or a vector of numbers.
    Data(Vec<u64>),
    /// A constant expression, which has the operands that such an instruction has.
    Expression {
        operation: Box<Operation>,
        operands: Vec<ValueId>,
    },
}

impl Constant {
    /// The values that this constant is made of.
    pub fn operands(&self) -> &[ValueId] {
        match self {
            Constant::Aggregate(operands) | Constant::Expression { operands, .. } => operands,
            _ => &[],
        }
    }
}

/// What global variables and functions have in common.
#[derive(Debug)]
pub struct Linkage {
    /// LLVM's keyword, such as `internal` or `external`.
    pub keyword: &'static str,
    /// Whether the address is of no significance, which LLVM calls `unnamed_addr`.
    pub has_unnamed_address: bool,
    /// The alignment in bytes, or 0 if none is given.
    pub alignment: u32,
}

/// A global variable.
#[derive(Debug)]
pub struct Global {
    /// The variable's address, which also has its name.
    pub value: ValueId,
    /// The type of the variable's contents.
    pub ty: TypeId,
    pub address_space: u32,
    pub is_constant: bool,
    pub is_externally_initialized: bool,
    pub initializer: Option<ValueId>,
    pub linkage: Linkage,
}

/// A function that is defined or only declared.
#[derive(Debug)]
pub struct Function {
    /// The function's address, which also has its name.
    pub value: ValueId,
    /// This is always a [`Type::Function`].
    pub ty: TypeId,
    pub linkage: Linkage,
    pub attributes: Option<AttributeListId>,
    /// A declaration has no values for its parameters.
    pub parameters: Vec<ValueId>,
    /// A declaration has no blocks. A definition starts at its first block.
    pub blocks: Vec<Block>,
    pub attachments: Vec<Attachment>,
}

impl Function {
    pub fn is_declaration(&self) -> bool {
        self.blocks.is_empty()
    }

    /// The instructions of all blocks, in order.
    pub fn instructions(&self) -> impl Iterator<Item = InstructionId> {
        let blocks = self.blocks.iter();
        blocks.flat_map(|block| block.instructions.iter().copied())
    }
}

/// The attributes of a function, of its result or of one of its parameters.
#[derive(Debug)]
pub struct AttributeGroup {
    pub target: AttributeTarget,
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AttributeTarget {
    Function,
    Result,
    /// The parameter with this index, counted from 0.
    Parameter(u64),
}

#[derive(Debug)]
pub enum Attribute {
    /// An attribute that LLVM knows, such as `nounwind` or `dereferenceable(16)`.
    Keyword(&'static str, Option<u64>),
    /// An attribute such as `"fp32-denorm-mode"="ftz"`. The value may be empty.
    Text { key: String, value: String },
}

impl Module {
    /// The type of a value.
    pub fn type_of(&self, value: ValueId) -> &Type {
        &self.types[self.values[value].ty]
    }

    /// The name of a function.
    pub fn function_name(&self, function: FunctionId) -> &str {
        &self.values[self.functions[function].value].name
    }

    /// The constant that a value is, if it is one. Addresses of globals do not count.
    pub fn constant(&self, value: ValueId) -> Option<&Constant> {
        match &self.values[value].kind {
            ValueKind::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    /// The bits of an integer constant, extended with zeros.
    pub fn integer(&self, value: ValueId) -> Option<u64> {
        match self.constant(value)? {
            Constant::Integer(bits) => Some(*bits),
            _ => None,
        }
    }

    /// The instruction whose result a value is.
    pub fn definition(&self, value: ValueId) -> Option<&Instruction> {
        match self.values[value].kind {
            ValueKind::Instruction(instruction) => Some(&self.instructions[instruction]),
            _ => None,
        }
    }

    /// The opcode of the DXIL operation that an instruction calls. It is also the first operand.
    pub fn dxil_opcode(&self, instruction: &Instruction) -> Option<u64> {
        let Operation::Call(call) = &instruction.operation else {
            return None;
        };
        if !self.function_name(call.callee).starts_with("dx.op.") {
            return None;
        }
        self.integer(*instruction.operands.first()?)
    }
}
