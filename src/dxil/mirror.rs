//! The LLVM types that stand for HLSL's: in metadata, and in the memory that one shader hands to another.

use rustc_hash::FxHashMap;

use super::llvm::types::I32;
use super::llvm::{AddressSpace, Module, Type, TypeKind};
use super::translate::{in_memory, register_type};
use super::unique_names::UniqueNames;
use crate::types::{Shape, Ty, TyKind, Types};

/// How vectors and matrices are spelt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// As vectors, and as a struct of rows. Only a library's code may use these.
    Vectors,
    /// Each as one array of scalars, for a mesh payload in this address space. The op that takes the payload is named
    /// after its struct, so each space has its own.
    Arrays(AddressSpace),
}

#[derive(Clone)]
pub struct TypeMirror<'a> {
    pub source: &'a Types,
    known: FxHashMap<(Ty, Form), Type>,
    names: UniqueNames,
}

impl<'a> TypeMirror<'a> {
    pub fn new(source: &'a Types) -> TypeMirror<'a> {
        TypeMirror {
            source,
            known: FxHashMap::default(),
            names: UniqueNames::default(),
        }
    }

    pub fn mirror(&mut self, module: &mut Module, ty: Ty) -> Type {
        self.in_form(module, ty, Form::Vectors)
    }

    pub fn in_form(&mut self, module: &mut Module, ty: Ty, form: Form) -> Type {
        if let Some(&known) = self.known.get(&(ty, form)) {
            return known;
        }
        let source = self.source;
        let mirrored = match source.kind(ty) {
            TyKind::Numeric(scalar, shape) if scalar != scalar.stored() => {
                self.in_form(module, Ty::numeric(scalar.stored(), shape), form)
            }
            TyKind::Numeric(scalar, shape) => {
                let lane = register_type(in_memory(scalar));
                match (shape, form) {
                    (Shape::Scalar, _) => lane,
                    (_, Form::Arrays(_)) => module.types.array(lane, shape.count().into()),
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
                let element = self.in_form(module, element, form);
                module.types.array(element, length.unwrap_or(0))
            }
            TyKind::Struct(id) => {
                let members = source[id]
                    .fields
                    .iter()
                    .map(|field| self.in_form(module, field.ty, form))
                    .collect();
                self.named(module, format!("struct.{}", source[id].name), members)
            }
            TyKind::Resource(resource) if resource.holds_constants() => {
                self.mirror(module, resource.element)
            }
            TyKind::Resource(resource) if resource.element == Ty::VOID => {
                self.named(module, format!("struct.{}", resource.name()), vec![I32])
            }
            TyKind::Resource(resource) => {
                let element = self.mirror(module, resource.element);
                self.named(module, format!("class.{}", source.name(ty)), vec![element])
            }
            other => unreachable!("the IR has no {other:?} in memory"),
        };
        self.known.insert((ty, form), mirrored);
        mirrored
    }

    /// The bytes that a value takes in memory.
    pub fn size(&mut self, module: &mut Module, ty: Ty, form: Form) -> u64 {
        let mirrored = self.in_form(module, ty, form);
        module.layout(mirrored).0
    }

    /// Structs from different scopes can have one name, which LLVM does not allow.
    fn named(&mut self, module: &mut Module, name: String, members: Vec<Type>) -> Type {
        module.types.named(self.names.claim(name), members)
    }
}
