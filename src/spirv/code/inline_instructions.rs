//! Translates the inline SPIR-V in a function's code: calls of functions that have
//! `[[vk::ext_instruction]]`, and `vk::ext_execution_mode`. The source gives both by number.

use rspirv::grammar::{INSTRUCTION_TABLE, reflect};
use rspirv::spirv::{ExecutionMode, Op, Word};

use super::emitter::Emitter;
use crate::base::Result;
use crate::ir::{self, Flags, GlobalId, GlobalKind, InlineId, InlineInstruction, Inst, Value};
use crate::spirv::interface::resources::Handle;
use crate::spirv::module::{Id, Literal, Operand, opcode_by_number};
use crate::spirv::types::shapes::indexed_type;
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
        let mut operands = self.inline_operands(declaration, &call.args)?;
        let resource = self.b.cx.types.as_resource(ty);
        let type_id = match resource {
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
            self.b.writer.emit(op, type_id, operands)
        };
        // Nothing is known of the instruction, so it may have side effects.
        self.b.writer.keep(id);
        self.b.add_inline_decorations(id, &declaration.decorations);

        if ty == Ty::VOID {
            return Ok(None);
        }
        let result = TypedId::new(id, ty);
        if resource.is_some() {
            self.handles
                .insert(call.result(), Handle::from_inline(self.b, result));
        }
        Ok(Some(result))
    }

    /// The argument of a `[[vk::ext_literal]]` parameter is written in place. Any other is an id.
    fn inline_operands(
        &mut self,
        declaration: &InlineInstruction,
        args: &[Value],
    ) -> Result<Vec<Operand>> {
        let mut operands = Vec::new();
        for (&arg, &is_literal) in args.iter().zip(&declaration.literals) {
            if is_literal && let Some(bits) = self.b.cx.constants.bits(arg) {
                let scalar = self.value(arg).ty.element();
                operands.extend(literal_words(scalar, bits));
            } else {
                operands.push(Id(self.inline_operand_id(arg)?));
            }
        }
        Ok(operands)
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
            return self.pointer_to_descriptor(global, &path);
        }
        Ok(self.access_chain(place[0], &path)?.pointer(self.b))
    }

    /// A pointer to a resource, or to the element at `path` of an array of resources.
    fn pointer_to_descriptor(&mut self, global: GlobalId, path: &[TypedId]) -> Result<Word> {
        let cx = self.b.cx;
        let ty = indexed_type(&cx.types, cx.globals[global].ty, path.len());
        if cx.types.as_resource(ty).is_none() {
            return Err(self.b.unsupported("a reference to an array of resources"));
        }
        let handle = Handle::declared(self.b, global, path, Flags::empty());
        Ok(self.shared.resources.descriptor_pointer(self.b, handle)?.id)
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
