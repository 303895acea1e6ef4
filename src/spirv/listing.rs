//! Reads a module for its listing. rspirv's own loader refuses an `OpExtInst` outside functions.

use rspirv::binary::{Consumer, ParseAction, ParseResult, parse_words};
use rspirv::dr::{Instruction, Loader, Module, ModuleHeader};
use rspirv::spirv::{Op, Word};

pub fn load(words: &[Word]) -> ParseResult<Module> {
    let mut reader = Reader { loader: Loader::new(), is_in_functions: false, extended: Vec::new() };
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
