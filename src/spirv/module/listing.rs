//! A finished module as text.

use rspirv::binary::{Consumer, Disassemble, ParseAction, ParseResult, parse_words};
use rspirv::dr::{Instruction, Loader, Module, ModuleHeader};
use rspirv::spirv::{Op, Word};

/// The text of a module that [`crate::spirv::emit`] wrote. Inline SPIR-V may hold what rspirv cannot read.
pub fn disassemble(words: &[u32]) -> String {
    match load(words) {
        Ok(module) => module.disassemble() + "\n",
        Err(error) => format!("; This module's inline SPIR-V cannot be listed: {error}\n"),
    }
}

/// rspirv's own loader refuses an `OpExtInst` outside functions.
fn load(words: &[Word]) -> ParseResult<Module> {
    let mut reader = Reader {
        loader: Loader::new(),
        is_in_functions: false,
        extended: Vec::new(),
    };
    parse_words(words, &mut reader)?;
    let mut module = reader.loader.module();
    module.types_global_values.extend(reader.extended);
    Ok(module)
}

struct Reader {
    loader: Loader,
    is_in_functions: bool,
    extended: Vec<Instruction>,
}

impl Consumer for Reader {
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
        self.is_in_functions |= instruction.class.opcode == Op::Function;
        if instruction.class.opcode == Op::ExtInst && !self.is_in_functions {
            self.extended.push(instruction);
            return ParseAction::Continue;
        }
        self.loader.consume_instruction(instruction)
    }
}
