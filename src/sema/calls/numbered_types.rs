//! Defines the `vk::ext_type<N>` types of inline SPIR-V, which are defined by a call.
//!
//! ```text
//! [[vk::ext_type_def(0, 21)]]    // type number 0 is declared by opcode 21, OpTypeInt
//! void defineInt([[vk::ext_literal]] int bits, [[vk::ext_literal]] int isSigned);
//!
//! defineInt(12, 0);              // from here on, vk::ext_type<0> is `OpTypeInt 12 0`
//! ```
//!
//! The call's arguments become the operands of the instruction that declares the type.

use crate::base::Code;
use crate::builtins::attributes::Attribute;
use crate::sema::context::CheckResult;
use crate::sema::expressions::ExprChecker;
use crate::sema::tree::{CheckedAttribute, Expr, ExprKind, Param};
use crate::types::{SpirvOperand, SpirvType, TyKind};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Defines a type from a call of a function whose `attribute` is
    /// `[[vk::ext_type_def(number, opcode)]]`.
    pub(super) fn define_numbered_type(
        &mut self,
        attribute: &CheckedAttribute,
        params: &[Param],
        args: &[&'a Expr<'a>],
    ) -> CheckResult<()> {
        let mut operands = Vec::new();
        for (param, &arg) in params.iter().zip(args) {
            operands.push(self.numbered_type_operand(param, arg)?);
        }

        let number = attribute.integers[0];
        let Ok(opcode) = u16::try_from(attribute.integers[1]) else {
            let message = "an opcode has 16 bits";
            return self
                .cx
                .error(Code::InvalidAttribute, attribute.span, message);
        };
        let definition = SpirvType {
            opcode: opcode.into(),
            operands,
            ..SpirvType::default()
        };
        let types = &mut self.cx.model.program.types;
        types.define_numbered_spirv_type(number, definition);
        Ok(())
    }

    /// Returns the operand that one argument gives. A parameter of a SPIR-V type gives that type.
    /// Any other parameter gives the value of its argument, which must be a constant scalar.
    fn numbered_type_operand(
        &mut self,
        param: &Param,
        arg: &'a Expr<'a>,
    ) -> CheckResult<SpirvOperand> {
        if let TyKind::Spirv(index) = self.types().kind(param.ty) {
            // Only a `vk::ext_type<N>` that has not been defined yet still has its number.
            if let Some(number) = self.types().spirv_type(index).number {
                return self.cx.fail(SpirvType::undefined(number, arg.span));
            }
            return Ok(SpirvOperand::Type(param.ty));
        }

        let converted = self.cx.convert_implicitly(arg, param.ty)?;
        let constant = self.fold_to_scalar(converted)?;
        let ExprKind::Constant(bits) = constant.kind else {
            unreachable!("a folded scalar is a constant")
        };
        let scalar = self.cx.model.program.types.stored(constant.ty).element();
        if param.specifiers.attributes.has(Attribute::Literal) {
            Ok(SpirvOperand::Literal(scalar, bits))
        } else {
            Ok(SpirvOperand::Constant(scalar, bits))
        }
    }
}
