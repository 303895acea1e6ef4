//! Reads the body of a function: its constants, its instructions, and what is said about them.
//!
//! Basic blocks have no records. Each terminator ends one, and the next instruction starts another.

use super::{Parser, undefined_reference};
use crate::dxil::bitcode_codes::{block, code};
use crate::reader::bitcode::bitstream::{Entry, Record};
use crate::reader::bitcode::{
    Block, FunctionId, InstructionId, MetadataId, Result, ValueKind, damaged,
};

/// The part of a function's body that has been read.
#[derive(Default)]
struct Body {
    /// The blocks that have ended.
    blocks: Vec<Block>,
    current_block: Block,
    /// The number of blocks that the body says it has.
    declared_block_count: usize,
    last_instruction: Option<InstructionId>,
    last_location: Option<MetadataId>,
}

impl Parser<'_> {
    pub(super) fn read_function_body(&mut self) -> Result<()> {
        let Some(function) = self.awaited_bodies.pop_front() else {
            return Err(damaged("a body belongs to no function"));
        };
        self.value_numbers.start_function(self.module.values.len());
        self.metadata_numbers
            .start_function(self.module.metadata.len());
        self.add_parameters(function)?;

        let first_instruction = self.module.instructions.next_id();
        let mut body = Body::default();
        while let Some(entry) = self.stream.next_entry()? {
            match entry {
                Entry::Record(record) => self.read_body_record(record, &mut body)?,
                Entry::Block(block::CONSTANTS) => self.read_constants()?,
                Entry::Block(block::METADATA) => self.read_metadata()?,
                Entry::Block(block::VALUE_SYMTAB) => self.read_names(&mut body.blocks)?,
                Entry::Block(block::METADATA_ATTACHMENT) => {
                    self.read_attachments(function, first_instruction)?;
                }
                Entry::Block(block::USELIST) => self.read_use_orders(&mut body.blocks)?,
                Entry::Block(_) => self.stream.skip_block(),
            }
        }

        if body.blocks.is_empty()
            || body.blocks.len() != body.declared_block_count
            || !body.current_block.instructions.is_empty()
        {
            return Err(damaged("a function has a wrong number of blocks"));
        }
        self.module.functions[function].blocks = body.blocks;
        self.check_references()
    }

    fn add_parameters(&mut self, function: FunctionId) -> Result<()> {
        // The first part of a function's type is its result.
        let ty = &self.module.types[self.module.functions[function].ty];
        let parameter_types: Vec<_> = ty.parts().skip(1).collect();
        self.stream.charge(parameter_types.len() as u64)?;
        for ty in parameter_types {
            let parameter = self.add_value(ty, ValueKind::Parameter);
            self.module.functions[function].parameters.push(parameter);
        }
        Ok(())
    }

    fn read_body_record(&mut self, mut record: Record, body: &mut Body) -> Result<()> {
        match record.code {
            code::FUNC_DECLAREBLOCKS if body.last_instruction.is_none() => {
                body.declared_block_count = record.word()? as usize;
            }
            code::FUNC_DEBUG_LOC | code::FUNC_DEBUG_LOC_AGAIN => {
                if record.code == code::FUNC_DEBUG_LOC {
                    body.last_location = self.read_location(&mut record)?;
                }
                let instruction = body.last_instruction.ok_or_else(undefined_reference)?;
                self.module.instructions[instruction].location = body.last_location;
            }
            _ => {
                let id = self.read_instruction(record)?;
                let instruction = &self.module.instructions[id];
                let mut targets = instruction.blocks.iter();
                if targets.any(|&target| target >= body.declared_block_count) {
                    return Err(undefined_reference());
                }
                body.last_instruction = Some(id);
                body.current_block.instructions.push(id);
                if instruction.operation.is_terminator() {
                    body.blocks.push(std::mem::take(&mut body.current_block));
                }
            }
        }
        Ok(())
    }

    /// Reads the order of the uses of each block. A record has the order, and then the block. The
    /// orders for values are dropped, because no listing shows them.
    fn read_use_orders(&mut self, blocks: &mut [Block]) -> Result<()> {
        while let Some(mut record) = self.stream.next_record()? {
            if record.code != code::USELIST_BB {
                continue;
            }
            let mut order = record.rest();
            let index = order.pop().and_then(|index| usize::try_from(index).ok());
            let block = index.and_then(|index| blocks.get_mut(index));
            block.ok_or_else(undefined_reference)?.use_order = order;
        }
        Ok(())
    }
}
