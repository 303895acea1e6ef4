//! Reads and writes SPIR-V instructions in their binary form.
//!
//! An instruction is a run of words. The first has the length of the run in its high half, and the
//! opcode in its low half. Working at this level needs no grammar, so inline SPIR-V that rspirv
//! cannot parse passes through unharmed.

use rspirv::spirv::{Op, Word};

/// The number of words before a module's first instruction.
pub const HEADER_WORDS: usize = 5;

/// The position in the header of the bound, which is greater than every id.
pub const BOUND_POSITION: usize = 3;

/// The most bytes of text that fit into any of the debug instructions. Of the 65,535 words that an
/// instruction may have, 8 are left for its opcode, its other operands and the closing zero.
const MAX_TEXT_BYTES: usize = 4 * (u16::MAX as usize - 8);

/// Splits words into instructions.
pub fn instructions(mut words: &[Word]) -> impl Iterator<Item = &[Word]> {
    std::iter::from_fn(move || {
        let length = (*words.first()? >> 16) as usize;
        words.split_off(..length)
    })
}

/// The opcode of an instruction, unless it is one that rspirv does not know.
pub fn opcode(instruction: &[Word]) -> Option<Op> {
    Op::from_u32(instruction[0] & 0xffff)
}

/// The instructions of a module, in two parts.
pub struct ModuleParts<'a> {
    /// All that lies between the header and the first function.
    pub declarations: &'a [Word],
    pub functions: &'a [Word],
}

impl ModuleParts<'_> {
    pub fn of(module: &[Word]) -> ModuleParts<'_> {
        let body = &module[HEADER_WORDS..];
        let mut length = 0;
        for instruction in instructions(body) {
            if opcode(instruction) == Some(Op::Function) {
                break;
            }
            length += instruction.len();
        }
        let (declarations, functions) = body.split_at(length);
        ModuleParts {
            declarations,
            functions,
        }
    }
}

/// Appends an instruction. Its result type and its result, if it has them, start the `operands`.
pub fn push_instruction(words: &mut Vec<Word>, op: Op, operands: impl IntoIterator<Item = Word>) {
    let start = words.len();
    words.push(op as Word);
    words.extend(operands);
    let length = (words.len() - start) as Word;
    words[start] |= length << 16;
}

/// Encodes a literal string: its bytes, four to a word, and then at least one zero byte. A zero in
/// the text would end it early, so that becomes a space.
pub fn string_words(text: &str) -> impl Iterator<Item = Word> {
    let byte_at = |position: usize| match text.as_bytes().get(position) {
        Some(0) => b' ',
        Some(&byte) => byte,
        None => 0,
    };
    (0..=text.len() / 4).map(move |word| {
        let bytes = [0, 1, 2, 3].map(|offset| byte_at(4 * word + offset));
        Word::from_le_bytes(bytes)
    })
}

/// The longest start of a text that fits into one instruction.
pub fn truncate_text(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_TEXT_BYTES)]
}

/// Splits a text into pieces that each fit into one instruction. An empty text has no pieces.
pub fn split_text(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let piece = truncate_text(text);
        pieces.push(piece);
        text = &text[piece.len()..];
    }
    pieces
}
