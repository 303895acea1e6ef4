//! Declares the SPIR-V type that values of each IR type have.
//!
//! These types have no offsets or strides, so they serve SSA values and the variables that only
//! the shader sees. The types in buffers come from [`super::buffer_layout`].

use rspirv::spirv::{Capability, Decoration, Op, StorageClass, Word};

use super::builder::Builder;
use super::constants::literal_words;
use super::image_types;
use super::shapes::{ADDRESS_HALVES, is_scalar_or_vector};
use crate::base::limits;
use crate::spirv::module::{Id, Literal, composite, id_operands, opcode_by_number};
use crate::types::{Scalar, SpirvOperand, SpirvType, StructId, Ty, TyKind, Types};

/// A struct's name in the module. As in DXC, an instance of a template has the template's name.
pub fn struct_name(types: &Types, id: StructId) -> &str {
    types[id].name.split('<').next().unwrap_or_default()
}

impl Builder<'_> {
    /// The SPIR-V type of values of the IR type `ty`. It is declared on first use.
    pub fn type_id(&mut self, ty: Ty) -> Word {
        if let Some(&known) = self.type_ids.get(&ty) {
            return known;
        }
        let id = self.declare_type(ty);
        self.type_ids.insert(ty, id);
        id
    }

    fn declare_type(&mut self, ty: Ty) -> Word {
        let types = &self.cx.types;
        match types.kind(ty) {
            TyKind::Numeric(Scalar::Address, _) => self.type_id(ADDRESS_HALVES),
            TyKind::Numeric(scalar, shape) if shape.count() == 1 => self.scalar_type(scalar),
            TyKind::Numeric(scalar, shape) if is_scalar_or_vector(ty) => {
                let element = self.scalar_type(scalar);
                composite::vector_type(&mut self.writer, element, shape.count().into())
            }
            TyKind::Numeric(scalar, shape) if ty.is_long_vector() => {
                let element = self.scalar_type(scalar);
                self.array_type(element, Some(shape.count().into()))
            }
            TyKind::Numeric(scalar, shape) => {
                let row = self.type_id(types.part(ty, 0));
                let (rows, _) = shape.grid();
                if scalar.is_float() {
                    self.writer
                        .declare(Op::TypeMatrix, None, &[Id(row), Literal(rows.into())])
                } else {
                    // SPIR-V has matrices only of floats.
                    self.array_type(row, Some(rows.into()))
                }
            }
            TyKind::Array(element, length) => {
                let element = self.type_id(element);
                self.array_type(element, length)
            }
            TyKind::Struct(id) => self.value_struct_type(id),
            TyKind::Spirv(index) => self.inline_type(types.spirv_type(index)),
            // Only inline SPIR-V gives a value or a part of a type that is a resource.
            TyKind::Resource(resource) => match image_types::opaque_type(self, resource) {
                Ok(id) => id,
                Err(error) => {
                    self.writer.defer_error(*error);
                    self.type_id(Ty::UINT)
                }
            },
            TyKind::Void => self.writer.declare(Op::TypeVoid, None, &[]),
            other => unreachable!("no value has the type {other:?}"),
        }
    }

    fn scalar_type(&mut self, scalar: Scalar) -> Word {
        if scalar == Scalar::Bool {
            return self.writer.declare(Op::TypeBool, None, &[]);
        }
        let bits = scalar.bits();
        match (scalar.is_float(), bits) {
            (true, 16) => self.writer.need_capability(Capability::Float16),
            (true, 64) => self.writer.need_capability(Capability::Float64),
            (false, 16) => self.writer.need_capability(Capability::Int16),
            (false, 64) => self.writer.need_capability(Capability::Int64),
            _ => {}
        }
        if scalar.is_float() {
            self.writer.declare(Op::TypeFloat, None, &[Literal(bits)])
        } else {
            let signedness = Literal(scalar.is_signed().into());
            self.writer
                .declare(Op::TypeInt, None, &[Literal(bits), signedness])
        }
    }

    fn value_struct_type(&mut self, id: StructId) -> Word {
        let types = &self.cx.types;
        let fields = &types[id].fields;
        let members: Vec<Word> = fields.iter().map(|field| self.type_id(field.ty)).collect();

        let struct_type = self.struct_type(&members, struct_name(types, id));
        for (index, field) in (0..).zip(fields) {
            self.writer.name_member(struct_type, index, &field.name);
            // Unlike in a buffer, every field has a member, so the two have the same index.
            self.add_field_decorations(struct_type, index, id, index);
        }
        struct_type
    }

    /// The type that a `vk::SpirvType` or a `vk::SpirvOpaqueType` spells out.
    fn inline_type(&mut self, ty: &SpirvType) -> Word {
        if let Some(value) = ty.result_of {
            return self.type_id(value);
        }
        // A `vk::ext_type<N>` that still has its number here was never given a definition.
        if let Some(number) = ty.number {
            self.writer
                .defer_error(SpirvType::undefined(number, self.writer.span));
            return self.type_id(Ty::UINT);
        }

        let mut operands = Vec::new();
        for &operand in &ty.operands {
            match operand {
                SpirvOperand::Type(ty) => operands.push(Id(self.type_id(ty))),
                SpirvOperand::Constant(scalar, bits) => {
                    operands.push(Id(self.scalar(scalar, bits).id))
                }
                SpirvOperand::Literal(scalar, bits) => operands.extend(literal_words(scalar, bits)),
            }
        }
        let op = opcode_by_number(ty.opcode, &mut operands);
        self.writer.declare(op, None, &operands)
    }

    /// An array type without a stride. Without a length it is a runtime array.
    pub fn array_type(&mut self, element: Word, length: Option<u32>) -> Word {
        let Some(length) = length else {
            return self
                .writer
                .declare(Op::TypeRuntimeArray, None, &[Id(element)]);
        };
        let length = self.uint(length);
        self.writer
            .declare(Op::TypeArray, None, &[Id(element), Id(length)])
    }

    /// A new struct type, distinct from any other with the same members.
    pub fn struct_type(&mut self, members: &[Word], name: &str) -> Word {
        self.writer
            .enforce_limit(limits::SPIRV_MEMBERS, members.len());
        let id = self
            .writer
            .declare_distinct(Op::TypeStruct, None, id_operands(members));
        self.writer.name(id, name);
        id
    }

    /// Declares a variable that holds a value in the value's own type.
    pub fn variable(&mut self, class: StorageClass, ty: Ty, initializer: Option<Word>) -> Word {
        let type_id = self.type_id(ty);
        let variable = self.writer.variable(class, type_id, initializer);
        self.relax_precision(variable, ty);
        variable
    }

    /// Whether the type holds min-precision numbers, such as `min16float`, and nothing else.
    pub fn is_min_precision(&self, ty: Ty) -> bool {
        match self.cx.types.innermost(ty).as_numeric() {
            Some((scalar, _)) => scalar.is_min_precision(),
            None => false,
        }
    }

    /// Decorates a value or a variable with `RelaxedPrecision` if its type is a min-precision one.
    pub fn relax_precision(&mut self, id: Word, ty: Ty) {
        if self.is_min_precision(ty) {
            self.writer.decorate(id, Decoration::RelaxedPrecision);
        }
    }
}
