//! Lowers a call of a function that has `[[vk::ext_instruction]]`, and so stands for one SPIR-V
//! instruction. Each argument becomes an operand, in the form that its parameter asks for.

use super::functions::CopyBacks;
use super::known_instructions;
use crate::base::{Diagnostic, Span};
use crate::builtins::attributes::Attribute;
use crate::ir::{Args, InlineInstruction, InlineOperand, Op, Value};
use crate::lower::access_paths::PathRoot;
use crate::lower::function_lowerer::FunctionLowerer;
use crate::lower::spirv_attributes;
use crate::sema::tree::{Argument, Call, CheckedAttribute, Direction, Function, Param};
use crate::types::{Object, Scalar, Ty};

impl<'a> FunctionLowerer<'_, '_, 'a> {
    /// `attribute` is the function's `[[vk::ext_instruction(opcode, "set")]]`.
    pub(super) fn spirv_instruction_call(
        &mut self,
        function: &Function<'a>,
        attribute: &CheckedAttribute,
        call: &Call<'a>,
        ty: Ty,
        span: Span,
    ) -> Value {
        let mut values = Args::new();
        let mut operands = Vec::new();
        let mut copy_backs = CopyBacks::new();
        for (param, argument) in function.params.iter().zip(call.args) {
            let (value, operand) = self.spirv_operand(param, argument, &mut copy_backs);
            values.push(value);
            operands.push(operand);
        }

        // Besides the name of the set, the attribute may hold types that the checker has added.
        for operand in attribute.others {
            if operand.ty != Ty::STRING {
                let operand_type = self.ir_type(operand.ty);
                values.push(self.undefined(operand_type));
                operands.push(InlineOperand::Type);
            }
        }

        spirv_attributes::require_for_function(self.b.cx, function);
        let instruction_set = spirv_attributes::string_arguments(attribute).pop();
        let instruction = InlineInstruction {
            opcode: attribute.integers[0],
            set: instruction_set.filter(|name| !name.is_empty()),
            operands,
            result_pointee: self.pointee(function.result),
            decorations: self
                .module
                .decorations(self.b.cx, function.specifiers.attributes),
        };
        if let Some(op) = known_instructions::pure_op(&mut self.b, &instruction, &values, ty) {
            return self.at(span).emit(op, &values, ty);
        }
        let op = Op::Inline(self.b.cx.inline.instructions.push(instruction));
        let inst = self.at(span).call(op, &values, ty);
        self.finish_call(inst, &copy_backs)
    }

    /// An argument that is not `in`, or that has `[[vk::ext_reference]]`, becomes a pointer.
    fn spirv_operand(
        &mut self,
        param: &Param,
        argument: &Argument<'a>,
        copy_backs: &mut CopyBacks<'a>,
    ) -> (Value, InlineOperand) {
        let attributes = param.specifiers.attributes;
        let is_pointer =
            argument.direction != Direction::In || attributes.has(Attribute::Reference);
        let types = &self.b.cx.types;

        // The IR holds resources and ray queries as values. The back end finds their variables.
        let operand = if let Some(Object::RayQuery(..)) = types.as_object(argument.ty) {
            InlineOperand::RayQuery
        } else if is_pointer && types.as_resource(argument.ty).is_some() {
            InlineOperand::DescriptorPointer
        } else if is_pointer {
            return self.spirv_pointer_operand(argument, copy_backs);
        } else if attributes.has(Attribute::Literal) {
            InlineOperand::Literal
        } else if let Some(pointee) = self.pointee(argument.ty) {
            InlineOperand::Address(pointee)
        } else {
            InlineOperand::Id
        };
        (self.value(argument.expr), operand)
    }

    /// The instruction may be an atomic, so it never gets a copy of what other threads can see.
    fn spirv_pointer_operand(
        &mut self,
        argument: &Argument<'a>,
        copy_backs: &mut CopyBacks<'a>,
    ) -> (Value, InlineOperand) {
        let output = self.output_argument(argument);
        let ty = self.ir_type(argument.ty);
        if let Some(reference) = self.reference_to(&output.path)
            && self.b.ty(reference) == ty.reference()
        {
            return (reference, InlineOperand::Id);
        }

        let path = &output.path;
        let unsupported = match path.root {
            PathRoot::Address(address)
                if path.is_whole() && path.ty == ty && has_one_layout(ty) =>
            {
                return (address.byte(&mut self.b), InlineOperand::Address(ty));
            }
            PathRoot::Address(_) => Some("a reference to this part of a buffer pointer's target"),
            PathRoot::Texel(_) => Some("a reference to a texel"),
            PathRoot::Memory(_) | PathRoot::Value(_) => None,
        };
        if let Some(feature) = unsupported
            && argument.direction == Direction::In
        {
            let error = Diagnostic::unsupported(argument.expr.span, feature);
            self.module.diagnostics.push(error);
        }
        let copy = self.pass_copy(output, ty, argument.direction, copy_backs);
        (copy, InlineOperand::Id)
    }

    /// The target of a type that is a `vk::BufferPointer`.
    fn pointee(&mut self, ty: Ty) -> Option<Ty> {
        let Some(Object::Pointer(pointee, _)) = self.b.cx.types.as_object(ty) else {
            return None;
        };
        Some(self.ir_type(pointee))
    }
}

/// Whether values of a type have the same SPIR-V type in a buffer as outside one.
fn has_one_layout(ty: Ty) -> bool {
    ty.is_numeric() && !ty.is_matrix() && ty.element() != Scalar::Bool
}
