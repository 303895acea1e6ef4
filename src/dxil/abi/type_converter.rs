//! Converts HLSL types to the LLVM types that stand for them in metadata, and in the memory that
//! one shader or library hands to another.
//!
//! ```text
//! float3                    <3 x float>
//! bool[4]                   [4 x i32]
//! float2x3                  %class.matrix.float.2.3 = type { [2 x <3 x float>] }
//! struct S { int i; }       %struct.S = type { i32 }
//! SamplerState              %struct.SamplerState = type { i32 }
//! Buffer<float>             %"class.Buffer<float>" = type { float }
//! ```

use rustc_hash::FxHashMap;

use super::scalar_types::{memory_scalar, register_type};
use super::unique_names::UniqueNames;
use crate::dxil::llvm::Module;
use crate::dxil::llvm::types::{AddressSpace, I32, Type, TypeKind};
use crate::types::{Resource, Scalar, Shape, Ty, TyKind, Types};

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
    converted: FxHashMap<(Ty, VectorLayout), Type>,
    struct_names: UniqueNames,
}

impl<'a> TypeConverter<'a> {
    pub fn new(hlsl_types: &'a Types) -> TypeConverter<'a> {
        TypeConverter {
            hlsl_types,
            converted: FxHashMap::default(),
            struct_names: UniqueNames::default(),
        }
    }

    /// Returns the LLVM type for `ty`, with LLVM vectors in it.
    pub fn convert(&mut self, module: &mut Module, ty: Ty) -> Type {
        self.convert_as(module, ty, VectorLayout::LlvmVectors)
    }

    /// Returns the LLVM type for `ty`, with its vectors and matrices in the given layout.
    pub fn convert_as(&mut self, module: &mut Module, ty: Ty, layout: VectorLayout) -> Type {
        if let Some(&known) = self.converted.get(&(ty, layout)) {
            return known;
        }

        let hlsl_types = self.hlsl_types;
        let llvm_type = match hlsl_types.kind(ty) {
            // `stored` is the type in which the IR holds a scalar, such as `float` for a 32-bit
            // `half`. Types that are held alike share one LLVM type, and so one matrix struct.
            TyKind::Numeric(scalar, shape) if scalar != scalar.stored() => {
                self.convert_as(module, Ty::numeric(scalar.stored(), shape), layout)
            }
            TyKind::Numeric(scalar, shape) => self.convert_numeric(module, scalar, shape, layout),
            TyKind::Enum(id) => register_type(hlsl_types[id].underlying),
            TyKind::Array(element, length) => {
                let element = self.convert_as(module, element, layout);
                module.types.array(element, length.unwrap_or(0))
            }
            TyKind::Struct(id) => {
                let definition = &hlsl_types[id];
                let mut members = Vec::with_capacity(definition.fields.len());
                for field in &definition.fields {
                    members.push(self.convert_as(module, field.ty, layout));
                }
                self.add_struct(module, format!("struct.{}", definition.name), members)
            }
            TyKind::Resource(resource) => self.convert_resource(module, ty, resource),
            other => unreachable!("the IR has no {other:?} in memory"),
        };
        self.converted.insert((ty, layout), llvm_type);
        llvm_type
    }

    /// Returns the number of bytes that a value of type `ty` takes in memory.
    pub fn size_in_bytes(&mut self, module: &mut Module, ty: Ty, layout: VectorLayout) -> u64 {
        let llvm_type = self.convert_as(module, ty, layout);
        let (size, _) = module.size_and_align(llvm_type);
        size
    }

    /// Converts a scalar, a vector or a matrix.
    fn convert_numeric(
        &mut self,
        module: &mut Module,
        scalar: Scalar,
        shape: Shape,
        layout: VectorLayout,
    ) -> Type {
        let element = register_type(memory_scalar(scalar));
        match (shape, layout) {
            (Shape::Scalar, _) => element,
            (_, VectorLayout::ScalarArrays(_)) => module.types.array(element, shape.count().into()),
            (Shape::Vector(length), VectorLayout::LlvmVectors) => {
                let vector = TypeKind::Vector(element, length.into());
                module.types.intern(vector)
            }
            (Shape::Matrix(rows, columns), VectorLayout::LlvmVectors) => {
                let row = TypeKind::Vector(element, columns.into());
                let row = module.types.intern(row);
                let array_of_rows = module.types.array(row, rows.into());
                let name = format!("class.matrix.{}.{rows}.{columns}", scalar.name());
                self.add_struct(module, name, vec![array_of_rows])
            }
        }
    }

    /// Converts the resource type `ty`. A constant buffer is just its contents. Any other resource
    /// is a struct that holds one element, or an `i32` if the resource has no element type.
    fn convert_resource(&mut self, module: &mut Module, ty: Ty, resource: Resource) -> Type {
        if resource.holds_constants() {
            return self.convert(module, resource.element);
        }
        if resource.element == Ty::VOID {
            return self.add_struct(module, format!("struct.{}", resource.name()), vec![I32]);
        }
        let element = self.convert(module, resource.element);
        let name = format!("class.{}", self.hlsl_types.name(ty));
        self.add_struct(module, name, vec![element])
    }

    /// Adds a struct type, with a suffix on its name if that is taken. Structs from different
    /// scopes can have one name, which LLVM does not allow.
    fn add_struct(&mut self, module: &mut Module, name: String, members: Vec<Type>) -> Type {
        let name = self.struct_names.claim(name);
        module.types.named_struct(name, members)
    }
}
