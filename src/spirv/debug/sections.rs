//! Reads a finished module's words, and adds instructions to its sections.

use rspirv::spirv::{Op, Word};
use rustc_hash::FxHashMap;

pub const HEADER: usize = 5;
const BOUND: usize = 3;
/// The most bytes of text that fit any instruction here.
pub const LONGEST_TEXT: usize = 4 * (u16::MAX as usize - 8);

pub fn instructions(mut words: &[Word]) -> impl Iterator<Item = &[Word]> {
    std::iter::from_fn(move || words.split_off(..*words.first()? as usize >> 16))
}

pub fn opcode(instruction: &[Word]) -> Option<Op> {
    Op::from_u32(instruction[0] & 0xffff)
}

/// The words from the first function on.
pub fn functions(module: &[Word]) -> &[Word] {
    let before = instructions(&module[HEADER..])
        .take_while(|instruction| opcode(instruction) != Some(Op::Function));
    &module[HEADER + before.map(<[Word]>::len).sum::<usize>()..]
}

pub fn push(section: &mut Vec<Word>, op: Op, operands: impl IntoIterator<Item = Word>) {
    let start = section.len();
    section.push(op as Word);
    section.extend(operands);
    section[start] |= ((section.len() - start) as Word) << 16;
}

/// A literal string. A zero would end it early, so that becomes a space.
pub fn text(text: &str) -> impl Iterator<Item = Word> {
    let byte = |at: usize| {
        text.as_bytes()
            .get(at)
            .map_or(0, |&byte| if byte == 0 { b' ' } else { byte })
    };
    (0..=text.len() / 4)
        .map(move |word| Word::from_le_bytes(std::array::from_fn(|at| byte(4 * word + at))))
}

/// At least one piece, and each of at most so many bytes.
pub fn pieces(mut text: &str, longest: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    while pieces.is_empty() || !text.is_empty() {
        let (piece, rest) = text.split_at(text.floor_char_boundary(longest));
        pieces.push(piece);
        text = rest;
    }
    pieces
}

#[derive(Default)]
pub struct Additions {
    pub bound: Word,
    pub imports: Vec<Word>,
    strings: Vec<Word>,
    /// They replace the module's own `OpSource`.
    pub sources: Vec<Word>,
    pub processes: Vec<Word>,
    globals: Vec<Word>,
    named: FxHashMap<String, Word>,
    /// By opcode, type and operands.
    declared: FxHashMap<(Op, Option<Word>, Vec<Word>), Word>,
}

impl Additions {
    pub fn to(module: &[Word]) -> Additions {
        let mut additions = Additions {
            bound: module[BOUND],
            ..Additions::default()
        };
        for instruction in instructions(&module[HEADER..]) {
            let (key, id) = match (opcode(instruction), instruction) {
                (Some(op @ (Op::TypeVoid | Op::TypeBool | Op::TypeInt)), [_, id, rest @ ..]) => {
                    ((op, None, rest.into()), id)
                }
                (Some(op @ Op::Constant), [_, ty, id, rest @ ..]) => {
                    ((op, Some(*ty), rest.into()), id)
                }
                _ => continue,
            };
            additions.declared.insert(key, *id);
        }
        additions
    }

    pub fn id(&mut self) -> Word {
        self.bound += 1;
        self.bound - 1
    }

    pub fn string(&mut self, string: &str) -> Word {
        self.named.get(string).copied().unwrap_or_else(|| {
            let id = self.id();
            push(
                &mut self.strings,
                Op::String,
                [id].into_iter()
                    .chain(text(pieces(string, LONGEST_TEXT)[0])),
            );
            *self.named.entry(string.into()).or_insert(id)
        })
    }

    /// An instruction outside functions that stays apart from equal ones.
    pub fn distinct(&mut self, op: Op, ty: Option<Word>, operands: &[Word]) -> Word {
        let id = self.id();
        push(
            &mut self.globals,
            op,
            ty.into_iter().chain([id]).chain(operands.iter().copied()),
        );
        id
    }

    pub fn global(&mut self, op: Op, ty: Option<Word>, operands: &[Word]) -> Word {
        let key = (op, ty, operands.to_vec());
        self.declared.get(&key).copied().unwrap_or_else(|| {
            let id = self.distinct(op, ty, operands);
            *self.declared.entry(key).or_insert(id)
        })
    }

    pub fn uint(&mut self, number: u32) -> Word {
        let ty = self.global(Op::TypeInt, None, &[32, 0]);
        self.global(Op::Constant, Some(ty), &[number])
    }

    /// The module with these additions, and with `code` for its functions.
    pub fn join(mut self, module: &[Word], code: &[Word]) -> Vec<Word> {
        let mut joined = module[..HEADER].to_vec();
        joined[BOUND] = self.bound;
        let mut is_past_source = false;
        for instruction in instructions(&module[HEADER..module.len() - functions(module).len()]) {
            match opcode(instruction) {
                Some(Op::MemoryModel) => joined.append(&mut self.imports),
                Some(Op::Source) => {
                    joined.append(&mut self.strings);
                    is_past_source = true;
                    if !self.sources.is_empty() {
                        joined.append(&mut self.sources);
                        continue;
                    }
                }
                Some(Op::Name | Op::MemberName) => {}
                _ if is_past_source => joined.append(&mut self.processes),
                _ => {}
            }
            joined.extend(instruction);
        }
        [&joined, &self.processes, &self.globals, code].concat()
    }
}
