//! Translates the inline SPIR-V in a function's code: calls of functions that have
//! `[[vk::ext_instruction]]`, and `vk::ext_execution_mode`. The source gives both by number.

use rspirv::grammar::{INSTRUCTION_TABLE, reflect};
use rspirv::spirv::{ExecutionMode, GlslStd450Op, Op, StorageClass, Word};

use super::emitter::Emitter;
use super::vulkan_intrinsics::{address_to_pointer, physical_pointer_type};
use crate::base::{Code, Diagnostic, Result};
use crate::ir::{self, GlobalKind, InlineId, InlineInstruction, InlineOperand, Inst, Value};
use crate::spirv::interface::resources::Handle;
use crate::spirv::module::{Id, Literal, Operand, opcode_by_number};
use crate::spirv::types::{TypedId, literal_words};
use crate::types::Ty;

impl Emitter<'_, '_> {
    /// Translates a call of a function that has `[[vk::ext_instruction]]` and returns a `ty`.
    pub fn inline_instruction(
        &mut self,
        id: InlineId,
        call: &Inst,
        ty: Ty,
    ) -> Result<Option<TypedId>> {
        let declaration = &self.b.cx.inline.instructions[id];
        self.require_input_to_interpolate(declaration, &call.args)?;
        let mut operands = self.inline_operands(declaration, &call.args)?;
        let resource = self.b.cx.types.as_resource(ty);
        let type_id = match resource {
            _ if let Some(pointee) = declaration.result_pointee => {
                self.buffer_pointer_type(pointee)?
            }
            Some(resource) => self.shared.resources.descriptor_type(self.b, resource)?,
            None => self.b.type_id(ty),
        };

        let id = if let Some(set) = &declaration.set {
            self.b
                .writer
                .emit_extended(set, declaration.opcode, type_id, operands)
        } else {
            let op = opcode_by_number(declaration.opcode, &mut operands);
            let capabilities = INSTRUCTION_TABLE.get(op).capabilities;
            self.b.writer.features.need_one_of(capabilities.into());
            if reflect::is_block_terminator(op) {
                self.end_path_with(op, operands);
                return Ok(None);
            }
            if ty == Ty::VOID {
                self.b.writer.emit_void(op, operands);
                return Ok(None);
            }
            if op.is_constant() {
                self.inline_constant(op, type_id, operands)?
            } else {
                self.b.writer.emit(op, type_id, operands)
            }
        };
        // Nothing is known of the instruction, so it may have side effects.
        self.b.writer.keep(id);
        self.b.add_inline_decorations(id, &declaration.decorations);

        if ty == Ty::VOID {
            return Ok(None);
        }
        if declaration.result_pointee.is_some() {
            return Ok(Some(self.b.op(Op::Bitcast, ty, &[id])));
        }
        let result = TypedId::new(id, ty);
        if resource.is_some() {
            self.handles
                .insert(call.result(), Handle::from_inline(self.b, result));
        }
        Ok(Some(result))
    }

    /// `InterpolateAtCentroid` and its kin need a pointer to an input variable, and a reference to
    /// an entry point's parameter points to a copy.
    fn require_input_to_interpolate(
        &mut self,
        declaration: &InlineInstruction,
        args: &[Value],
    ) -> Result<()> {
        use GlslStd450Op::{InterpolateAtCentroid, InterpolateAtOffset, InterpolateAtSample};

        if declaration.set.as_deref() == Some("GLSL.std.450")
            && let Some(InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset) =
                GlslStd450Op::from_u32(declaration.opcode)
            && let Some(&reference) = args.first()
            && self
                .b
                .cx
                .type_of(self.function, reference)
                .referent()
                .is_some()
        {
            let place = self.function.operands_of(reference, ir::Op::Access);
            let root = place.map_or(reference, |place| place[0]);
            if self.access_chain(root, &[])?.class != StorageClass::Input {
                let what = "an inline interpolation of anything but an `Input` variable";
                let error = Diagnostic::unsupported(self.b.writer.span, what);
                return Err(error
                    .help("call `EvaluateAttributeCentroid` or its kin")
                    .into());
            }
        }
        Ok(())
    }

