//! Converts HLSL types to the LLVM types that stand for them in metadata, and in the memory that
//! one shader or library hands to another.

use rustc_hash::FxHashMap;

use super::scalar_types::{memory_scalar, register_type};
use super::unique_names::UniqueNames;
use crate::dxil::llvm::Module;
use crate::dxil::llvm::types::{AddressSpace, I32, Type, TypeKind};
use crate::types::{Shape, Ty, TyKind, Types};

/// How vectors and matrices are represented in an LLVM type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VectorLayout {
    /// A vector is an LLVM vector, and a matrix is a struct of rows. Only a library's code may use
    /// these types.
    LlvmVectors,
    /// A vector or a matrix is one array of scalars, as in a mesh payload in this address space.
    /// The op that takes the payload is named after its struct, so each address space has a struct
    /// of its own.
    ScalarArrays(AddressSpace),
}

/// Converts HLSL types to the LLVM types of one module, and remembers the results.
#[derive(Clone)]
pub struct TypeConverter<'a> {
    pub hlsl_types: &'a Types,
    known: FxHashMap<(Ty, VectorLayout), Type>,
    names: UniqueNames,
}

impl<'a> TypeConverter<'a> {
    pub fn new(source: &'a Types) -> TypeConverter<'a> {
        TypeConverter {
            hlsl_types: source,
            known: FxHashMap::default(),
            names: UniqueNames::default(),
        }
    }

    /// Returns the LLVM type for `ty`, with LLVM vectors in it.
    pub fn convert(&mut self, module: &mut Module, ty: Ty) -> Type {
        self.convert_as(module, ty, VectorLayout::LlvmVectors)
    }

    /// Returns the LLVM type for `ty`, with its vectors and matrices in the given layout.
    pub fn convert_as(&mut self, module: &mut Module, ty: Ty, form: VectorLayout) -> Type {
        if let Some(&known) = self.known.get(&(ty, form)) {
            return known;
        }
        let source = self.hlsl_types;
        let converted = match source.kind(ty) {
            TyKind::Numeric(scalar, shape) if scalar != scalar.stored() => {
                self.convert_as(module, Ty::numeric(scalar.stored(), shape), form)
            }
            TyKind::Numeric(scalar, shape) => {
                let lane = register_type(memory_scalar(scalar));
                match (shape, form) {
                    (Shape::Scalar, _) => lane,
                    (_, VectorLayout::ScalarArrays(_)) => {
                        module.types.array(lane, shape.count().into())
                    }
                    (Shape::Vector(lanes), _) => {
                        module.types.intern(TypeKind::Vector(lane, lanes.into()))
                    }
                    (Shape::Matrix(rows, columns), _) => {
                        let row = module.types.intern(TypeKind::Vector(lane, columns.into()));
                        let all = module.types.array(row, rows.into());
                        self.named(
                            module,
                            format!("class.matrix.{}.{rows}.{columns}", scalar.name()),
                            vec![all],
                        )
                    }
                }
            }
            TyKind::Enum(id) => register_type(source[id].underlying),
            TyKind::Array(element, length) => {
                let element = self.convert_as(module, element, form);
                module.types.array(element, length.unwrap_or(0))
            }
            TyKind::Struct(id) => {
                let members = source[id]
                    .fields
                    .iter()
                    .map(|field| self.convert_as(module, field.ty, form))
                    .collect();
                self.named(module, format!("struct.{}", source[id].name), members)
            }
            TyKind::Resource(resource) if resource.holds_constants() => {
                self.convert(module, resource.element)
            }
            TyKind::Resource(resource) if resource.element == Ty::VOID => {
                self.named(module, format!("struct.{}", resource.name()), vec![I32])
            }
            TyKind::Resource(resource) => {
                let element = self.convert(module, resource.element);
                self.named(module, format!("class.{}", source.name(ty)), vec![element])
            }
            other => unreachable!("the IR has no {other:?} in memory"),
        };
        self.known.insert((ty, form), converted);
        converted
    }

    /// Returns the number of bytes that a value of type `ty` takes in memory.
    pub fn size_in_bytes(&mut self, module: &mut Module, ty: Ty, form: VectorLayout) -> u64 {
        let converted = self.convert_as(module, ty, form);
        module.size_and_align(converted).0
    }

    /// Structs from different scopes can have one name, which LLVM does not allow.
    fn named(&mut self, module: &mut Module, name: String, members: Vec<Type>) -> Type {
        module.types.named_struct(self.names.claim(name), members)
    }
}
