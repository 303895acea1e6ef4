//! Writes what stands outside the bodies of functions: types, constants, variables, names,
//! decorations, execution modes and entry points.

use rspirv::spirv::{Decoration, ExecutionModel, Op, StorageClass, Word};

use super::Writer;
use crate::base::limits;
use crate::spirv::module::extensions;
use crate::spirv::module::instruction::{Id, Literal, Operand, id_operands, string_operand};

impl Writer {
    /// Declares a type or a constant, or returns the equal one that this method declared earlier.
    /// A constant has a `ty`, and a type has none.
    pub fn declare(&mut self, op: Op, ty: Option<Word>, operands: &[Operand]) -> Word {
        self.intern(None, op, ty, operands, |writer| {
            writer.declare_distinct(op, ty, operands.to_vec())
        })
    }

    /// Declares a type or a constant that is never shared, so that the caller can decorate it.
    pub fn declare_distinct(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let (id, instruction) = self.definition(op, ty, operands);
        self.ids[id as usize].is_global = true;
        self.globals.push(instruction);
        id
    }

    /// Declares a type as [`Writer::declare`] does, and names the type if it is new.
    pub fn named_type(&mut self, op: Op, operands: &[Operand], name: &str) -> Word {
        self.intern(None, op, None, operands, |writer| {
            let id = writer.declare_distinct(op, None, operands.to_vec());
            writer.name(id, name);
            id
        })
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Word) -> Word {
        self.declare(
            Op::TypePointer,
            None,
            &[Literal(class as Word), Id(pointee)],
        )
    }

    /// Declares a variable that holds a `ty`. One of the `Function` class goes into the open
    /// function, and any other is global.
    pub fn variable(&mut self, class: StorageClass, ty: Word, initializer: Option<Word>) -> Word {
        let pointer_type = self.pointer_type(class, ty);
        let mut operands = vec![Literal(class as Word)];
        if let Some(initializer) = initializer {
            operands.push(Id(initializer));
        }

        let (id, instruction) = self.definition(Op::Variable, Some(pointer_type), operands);
        if class == StorageClass::Function {
            self.function.variables.push(instruction);
        } else {
            self.ids[id as usize].is_global = true;
            self.ids[id as usize].global_class = Some(class);
            self.globals.push(instruction);
        }
        id
    }

    pub fn untyped_pointer_type(&mut self, class: StorageClass) -> Word {
        self.declare(Op::TypeUntypedPointerKHR, None, &[Literal(class as Word)])
    }

    /// Declares a global variable that has no type. Each access says what it takes it for.
    pub fn untyped_variable(&mut self, class: StorageClass) -> Word {
        let pointer_type = self.untyped_pointer_type(class);
        let operands = vec![Literal(class as Word)];
        let id = self.declare_distinct(Op::UntypedVariableKHR, Some(pointer_type), operands);
        self.ids[id as usize].global_class = Some(class);
        id
    }

    /// Declares an `OpString`.
    pub fn string(&mut self, text: &str) -> Word {
        let (id, instruction) = self.definition(Op::String, None, vec![string_operand(text)]);
        self.strings.push(instruction);
        id
    }

    pub fn name(&mut self, id: Word, name: impl Into<String>) {
        let instruction = self.instruction(Op::Name, vec![Id(id), string_operand(name)]);
        self.names.push(instruction);
    }

    pub fn name_member(&mut self, struct_type: Word, member: u32, name: &str) {
        let operands = vec![Id(struct_type), Literal(member), string_operand(name)];
        let instruction = self.instruction(Op::MemberName, operands);
        self.names.push(instruction);
    }

    /// Adds an annotation instruction, such as `OpDecorateId`, that has no method of its own.
    pub fn annotate(&mut self, op: Op, operands: Vec<Operand>) {
        let instruction = self.instruction(op, operands);
        self.decorations.push(instruction);
    }

    /// Adds a decoration without operands, unless the id has it already.
    pub fn decorate(&mut self, id: Word, decoration: Decoration) {
        if self.decorated.insert((id, decoration)) {
            self.annotate(Op::Decorate, vec![Id(id), Literal(decoration as Word)]);
        }
    }

    pub fn decorate_with(&mut self, id: Word, decoration: Decoration, value: u32) {
        let operands = vec![Id(id), Literal(decoration as Word), Literal(value)];
        self.annotate(Op::Decorate, operands);
    }

    pub fn decorate_with_text(&mut self, id: Word, decoration: Decoration, text: String) {
        self.need_extension(extensions::HLSL_FUNCTIONALITY);
        let operands = vec![Id(id), Literal(decoration as Word), string_operand(text)];
        self.annotate(Op::DecorateString, operands);
    }

    pub fn decorate_member(&mut self, struct_type: Word, member: u32, decoration: Decoration) {
        let operands = vec![
            Id(struct_type),
            Literal(member),
            Literal(decoration as Word),
        ];
        self.annotate(Op::MemberDecorate, operands);
    }

    pub fn decorate_member_with(
        &mut self,
        struct_type: Word,
        member: u32,
        decoration: Decoration,
        value: u32,
    ) {
        let decoration = Literal(decoration as Word);
        let operands = vec![Id(struct_type), Literal(member), decoration, Literal(value)];
        self.annotate(Op::MemberDecorate, operands);
    }

    /// Gives an entry point's function an execution mode, unless it has an equal one already.
    /// `op` is `OpExecutionMode` or `OpExecutionModeId`, and the first operand is the mode.
    pub fn execution_mode(
        &mut self,
        op: Op,
        function: Word,
        mode_operands: impl Iterator<Item = Operand>,
    ) {
        let operands: Vec<Operand> = [Id(function)].into_iter().chain(mode_operands).collect();
        for operand in &operands {
            if let Id(id) = *operand {
                self.keep(id);
            }
        }
        let instruction = self.instruction(op, operands);
        self.execution_modes.insert(instruction);
    }

    /// Declares an entry point. `interface` holds the global variables that it lists.
    pub fn entry_point(
        &mut self,
        model: ExecutionModel,
        function: Word,
        name: &str,
        interface: &[Word],
    ) {
        let mut operands = vec![Literal(model as Word), Id(function), string_operand(name)];
        operands.extend(id_operands(interface));
        // `Writer::instruction` counts the words of a string only if it is the last operand. Here
        // they are the opcode, one for each operand, and one more for each four bytes of the name.
        self.enforce_limit(limits::SPIRV_WORDS, 1 + operands.len() + name.len() / 4);

        let instruction = self.instruction(Op::EntryPoint, operands);
        self.entry_points.push(instruction);
    }
}
