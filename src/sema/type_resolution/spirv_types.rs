//! Makes the types of inline SPIR-V: `vk::SpirvType`, `vk::ext_type` and their operands.

use crate::base::Span;
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{ObjectTemplate, TemplateArgument};
use crate::types::{SpirvOperand, SpirvType, Ty};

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
        let word = |number: i64| u32::try_from(number).ok();
        let (opcode, extent, operands) = match (template, args) {
            (ObjectTemplate::IntegralConstant, &[Type(ty), Value(number)]) => {
                let scalar = self
                    .cx
                    .model
                    .underlying_scalar(ty.ty)
                    .filter(|scalar| !scalar.is_float())?;
                return Some(self.operand_marker(
                    SpirvOperand::Constant(scalar, scalar.encode_int(number)),
                    span,
                ));
            }
            (ObjectTemplate::Literal, &[Type(constant)]) => {
                let SpirvOperand::Constant(scalar, bits) = self.spirv_operand(constant.ty) else {
                    return None;
                };
                return Some(self.operand_marker(SpirvOperand::Literal(scalar, bits), span));
            }
            (ObjectTemplate::NumberedType, &[Value(number)]) => {
                let numbered = SpirvType {
                    number: Some(word(number)?),
                    ..SpirvType::default()
                };
                return Some(self.cx.model.program.types.declare_spirv_type(numbered));
            }
            (
                ObjectTemplate::SpirvType { is_opaque: true },
                &[Value(opcode), ref operands @ ..],
            ) => (opcode, None, operands),
            (
                ObjectTemplate::SpirvType { .. },
                &[
                    Value(opcode),
                    Value(size),
                    Value(alignment),
                    ref operands @ ..,
                ],
            ) => {
                let extent = (word(size)?, word(alignment)?);
                (
                    opcode,
                    Some(extent)
                        .filter(|&(size, alignment)| size > 0 && alignment.is_power_of_two()),
                    operands,
                )
            }
            _ => return None,
        };
        let operand = |arg: &TemplateArgument| {
            if let Type(ty) = arg {
                Some(self.spirv_operand(ty.ty))
            } else {
                None
            }
        };
        let operands = operands.iter().map(operand).collect::<Option<_>>()?;
        let opcode = u16::try_from(opcode).ok()?.into();
        Some(self.cx.model.program.types.declare_spirv_type(SpirvType {
            number: None,
            opcode,
            extent,
            operands,
        }))
    }

    /// An empty struct that stands for a number among a `vk::SpirvType`'s arguments.
    fn operand_marker(&mut self, operand: SpirvOperand, span: Span) -> Ty {
        if let Some(&(ty, _)) = self
            .cx
            .model
            .builtins
            .spirv_operands
            .iter()
            .find(|known| known.1 == operand)
        {
            return ty;
        }
        let ty = self
            .cx
            .define_builtin_struct("vk::integral_constant", &[], span);
        self.cx.model.builtins.spirv_operands.push((ty, operand));
        ty
    }

    fn spirv_operand(&mut self, ty: Ty) -> SpirvOperand {
        let known = self
            .cx
            .model
            .builtins
            .spirv_operands
            .iter()
            .find(|known| known.0 == ty)
            .map(|known| known.1);
        known.unwrap_or_else(|| SpirvOperand::Type(self.cx.model.program.types.stored(ty)))
    }
}
