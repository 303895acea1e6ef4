//! Builds the operands of rspirv's instructions, and encodes an instruction as words.
//!
//! rspirv has a variant of [`Operand`] for each of SPIR-V's enums. This back end writes them all
//! as a plain [`Literal`], which gives the same word.

use rspirv::binary::Assemble;
use rspirv::dr::Instruction;
use rspirv::spirv::{Op, Word};
use smallvec::SmallVec;

pub use rspirv::dr::Operand::{self, IdRef as Id, LiteralBit32 as Literal};

/// A short list of ids, such as the lanes of a vector.
pub type IdList = SmallVec<[Word; 4]>;

pub fn id_operands(ids: &[Word]) -> Vec<Operand> {
    ids.iter().map(|&id| Id(id)).collect()
}

pub fn string_operand(text: impl Into<String>) -> Operand {
    Operand::LiteralString(text.into())
}

/// The ids among an instruction's operands. Its result and its result type are not operands.
pub fn operand_ids(instruction: &Instruction) -> impl Iterator<Item = Word> {
    instruction
        .operands
        .iter()
        .filter_map(|operand| match *operand {
            Id(id) => Some(id),
            _ => None,
        })
}

/// The opcode that inline SPIR-V names by its number. Call this once `operands` is complete.
///
/// An [`Instruction`] cannot hold an opcode that rspirv does not know. Such an opcode becomes an
/// `OpNop` with the number as an extra last operand, and [`encode`] puts the number in its place.
pub fn opcode_by_number(number: Word, operands: &mut Vec<Operand>) -> Op {
    if let Some(known) = Op::from_u32(number) {
        return known;
    }
    operands.push(Literal(number));
    Op::Nop
}

/// Appends the binary form of an instruction to `words`.
pub fn encode(instruction: &Instruction, words: &mut Vec<Word>) {
    let start = words.len();
    instruction.assemble_into(words);

    let has_unknown_opcode =
        instruction.class.opcode == Op::Nop && !instruction.operands.is_empty();
    if has_unknown_opcode {
        let opcode = words.pop().expect("the instruction has an operand");
        let word_count = (words.len() - start) as Word;
        words[start] = (word_count << 16) | (opcode & 0xffff);
    }
}
