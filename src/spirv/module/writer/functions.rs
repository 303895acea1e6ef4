//! Writes the body of a function, and encodes its live instructions when the function ends.

use rspirv::dr::Instruction;
use rspirv::spirv::{Decoration, FunctionControl, Op, StorageClass, Word};

use super::{IdInfo, Writer, is_live, propagate_uses};
use crate::spirv::module::debug_marks::{DebugMark, PlacedMark};
use crate::spirv::module::instruction::{Id, IdList, Literal, Operand, encode, operand_ids};

/// Names an instruction of the open function, so that its operands can be changed later.
#[derive(Clone, Copy)]
pub struct InstructionPosition(usize);

/// A global variable that a function uses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct UsedVariable {
    pub id: Word,
    pub class: StorageClass,
}

impl Writer {
    /// Starts a function and its first block. Returns the ids of the function and its parameters.
    pub fn open_function(&mut self, result_type: Word, parameter_types: &[Word]) -> (Word, IdList) {
        let function_type = self.function_type(result_type, parameter_types);
        let control = Literal(FunctionControl::NONE.bits());
        let function = self.emit(Op::Function, result_type, vec![control, Id(function_type)]);
        self.keep(function);
        (function, self.open_body(parameter_types))
    }

    /// Starts a `DontInline` function, whose calls have already named it `id`. Returns the ids of
    /// its parameters.
    pub fn open_subroutine(
        &mut self,
        id: Word,
        result_type: Word,
        parameter_types: &[Word],
    ) -> IdList {
        let function_type = self.function_type(result_type, parameter_types);
        let control = Literal(FunctionControl::DONT_INLINE.bits());
        let mut header = self.instruction(Op::Function, vec![control, Id(function_type)]);
        header.result_type = Some(result_type);
        header.result_id = Some(id);
        self.function.body.push(header);
        self.keep(id);
        self.open_body(parameter_types)
    }

    fn function_type(&mut self, result_type: Word, parameter_types: &[Word]) -> Word {
        let mut signature = vec![Id(result_type)];
        signature.extend(parameter_types.iter().map(|&ty| Id(ty)));
        self.declare(Op::TypeFunction, None, &signature)
    }

    /// Writes a function's parameters, starts its first block, and returns the parameters' ids.
    fn open_body(&mut self, parameter_types: &[Word]) -> IdList {
        let mut parameters = IdList::new();
        for &ty in parameter_types {
            let parameter = self.emit(Op::FunctionParameter, ty, Vec::new());
            self.keep(parameter);
            parameters.push(parameter);
        }

        let label = self.new_id();
        self.open_block(label);
        parameters
    }

    /// The label of the open block. After a terminator there is none, and the code that would
    /// follow is unreachable.
    pub fn current_block(&self) -> Option<Word> {
        self.function.block
    }

    pub fn open_block(&mut self, label: Word) {
        let mut instruction = self.instruction(Op::Label, Vec::new());
        instruction.result_id = Some(label);
        self.function.body.push(instruction);
        self.keep(label);
        self.function.block = Some(label);
    }

    /// Ends the open block with a terminator, and returns the block's label.
    pub fn terminate(&mut self, op: Op, operands: Vec<Operand>) -> Word {
        self.emit_void(op, operands);
        self.function
            .block
            .take()
            .expect("a terminator ends an open block")
    }

    /// Writes an instruction that has a result. It is dropped if nothing uses or keeps the result.
    pub fn emit(&mut self, op: Op, ty: Word, operands: Vec<Operand>) -> Word {
        let (id, instruction) = self.definition(op, Some(ty), operands);
        self.function.body.push(instruction);
        if self.precise && is_contractible(op) {
            self.decorate(id, Decoration::NoContraction);
        }
        id
    }

    /// Writes an instruction that has no result. It is never dropped.
    pub fn emit_void(&mut self, op: Op, operands: Vec<Operand>) {
        let instruction = self.instruction(op, operands);
        self.function.body.push(instruction);
    }

