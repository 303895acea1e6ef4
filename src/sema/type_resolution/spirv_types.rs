//! Makes the types of inline SPIR-V, with which a shader spells out an `OpType…` instruction.
//!
//! ```text
//! vk::SpirvType<21, 4, 4, vk::Literal<vk::integral_constant<uint, 32> >, …>
//! ```
//!
//! This is opcode 21, `OpTypeInt`, with a size and an alignment of 4 bytes. The remaining arguments
//! are the instruction's operands, and all are written as types. So a number is wrapped in a
//! *marker*, which is an empty struct that stands for it: `vk::integral_constant` for the id of a
//! constant, and `vk::Literal` of that for a literal in the instruction itself.

use crate::base::Span;
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{ObjectTemplate, TemplateArgument};
use crate::types::{Object, SpirvOperand, SpirvType, Ty, TyKind};

impl DeclChecker<'_, '_, '_> {
    /// Returns the instance of one of inline SPIR-V's templates, or `None` if the arguments do not
    /// suit it.
    pub(super) fn make_spirv_type(
        &mut self,
        template: ObjectTemplate,
        args: &[TemplateArgument],
        span: Span,
    ) -> Option<Ty> {
        use TemplateArgument::{Type, Value};

        match (template, args) {
            (ObjectTemplate::IntegralConstant, &[Type(integer), Value(value)]) => {
                let scalar = self.cx.model.underlying_scalar(integer.ty)?;
                if scalar.is_float() {
                    return None;
                }
                let constant = SpirvOperand::Constant(scalar, scalar.encode_int(value));
                Some(self.marker_for_operand(constant, span))
            }
            (ObjectTemplate::Literal, &[Type(marker)]) => {
                let SpirvOperand::Constant(scalar, bits) = self.type_as_operand(marker.ty) else {
                    return None;
                };
                Some(self.marker_for_operand(SpirvOperand::Literal(scalar, bits), span))
            }
            (ObjectTemplate::NumberedType, &[Value(number)]) => {
                let numbered = SpirvType {
                    number: Some(u32::try_from(number).ok()?),
                    ..SpirvType::default()
                };
                Some(self.cx.model.program.types.declare_spirv_type(numbered))
            }
            (ObjectTemplate::ResultId, &[Type(value)]) => {
                if !self.holds_numbers_or_spirv_types(value.ty) || value.ty == Ty::VOID {
                    return None;
                }
                let types = &mut self.cx.model.program.types;
                let result_id = SpirvType {
                    result_of: Some(types.stored(value.ty)),
                    ..SpirvType::default()
                };
                Some(types.declare_spirv_type(result_id))
            }
            (ObjectTemplate::SpirvType { is_opaque: true }, [Value(opcode), operands @ ..]) => {
                let extent = None;
                self.make_instruction_type(*opcode, extent, operands)
            }
            (
                ObjectTemplate::SpirvType { is_opaque: false },
                [Value(opcode), Value(size), Value(alignment), operands @ ..],
            ) => {
                let size = u32::try_from(*size).ok()?;
                let alignment = u32::try_from(*alignment).ok()?;
                // Without a usable size and alignment, the type is opaque.
                let extent = if size > 0 && alignment.is_power_of_two() {
                    Some((size, alignment))
                } else {
                    None
                };
                self.make_instruction_type(*opcode, extent, operands)
            }
            _ => None,
        }
    }

    /// Returns the type that an instruction declares. `extent` is its size and its alignment. The
    /// result is `None` if an operand is not a type, or if the opcode has more than 16 bits.
    fn make_instruction_type(
        &mut self,
        opcode: i64,
        extent: Option<(u32, u32)>,
        args: &[TemplateArgument],
    ) -> Option<Ty> {
        let mut operands = Vec::new();
        for arg in args {
            let TemplateArgument::Type(given) = arg else {
                return None;
            };
            // The IR holds another type in place of each of these, or none at all.
            let kind = self.types().kind(self.types().innermost(given.ty));
            if let TyKind::String
            | TyKind::Error
            | TyKind::Object(Object::RayQuery(..) | Object::Stream(..)) = kind
            {
                return None;
            }
            operands.push(self.type_as_operand(given.ty));
        }

        let opcode = u16::try_from(opcode).ok()?.into();
        let spirv_type = SpirvType {
            opcode,
            extent,
            operands,
            ..SpirvType::default()
        };
        Some(self.cx.model.program.types.declare_spirv_type(spirv_type))
    }

    /// Returns the marker that stands for a constant or a literal. Equal operands share a marker.
    fn marker_for_operand(&mut self, operand: SpirvOperand, span: Span) -> Ty {
        for &(marker, known) in &self.cx.model.builtins.spirv_operands {
            if known == operand {
                return marker;
            }
        }

        let marker = self
            .cx
            .define_builtin_struct("vk::integral_constant", &[], span);
        self.cx
            .model
            .builtins
            .spirv_operands
            .push((marker, operand));
        marker
    }

    /// Returns the operand that a type argument gives: a marker's number, or else the type itself.
    fn type_as_operand(&mut self, ty: Ty) -> SpirvOperand {
        for &(marker, operand) in &self.cx.model.builtins.spirv_operands {
            if marker == ty {
                return operand;
            }
        }
        SpirvOperand::Type(self.cx.model.program.types.stored(ty))
    }
}
