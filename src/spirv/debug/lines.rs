//! Writes SPIR-V's own debug information: an `OpSource` for each file, and an `OpLine` wherever the
//! position in the source changes.

use rspirv::spirv::{Op, Word};

use super::additions::Additions;
use super::rewrite::DebugFormat;
use super::words::push_instruction;
use crate::ir::Loc;
use crate::reflect::{Locator, Position};

pub struct LineInfo<'a, 'module> {
    locator: Locator<'a>,
    additions: &'a mut Additions<'module>,
    /// The position that the last `OpLine` in the open block gave.
    current: Option<Position>,
}

impl<'a, 'module> LineInfo<'a, 'module> {
    /// `files` has the name and the text of each source file to record.
    pub fn new(
        locator: Locator<'a>,
        additions: &'a mut Additions<'module>,
        files: &[(String, String)],
    ) -> Self {
        for (name, text) in files {
            additions.source(name, text);
        }
        LineInfo {
            locator,
            additions,
            current: None,
        }
    }
}

impl DebugFormat for LineInfo<'_, '_> {
    fn start_block(&mut self) {
        self.current = None;
    }

    fn set_location(&mut self, code: &mut Vec<Word>, loc: Loc) {
        let position = self.locator.position(loc.span);
        if self.current == Some(position) {
            return;
        }
        self.current = Some(position);
        let file = self.additions.string(self.locator.name(position.file));
        push_instruction(code, Op::Line, [file, position.line, position.column]);
    }
}
