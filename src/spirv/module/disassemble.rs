//! Prints a finished module as SPIR-V assembly.

use rspirv::binary::{Consumer, Disassemble, ParseAction, ParseResult, parse_words};
use rspirv::dr::{Instruction, Loader, Module, ModuleHeader};
use rspirv::spirv::{Op, Word};

/// The assembly text of a module that [`crate::spirv::emit`] wrote. Inline SPIR-V may hold an
/// instruction that rspirv cannot parse, and then the text is only a comment that says so.
pub fn disassemble(words: &[u32]) -> String {
    match load(words) {
        Ok(module) => module.disassemble() + "\n",
        Err(error) => format!("; This module's inline SPIR-V cannot be listed: {error}\n"),
    }
}

fn load(words: &[Word]) -> ParseResult<Module> {
    let mut reader = ModuleReader {
        loader: Loader::new(),
        has_reached_functions: false,
        global_extended_instructions: Vec::new(),
    };
    parse_words(words, &mut reader)?;

    let mut module = reader.loader.module();
    module
        .types_global_values
        .extend(reader.global_extended_instructions);
    Ok(module)
}

/// Wraps rspirv's loader, which refuses an `OpExtInst` outside functions. Debug information has
/// many of those, so this reader sets them aside.
struct ModuleReader {
    loader: Loader,
    has_reached_functions: bool,
    global_extended_instructions: Vec<Instruction>,
}

impl Consumer for ModuleReader {
    fn initialize(&mut self) -> ParseAction {
        self.loader.initialize()
    }

    fn finalize(&mut self) -> ParseAction {
        self.loader.finalize()
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.loader.consume_header(header)
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        match instruction.class.opcode {
            Op::Function => self.has_reached_functions = true,
            Op::ExtInst if !self.has_reached_functions => {
                self.global_extended_instructions.push(instruction);
                return ParseAction::Continue;
            }
            _ => {}
        }
        self.loader.consume_instruction(instruction)
    }
}