    /// Translates each argument to the form that the instruction takes it in.
    fn inline_operands(
        &mut self,
        declaration: &InlineInstruction,
        args: &[Value],
    ) -> Result<Vec<Operand>> {
        let mut operands = Vec::new();
        for (&arg, &form) in args.iter().zip(&declaration.operands) {
            let id = match form {
                InlineOperand::Literal if let Some(bits) = self.b.cx.constants.bits(arg) => {
                    let scalar = self.value(arg).ty.element();
                    operands.extend(literal_words(scalar, bits));
                    continue;
                }
                InlineOperand::Type => self.b.type_id(self.b.cx.type_of(self.function, arg)),
                InlineOperand::Id | InlineOperand::Literal => self.inline_operand_id(arg)?,
                InlineOperand::DescriptorPointer => {
                    let handle = self.handle(arg);
                    self.shared.resources.descriptor_pointer(self.b, handle)?.id
                }
                InlineOperand::RayQuery => self.query_pointer(arg),
                InlineOperand::Address(pointee) => {
                    let address = self.value(arg);
                    let pointer_type = self.buffer_pointer_type(pointee)?;
                    address_to_pointer(self.b, address, pointer_type)
                }
            };
            operands.push(Id(id));
        }
        Ok(operands)
    }

    /// The SPIR-V pointer type of a `vk::BufferPointer` to a `pointee`.
    fn buffer_pointer_type(&mut self, pointee: Ty) -> Result<Word> {
        let stored_type = self.shared.resources.types.device_type(self.b, pointee)?;
        Ok(physical_pointer_type(self.b, pointee, stored_type))
    }

    /// Declares a constant, such as an `OpSpecConstantOp`. Those stand outside functions, and so
    /// must their operands.
    fn inline_constant(&mut self, op: Op, type_id: Word, operands: Vec<Operand>) -> Result<Word> {
        for operand in &operands {
            if let Id(id) = *operand
                && !self.b.writer.is_global(id)
            {
                let message = format!("the operands of `Op{op:?}` must be constants");
                let span = self.b.writer.span;
                return Err(Diagnostic::error(Code::NotConstant, span, message).into());
            }
        }
        Ok(self.b.writer.declare_distinct(op, Some(type_id), operands))
    }

    /// The id of a value, of a resource's descriptor, or of a pointer to what a reference names.
    fn inline_operand_id(&mut self, arg: Value) -> Result<Word> {
        let cx = self.b.cx;
        let ty = cx.type_of(self.function, arg);
        if cx.types.as_resource(ty).is_some() {
            let handle = self.handle(arg);
            return self.shared.resources.load_descriptor(self.b, handle);
        }
        if ty.referent().is_none() {
            return Ok(self.value(arg).id);
        }

        // A reference is a whole variable, or an `Access` of a part of one.
        let whole = [arg];
        let place = self
            .function
            .operands_of(arg, ir::Op::Access)
            .unwrap_or(&whole);
        let path = self.values(&place[1..]);
        if let Some(global) = place[0].as_global()
            && let GlobalKind::Resource(_) = cx.globals[global].kind
        {
            return Err(self.b.unsupported("a reference to an array of resources"));
        }
        Ok(self.access_chain(place[0], &path)?.pointer(self.b))
    }

    /// Adds an execution mode to the entry point. `op` is `OpExecutionMode`, whose operands are
    /// literals, or `OpExecutionModeId`. The first of `args` is the mode's number.
    pub fn inline_execution_mode(&mut self, op: Op, args: &[TypedId]) {
        if let Some(number) = args[0].constant_bits
            && let Some(known) = ExecutionMode::from_u32(number as Word)
        {
            self.b.enable_operand(Operand::ExecutionMode(known));
        }

        let operands = args
            .iter()
            .enumerate()
            .map(|(position, arg)| match arg.constant_bits {
                Some(bits) if position == 0 || op == Op::ExecutionMode => Literal(bits as Word),
                _ => Id(arg.id),
            });
        self.entry.modes.add_raw(self.b, op, operands);
    }
}
