//! LLVM's types, and the table that interns them.
//!
//! A [`Type`] is an id, and the module's [`TypeTable`] holds its structure. The scalar types have
//! the same ids in every table, so they are constants, and questions about them need no table.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::base::Id;

/// The id of an interned LLVM type. Equal types have equal ids.
pub type Type = Id<TypeKind>;

/// The address spaces that hlslc uses, with DXIL's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    /// LLVM's default address space, which has the memory of one thread.
    Private = 0,
    /// The memory that the threads of a group share.
    GroupShared = 3,
    /// The records that the nodes of a work graph pass to each other.
    NodeRecord = 6,
}

/// The structure of an LLVM type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    /// The type of a metadata node that is passed to a debug intrinsic.
    Metadata,
    /// The type of a block, which a branch has as an operand.
    Label,
    /// An integer of this many bits. Instructions have a signedness, and types do not.
    Integer(u32),
    /// A floating-point number of this many bits.
    Float(u32),
    /// A pointer to this type.
    Pointer(Type, AddressSpace),
    /// An array, with its element type and its length.
    Array(Type, u32),
    /// A vector, with its element type and its length.
    Vector(Type, u32),
    /// A struct, with its name and its members. LLVM calls a struct without a name literal.
    Struct(Option<String>, Vec<Type>),
    /// A function, with the type of its result and then those of its parameters.
    Function(Vec<Type>),
}

impl TypeKind {
    /// Returns the types that this type is made of: its pointee, element or members, or a
    /// function's result and then its parameters.
    pub fn contained_types(&self) -> &[Type] {
        match self {
            TypeKind::Void
            | TypeKind::Metadata
            | TypeKind::Label
            | TypeKind::Integer(_)
            | TypeKind::Float(_) => &[],
            TypeKind::Pointer(part, _) | TypeKind::Array(part, _) | TypeKind::Vector(part, _) => {
                std::slice::from_ref(part)
            }
            TypeKind::Struct(_, parts) | TypeKind::Function(parts) => parts,
        }
    }
}

// Every type table starts with these types, in this order.
pub const VOID: Type = Id::new(0);
pub const I1: Type = Id::new(1);
pub const I8: Type = Id::new(2);
pub const I16: Type = Id::new(3);
pub const I32: Type = Id::new(4);
pub const I64: Type = Id::new(5);
pub const F16: Type = Id::new(6);
pub const F32: Type = Id::new(7);
pub const F64: Type = Id::new(8);
pub const METADATA: Type = Id::new(9);
pub const LABEL: Type = Id::new(10);
const BYTE_POINTER: Type = Id::new(11);
/// `%dx.types.HitObject`. It is here because it stands for a scalar of the IR.
pub const HIT_OBJECT: Type = Id::new(12);

/// Returns the width of a scalar type in bits, and 0 for any other type.
pub fn bit_width(ty: Type) -> u32 {
    // The widths of the types from `VOID` to `F64`.
    const WIDTHS: [u32; 9] = [0, 1, 8, 16, 32, 64, 16, 32, 64];
    WIDTHS.get(ty.index()).copied().unwrap_or(0)
}

/// Whether the type is `half`, `float` or `double`.
pub fn is_float(ty: Type) -> bool {
    (F16..=F64).contains(&ty)
}

/// Returns the integer type that is as wide as a scalar type.
pub fn same_width_integer(ty: Type) -> Type {
    if ty == F16 {
        I16
    } else if ty == F32 {
        I32
    } else if ty == F64 {
        I64
    } else {
        ty
    }
}

/// The interned types of a module. A type's contained types always have smaller ids than it has.
pub struct TypeTable(IndexSet<TypeKind, FxBuildHasher>);

impl Default for TypeTable {
    fn default() -> TypeTable {
        // The order is that of the constants from `VOID` to `HIT_OBJECT`.
        TypeTable(IndexSet::from_iter([
            TypeKind::Void,
            TypeKind::Integer(1),
            TypeKind::Integer(8),
            TypeKind::Integer(16),
            TypeKind::Integer(32),
            TypeKind::Integer(64),
            TypeKind::Float(16),
            TypeKind::Float(32),
            TypeKind::Float(64),
            TypeKind::Metadata,
            TypeKind::Label,
            TypeKind::Pointer(I8, AddressSpace::Private),
            TypeKind::Struct(Some("dx.types.HitObject".into()), vec![BYTE_POINTER]),
        ]))
    }
}

impl TypeTable {
    /// Returns the id of a type, and adds the type to the table if it is new.
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        let (index, _) = self.0.insert_full(kind);
        Id::new(index)
    }

    pub fn pointer(&mut self, pointee: Type, space: AddressSpace) -> Type {
        self.intern(TypeKind::Pointer(pointee, space))
    }

    pub fn array(&mut self, element: Type, length: u32) -> Type {
        self.intern(TypeKind::Array(element, length))
    }

    pub fn vector(&mut self, element: Type, length: u32) -> Type {
        self.intern(TypeKind::Vector(element, length))
    }

    /// Returns the element type and the length of a vector type.
    pub fn as_vector(&self, ty: Type) -> Option<(Type, u32)> {
        // The usual types are scalars, which need no look in the table.
        if ty <= LABEL {
            return None;
        }
        match self[ty] {
            TypeKind::Vector(element, length) => Some((element, length)),
            _ => None,
        }
    }

    /// Returns the element type of a vector type, and any other type as it is.
    pub fn element(&self, ty: Type) -> Type {
        match self.as_vector(ty) {
            Some((element, _)) => element,
            None => ty,
        }
    }

    /// Returns a vector of `scalar` that is as long as `model`, or `scalar` itself if `model` is no
    /// vector.
    pub fn shaped_like(&mut self, model: Type, scalar: Type) -> Type {
        match self.as_vector(model) {
            Some((_, length)) => self.vector(scalar, length),
            None => scalar,
        }
    }

    /// Interns a struct type that has a name.
    pub fn named_struct(&mut self, name: impl Into<String>, members: Vec<Type>) -> Type {
        self.intern(TypeKind::Struct(Some(name.into()), members))
    }

    /// Returns the type that a pointer type points to.
    pub fn pointee(&self, pointer: Type) -> Type {
        self[pointer].contained_types()[0]
    }

    /// Returns a type's size and alignment in bytes under DXIL's data layout, in which no scalar is
    /// narrower than `min_scalar_bytes`.
    pub fn size_and_align(&self, ty: Type, min_scalar_bytes: u64) -> (u64, u64) {
        match self[ty] {
            TypeKind::Array(element, length) | TypeKind::Vector(element, length) => {
                let (size, alignment) = self.size_and_align(element, min_scalar_bytes);
                (size * u64::from(length), alignment)
            }
            TypeKind::Struct(_, ref members) => {
                let mut end = 0u64;
                let mut struct_alignment = 1;
                for &member in members {
                    let (size, alignment) = self.size_and_align(member, min_scalar_bytes);
                    end = end.next_multiple_of(alignment) + size;
                    struct_alignment = struct_alignment.max(alignment);
                }
                (end.next_multiple_of(struct_alignment), struct_alignment)
            }
            // DXIL's pointers have 32 bits, and so has an `i1` in memory.
            TypeKind::Pointer(..) | TypeKind::Integer(1) => (4, 4),
            _ => {
                let size = u64::from(bit_width(ty) / 8).max(min_scalar_bytes);
                (size, size)
            }
        }
    }
}

impl std::ops::Index<Type> for TypeTable {
    type Output = TypeKind;

    fn index(&self, ty: Type) -> &TypeKind {
        &self.0[ty.index()]
    }
}
