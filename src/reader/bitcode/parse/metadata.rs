//! Reads blocks of metadata, the debug locations of instructions, and attachments.

use super::{Parser, undefined_reference};
use crate::dxil::bitcode_codes::code;
use crate::reader::bitcode::bitstream::Record;
use crate::reader::bitcode::debug_nodes::{DebugNodeKind, FieldFormat, LOCATION};
use crate::reader::bitcode::{
    Attachment, DebugField, FunctionId, InstructionId, Metadata, MetadataId, NamedMetadata, Result,
    damaged, unsupported,
};

impl Parser<'_> {
    pub(super) fn read_metadata(&mut self) -> Result<()> {
        // The name of named metadata is a record of its own, before that of the operands.
        let mut name = String::new();
        while let Some(mut record) = self.stream.next_record()? {
            match record.code {
                code::METADATA_NAME => name = record.text()?,
                code::METADATA_NAMED_NODE => {
                    let mut operands = Vec::new();
                    for number in record.rest() {
                        operands.push(self.metadata_numbers.id(number)?);
                    }
                    let name = std::mem::take(&mut name);
                    let list = NamedMetadata { name, operands };
                    self.module.named_metadata.push(list);
                }
                code::METADATA_KIND => {
                    let number = record.field()?;
                    self.module.attachment_kinds.insert(number, record.text()?);
                }
                _ => {
                    let node = self.read_node(&mut record)?;
                    self.module.metadata.push(node);
                }
            }
        }
        Ok(())
    }

    /// Reads a record that takes the next number of metadata.
    fn read_node(&mut self, record: &mut Record) -> Result<Metadata> {
        match record.code {
            code::METADATA_STRING => Ok(Metadata::String(record.bytes())),
            code::METADATA_VALUE => Ok(Metadata::Value(self.type_and_value(record)?)),
            code::METADATA_NODE | code::METADATA_DISTINCT_NODE => {
                let mut operands = Vec::new();
                for field in record.rest() {
                    operands.push(self.nullable_metadata(field)?);
                }
                Ok(Metadata::Tuple {
                    operands,
                    is_distinct: record.code == code::METADATA_DISTINCT_NODE,
                })
            }
            other => match DebugNodeKind::with_code(other) {
                Some(kind) => self.read_debug_node(kind, record),
                None => Err(unsupported(&format!("metadata with code {other}"))),
            },
        }
    }

    fn read_debug_node(
        &mut self,
        kind: &'static DebugNodeKind,
        record: &mut Record,
    ) -> Result<Metadata> {
        let is_distinct = record.flag()?;
        let numbers = record.rest();
        if !kind.fields.is_empty() && numbers.len() != kind.fields.len() {
            return Err(damaged("a debug node has a wrong number of fields"));
        }

        let mut fields: Vec<_> = numbers.iter().copied().map(DebugField::Number).collect();
        for field in kind.fields {
            let number = numbers[field.position];
            let node = match field.format {
                FieldFormat::Node | FieldFormat::Text => self.nullable_metadata(number)?,
                FieldFormat::RequiredNode => Some(self.metadata_numbers.id(number)?),
                _ => continue,
            };
            fields[field.position] = DebugField::Reference(node);
        }

        if kind.code == LOCATION && !is_distinct {
            let id = self.module.metadata.next_id();
            self.locations.insert(fields.clone(), id);
        }
        Ok(Metadata::Debug {
            kind,
            fields,
            is_distinct,
        })
    }

    /// Decodes a field that is the number of metadata plus 1, or 0 for null.
    fn nullable_metadata(&mut self, field: u64) -> Result<Option<MetadataId>> {
        match field {
            0 => Ok(None),
            _ => Ok(Some(self.metadata_numbers.id(field - 1)?)),
        }
    }

    /// Reads the debug location of an instruction, and finds or makes the `DILocation` node that it
    /// stands for. A location without a scope counts as none.
    pub(super) fn read_location(&mut self, record: &mut Record) -> Result<Option<MetadataId>> {
        let line = record.field()?;
        // LLVM keeps a column in 16 bits, and drops one that does not fit.
        let column = u16::try_from(record.field()?).unwrap_or(0);
        let scope = self.nullable_metadata(record.field()?)?;
        let inlined_at = self.nullable_metadata(record.field()?)?;
        if scope.is_none() {
            return Ok(None);
        }

        // The new node has no number in the bitcode, so no earlier reference may mean it.
        self.metadata_numbers.check(self.module.metadata.len())?;
        let entry = self.locations.entry(vec![
            DebugField::Number(line),
            DebugField::Number(column.into()),
            DebugField::Reference(scope),
            DebugField::Reference(inlined_at),
        ]);
        let node = entry.or_insert_with_key(|fields| {
            self.module.metadata.push(Metadata::Debug {
                kind: DebugNodeKind::with_code(LOCATION).expect("the table has locations"),
                fields: fields.clone(),
                is_distinct: false,
            })
        });
        Ok(Some(*node))
    }

    /// Reads the attachments of a function and of its instructions, which start at `first`. A
    /// record has pairs of a kind and a node. For an instruction, its index comes before them.
    pub(super) fn read_attachments(
        &mut self,
        function: FunctionId,
        first: InstructionId,
    ) -> Result<()> {
        while let Some(mut record) = self.stream.next_record()? {
            let attachments = if record.remaining() % 2 == 0 {
                &mut self.module.functions[function].attachments
            } else {
                let index = first.index().saturating_add(record.word()? as usize);
                if index >= self.module.instructions.len() {
                    return Err(undefined_reference());
                }
                &mut self.module.instructions[InstructionId::new(index)].attachments
            };
            while record.remaining() > 0 {
                attachments.push(Attachment {
                    kind: record.field()?,
                    node: self.metadata_numbers.id(record.field()?)?,
                });
            }
        }
        Ok(())
    }

    /// Checks that the kind of every attachment has a name.
    pub(super) fn check_attachment_kinds(&self) -> Result<()> {
        let module = &self.module;
        let functions = module.functions.iter();
        let instructions = module.instructions.iter();
        let on_functions = functions.flat_map(|(_, function)| &function.attachments);
        let on_instructions = instructions.flat_map(|(_, instruction)| &instruction.attachments);
        for attachment in on_functions.chain(on_instructions) {
            if !module.attachment_kinds.contains_key(&attachment.kind) {
                return Err(undefined_reference());
            }
        }
        Ok(())
    }
}