    /// Writes a pure instruction, or reuses an equal one that this method wrote in the same block.
    pub fn emit_pure(&mut self, op: Op, ty: Word, operands: &[Operand]) -> Word {
        let block = self
            .current_block()
            .expect("an instruction goes into an open block");
        self.intern(Some(block), op, Some(ty), operands, |writer| {
            writer.emit(op, ty, operands.to_vec())
        })
    }

    /// Writes an instruction of an extended set, such as `GLSL.std.450`.
    pub fn emit_extended(
        &mut self,
        set: &str,
        opcode: Word,
        ty: Word,
        args: impl IntoIterator<Item = Operand>,
    ) -> Word {
        let set = self.import(set);
        let operands = [Id(set), Literal(opcode)].into_iter().chain(args).collect();
        self.emit(Op::ExtInst, ty, operands)
    }

    /// The id of an extended instruction set.
    fn import(&mut self, set: &str) -> Word {
        if let Some(&(_, id)) = self.imports.iter().find(|(name, _)| name == set) {
            return id;
        }
        let id = self.new_id();
        self.imports.push((set.into(), id));
        id
    }

    /// Puts a debug mark before the next instruction. The value that the mark names stays alive.
    pub fn add_debug_mark(&mut self, mark: DebugMark) {
        if let Some(update) = &mark.update {
            self.keep(update.id);
        }
        self.function
            .debug_marks
            .push((self.function.body.len(), mark));
    }

    /// The position of the instruction that was just written.
    pub fn last_position(&self) -> InstructionPosition {
        InstructionPosition(self.function.body.len() - 1)
    }

    pub fn operands_at(&mut self, position: InstructionPosition) -> &mut Vec<Operand> {
        &mut self.function.body[position.0].operands
    }

    /// Ends the open function. Returns the global variables that it uses or that were kept for it,
    /// in the order of their ids.
    pub fn close_function(&mut self) -> Vec<UsedVariable> {
        self.emit_void(Op::FunctionEnd, Vec::new());
        propagate_uses(&self.function.body, &mut self.ids);
        propagate_uses(&self.function.variables, &mut self.ids);

        let used = self.take_used_variables();
        self.encode_function();
        used
    }

    fn take_used_variables(&mut self) -> Vec<UsedVariable> {
        let ids = &self.ids;
        let live = self
            .function
            .body
            .iter()
            .filter(|instruction| is_live(instruction, ids));
        let kept = self.function.kept_globals.drain(..);

        let mut used = Vec::new();
        for id in live.flat_map(operand_ids).chain(kept) {
            if let Some(class) = ids[id as usize].global_class {
                used.push(UsedVariable { id, class });
            }
        }
        used.sort_unstable();
        used.dedup();
        used
    }

    /// Moves the open function's live instructions and its debug marks to the finished functions.
    fn encode_function(&mut self) {
        let function = &mut self.function;
        let mut marks = function.debug_marks.drain(..).peekable();
        for (index, instruction) in function.body.drain(..).enumerate() {
            while let Some((_, mark)) = marks.next_if(|&(next, _)| next == index) {
                let offset = self.functions.len();
                self.debug_marks.push(PlacedMark { offset, mark });
            }
            encode_if_live(&instruction, &self.ids, &mut self.functions);

            // The first label takes all the variables, and leaves none for later labels.
            if instruction.class.opcode == Op::Label {
                for variable in function.variables.drain(..) {
                    encode_if_live(&variable, &self.ids, &mut self.functions);
                }
            }
        }
    }
}

fn encode_if_live(instruction: &Instruction, ids: &[IdInfo], words: &mut Vec<Word>) {
    if is_live(instruction, ids) {
        encode(instruction, words);
    }
}

/// Whether a driver may fuse or reorder the op unless it is decorated with `NoContraction`.
fn is_contractible(op: Op) -> bool {
    matches!(
        op,
        Op::FAdd
            | Op::FSub
            | Op::FMul
            | Op::FDiv
            | Op::FRem
            | Op::FNegate
            | Op::Dot
            | Op::VectorTimesScalar
            | Op::VectorTimesMatrix
            | Op::MatrixTimesVector
            | Op::MatrixTimesMatrix
    )
}
