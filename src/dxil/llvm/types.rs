//! LLVM's types, interned.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::base::Id;

/// The id of an interned LLVM type. Equal types have equal ids.
pub type Type = Id<TypeKind>;

/// The address spaces that hlslc uses, with DXIL's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    Private = 0,
    GroupShared = 3,
}

/// The structure of an LLVM type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    Metadata,
    /// The type of a block, which a branch has as an operand.
    Label,
    Integer(u32),
    Float(u32),
    Pointer(Type, AddressSpace),
    Array(Type, u32),
    Vector(Type, u32),
    /// A struct without a name is literal.
    Struct(Option<String>, Vec<Type>),
    /// The result, then the parameters.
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

/// Returns the width of a scalar type in bits, and 0 for any other type.
pub fn bit_width(ty: Type) -> u32 {
    const BITS: [u32; 9] = [0, 1, 8, 16, 32, 64, 16, 32, 64];
    BITS.get(ty.index()).copied().unwrap_or(0)
}

/// Whether the type is `half`, `float` or `double`.
pub fn is_float(ty: Type) -> bool {
    (F16..=F64).contains(&ty)
}

/// Returns the integer type that is as wide as a scalar type.
pub fn same_width_integer(ty: Type) -> Type {
    if is_float(ty) {
        Id::new(ty.index() - F16.index() + I16.index())
    } else {
        ty
    }
}

/// The interned types of a module. A type's contained types always have smaller ids than it has.
pub struct TypeTable(IndexSet<TypeKind, FxBuildHasher>);

impl Default for TypeTable {
    fn default() -> TypeTable {
        let scalars = (I1.index()..=F64.index()).map(Id::new).map(|ty| {
            if is_float(ty) {
                TypeKind::Float(bit_width(ty))
            } else {
                TypeKind::Integer(bit_width(ty))
            }
        });
        TypeTable(
            [TypeKind::Void]
                .into_iter()
                .chain(scalars)
                .chain([TypeKind::Metadata, TypeKind::Label])
                .collect(),
        )
    }
}

impl TypeTable {
    /// Returns the id of a type, and adds the type to the table if it is new.
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        Id::new(self.0.insert_full(kind).0)
    }

    pub fn pointer(&mut self, pointee: Type, space: AddressSpace) -> Type {
        self.intern(TypeKind::Pointer(pointee, space))
    }

    pub fn array(&mut self, element: Type, length: u32) -> Type {
        self.intern(TypeKind::Array(element, length))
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
    /// narrower than `narrowest` bytes.
    pub fn size_and_align(&self, ty: Type, narrowest: u64) -> (u64, u64) {
        match self[ty] {
            TypeKind::Array(element, length) | TypeKind::Vector(element, length) => {
                let (size, alignment) = self.size_and_align(element, narrowest);
                (size * u64::from(length), alignment)
            }
            TypeKind::Struct(_, ref members) => {
                let (size, alignment) = members.iter().fold((0u64, 1), |(end, widest), &member| {
                    let (size, alignment) = self.size_and_align(member, narrowest);
                    (
                        end.next_multiple_of(alignment) + size,
                        widest.max(alignment),
                    )
                });
                (size.next_multiple_of(alignment), alignment)
            }
            TypeKind::Pointer(..) => (4, 4),
            _ => {
                let size = if ty == I1 {
                    4
                } else {
                    u64::from(bit_width(ty) / 8).max(narrowest)
                };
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
