//! Copies a module's functions, and lets a [`DebugFormat`] add instructions at the debug marks.
//!
//! A *mark* is a note, kept beside the code, of where in the source the next instructions come
//! from, or of what a variable now holds.
//!
//! A mark's source location is not written where the mark is. It is written before the next
//! instruction that SPIR-V allows a debug instruction to precede. So the location of code that was
//! dropped as dead is replaced by the next one, and leaves no trace.

use rspirv::spirv::{Op, Word};

use super::words::{ModuleParts, instructions, opcode};
use crate::base::Span;
use crate::ir::Loc;
use crate::spirv::module::{SpirvModule, VariableUpdate};

/// A format of debug information. Each method may append instructions to `code`.
pub trait DebugFormat {
    /// Called once for each function, after its variables. `span` is that of the IR function.
    fn start_function(&mut self, _code: &mut Vec<Word>, _function: Word, _span: Span) {}

    /// Called at each label. A block does not inherit the line or the scope of the one before it.
    fn start_block(&mut self);

    /// Says where in the source the next instruction comes from. It is often the same as last time.
    fn set_location(&mut self, code: &mut Vec<Word>, loc: Loc);

    /// Says what a variable holds from here on. `declaration` is where the variable is declared.
    fn update_variable(
        &mut self,
        _code: &mut Vec<Word>,
        _declaration: Loc,
        _update: &VariableUpdate,
    ) {
    }
}

/// Returns the words of all the module's functions, with the format's instructions added.
pub fn functions(module: &SpirvModule, format: &mut impl DebugFormat) -> Vec<Word> {
    let original = ModuleParts::of(&module.words).functions;
    let mut code = Vec::with_capacity(2 * original.len());
    let mut marks = module.debug_marks.iter().peekable();

    // The position of the next instruction in `original`.
    let mut offset = 0;
    // The id of a function whose first mark is still to come.
    let mut unstarted_function = None;
    let mut location = None;
    let mut follows_merge = false;

    for instruction in instructions(original) {
        while let Some(placed) = marks.next_if(|placed| placed.offset <= offset) {
            let mark = &placed.mark;
            if let Some(function) = unstarted_function.take() {
                format.start_function(&mut code, function, mark.function);
            }
            if let Some(update) = &mark.update {
                format.update_variable(&mut code, mark.loc, update);
            } else if mark.loc.span != Span::NONE {
                location = Some(mark.loc);
            }
        }

        match opcode(instruction) {
            Some(Op::Function) => {
                let result_id = instruction[2];
                unstarted_function = Some(result_id);
                location = None;
            }
            Some(Op::Label) => format.start_block(),
            // These must start their block, or lie outside any block.
            Some(Op::Phi | Op::Variable | Op::FunctionParameter | Op::FunctionEnd) => {}
            op => {
                // Nothing may come between a merge instruction and its branch.
                if !follows_merge && let Some(loc) = location {
                    format.set_location(&mut code, loc);
                }
                follows_merge = matches!(op, Some(Op::SelectionMerge | Op::LoopMerge));
            }
        }
        code.extend(instruction);
        offset += instruction.len();
    }
    code
}
