//! Writes the bitcode block that holds the body of one function.
//!
//! ```text
//! FUNCTION
//!     DECLAREBLOCKS [count]       how many basic blocks there are
//!     CONSTANTS                   the constants that are not the module's
//!     METADATA                    the nodes that wrap parameters and instructions
//!     an instruction              each is one record (see `instructions`)
//!     DEBUG_LOC [...]             the source location of that instruction, if it has one
//!     ...
//!     METADATA_ATTACHMENT         the other metadata that instructions carry
//! ```
//!
//! Nothing marks the start of a basic block: a reader starts the next one after each terminator.

use super::BitcodeWriter;
use super::codes::{block, code};
use crate::dxil::llvm::debug_metadata::DebugLocation;
use crate::dxil::llvm::metadata::MdNode;
use crate::dxil::llvm::module::Function;
use crate::dxil::llvm::numbering::Attachment;
use crate::dxil::llvm::types::VOID;

impl BitcodeWriter<'_> {
    /// Writes the contents of a function's block.
    pub(super) fn write_function(&mut self, function: &Function) {
        let module = self.module;
        let locals = &self.numbering.function_locals[&function.value];

        // All values are numbered before any is written, because a phi can use a later one.
        let module_value_count = self.value_count;
        self.number_values(function.parameters.iter().copied());
        self.number_values(locals.constants.iter().copied());
        let first_result = u64::from(self.value_count);
        for &block in &function.blocks {
            let instructions = module.blocks[block].instructions();
            self.number_values(instructions.filter(|&instruction| module[instruction].ty != VOID));
        }

        self.record(code::FUNC_DECLAREBLOCKS, [function.blocks.len() as u64]);
        if !locals.constants.is_empty() {
            self.write_block(block::CONSTANTS, |writer| {
                let aggregate_abbreviation = None;
                writer.write_constants(&locals.constants, aggregate_abbreviation);
            });
        }
        if !locals.nodes.is_empty() {
            self.write_block(block::METADATA, |writer| {
                writer.write_local_nodes(&locals.nodes);
            });
        }
        self.write_basic_blocks(function, first_result);
        if !locals.attachments.is_empty() {
            self.write_block(block::METADATA_ATTACHMENT, |writer| {
                writer.write_attachments(&locals.attachments);
            });
        }

        // The next function uses the same numbers again.
        self.value_count = module_value_count;
    }

    fn write_local_nodes(&mut self, nodes: &[MdNode]) {
        for &node in nodes {
            if let Some(value) = self.module.function_local_value(node) {
                self.write_value_node(value);
            }
        }
    }

    /// Writes all the instructions. `first_result` is the number of the first that has a result.
    fn write_basic_blocks(&mut self, function: &Function, first_result: u64) {
        let module = self.module;
        let locations = &module.debug_locations;
        let mut next_value = first_result;
        let mut last_location = None;
        for &block in &function.blocks {
            for instruction in module.blocks[block].instructions() {
                self.write_instruction(instruction, next_value);
                self.write_location(locations.instructions[instruction], &mut last_location);
                if module[instruction].ty != VOID {
                    next_value += 1;
                }
            }
            self.write_terminator(&module.blocks[block].terminator, next_value);
            self.write_location(locations.terminators[block], &mut last_location);
        }
    }

    /// Writes the source location of the instruction that was just written, if it has one. A
    /// location that is the same as the `last` one written takes only an empty record.
    fn write_location(
        &mut self,
        location: Option<DebugLocation>,
        last: &mut Option<DebugLocation>,
    ) {
        let Some(location) = location else {
            return;
        };
        if *last == Some(location) {
            self.record(code::FUNC_DEBUG_LOC_AGAIN, []);
            return;
        }

        *last = Some(location);
        let fields = [
            location.line.into(),
            location.column.into(),
            self.nullable_node_id(Some(location.scope)),
            self.nullable_node_id(location.inlined_at),
        ];
        self.record(code::FUNC_DEBUG_LOC, fields);
    }

    fn write_attachments(&mut self, attachments: &[Attachment]) {
        for attachment in attachments {
            let fields = [
                attachment.instruction.into(),
                self.attachment_kind_id(attachment.kind),
                self.node_id(attachment.node),
            ];
            self.record(code::METADATA_ATTACHMENT, fields);
        }
    }
}
