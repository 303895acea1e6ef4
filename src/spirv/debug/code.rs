//! Replaces the marks in functions, and puts what takes their place only where SPIR-V allows it.

use rspirv::spirv::{Op, Word};

use super::Mark;
use super::sections::{Additions, instructions, opcode, push};
use crate::base::Span;
use crate::ir::Loc;
use crate::reflect::{Locator, Position};

/// One of the forms of debug information. Each method adds instructions to `code`.
pub trait Form {
    /// Once in each function, after its variables.
    fn function(&mut self, _code: &mut Vec<Word>, _id: Word, _span: Span) {}

    /// A block starts, which knows no scope and no line.
    fn forget(&mut self);

    fn locate(&mut self, code: &mut Vec<Word>, loc: Loc);

    fn show(&mut self, _code: &mut Vec<Word>, _mark: &Mark) {}
}

pub fn rewrite(functions: &[Word], form: &mut impl Form) -> Vec<Word> {
    let mut code = Vec::with_capacity(2 * functions.len());
    let (mut function, mut current, mut follows_merge) = (None, None, false);
    for instruction in instructions(functions) {
        match opcode(instruction) {
            Some(Op::NoLine) if instruction.len() > 1 => {
                let mark = Mark::read(&instruction[1..]);
                function
                    .take()
                    .into_iter()
                    .for_each(|id| form.function(&mut code, id, mark.function));
                match mark.shown {
                    Some(_) => form.show(&mut code, &mark),
                    None if mark.loc.span != Span::NONE => current = Some(mark.loc),
                    None => {}
                }
                continue;
            }
            Some(Op::Function) => (function, current) = (Some(instruction[2]), None),
            Some(Op::Label) => form.forget(),
            Some(Op::Phi | Op::Variable | Op::FunctionParameter | Op::FunctionEnd) => {}
            op => {
                if let Some(loc) = current.filter(|_| !follows_merge) {
                    form.locate(&mut code, loc);
                }
                follows_merge = matches!(op, Some(Op::SelectionMerge | Op::LoopMerge));
            }
        }
        code.extend(instruction);
    }
    code
}

/// SPIR-V's own `OpLine`.
pub struct Lines<'a> {
    pub locator: Locator<'a>,
    pub additions: &'a mut Additions,
    pub told: Option<Position>,
}

impl Form for Lines<'_> {
    fn forget(&mut self) {
        self.told = None;
    }

    fn locate(&mut self, code: &mut Vec<Word>, loc: Loc) {
        let position = self.locator.position(loc.span);
        if self.told.replace(position) != Some(position) {
            push(
                code,
                Op::Line,
                [
                    self.additions.string(self.locator.name(position.file)),
                    position.line,
                    position.column,
                ],
            );
        }
    }
}
