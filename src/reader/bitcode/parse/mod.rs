//! Builds a [`Module`] from the blocks and records of bitcode.
//!
//! Bitcode refers to values and to metadata by number. The module's own come first. Those of a
//! function follow them, and the next function uses the same numbers again. A reference may come
//! before the definition, so a [`Numbering`] remembers the highest number that was used, and that
//! is checked when the module's own definitions, or a function's, are complete.
//!
//! | File | Reads |
//! |---|---|
//! | `types`, `attributes`, `constants`, `metadata` | The blocks with those names |
//! | `globals` | The records that declare global variables and functions |
//! | `function`, `instructions` | The body of a function |
//! | `operations` | The opcodes and flags that instructions and constant expressions share |

mod attributes;
mod constants;
mod function;
mod globals;
mod instructions;
mod metadata;
mod operations;
mod types;

use std::collections::{HashMap, VecDeque};

use super::bitstream::{Bitstream, Entry, MAGIC, Record};
use super::{
    AttributeGroupId, DebugField, FunctionId, MetadataId, Module, Result, Type, TypeId, Value,
    ValueId, ValueKind, damaged, unsupported,
};
use crate::base::Id;
use crate::dxil::bitcode_codes::{block, code};

impl Module {
    /// Whether `bytes` start as bitcode does.
    pub fn is_bitcode(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// Reads a module, such as that of [`Program::bitcode`](crate::reader::program::Program).
    pub fn read(bitcode: &[u8]) -> Result<Module> {
        let mut parser = Parser {
            stream: Bitstream::enter_module(bitcode)?,
            module: Module::default(),
            value_numbers: Numbering::default(),
            metadata_numbers: Numbering::default(),
            listed_type_count: 0,
            type_ids: HashMap::new(),
            attribute_groups: HashMap::new(),
            locations: HashMap::new(),
            awaited_bodies: VecDeque::new(),
        };
        parser.read_module()?;
        parser.check_constants_are_acyclic()?;
        parser.check_attachment_kinds()?;
        Ok(parser.module)
    }
}

struct Parser<'a> {
    stream: Bitstream<'a>,
    module: Module,
    value_numbers: Numbering,
    metadata_numbers: Numbering,
    /// How many types the bitcode lists. The module may get more, for the results of instructions.
    listed_type_count: usize,
    type_ids: HashMap<Type, TypeId>,
    /// The groups of attributes, by the number that the bitcode gives each.
    attribute_groups: HashMap<u64, AttributeGroupId>,
    /// The `DILocation` nodes that are not distinct, by their fields.
    locations: HashMap<Vec<DebugField>, MetadataId>,
    /// The defined functions whose bodies have not been read. The bodies come in this order.
    awaited_bodies: VecDeque<FunctionId>,
}

/// Maps the numbers of values, or those of metadata, to ids in the module's arena.
#[derive(Default)]
struct Numbering {
    /// How many numbers the module itself has. This is known once the first function starts.
    module_count: Option<usize>,
    /// What to add to a number of the current function's own, to get its id.
    function_offset: usize,
    /// The length that the arena must reach for every id that was given out to be valid.
    required_length: usize,
}

impl Numbering {
    /// The id for a number, which may be defined later.
    fn id<T>(&mut self, number: u64) -> Result<Id<T>> {
        let is_local = self
            .module_count
            .is_some_and(|count| number >= count as u64);
        let offset = if is_local { self.function_offset } else { 0 };
        let index = number.saturating_add(offset as u64);
        if index >= u32::MAX.into() {
            return Err(undefined_reference());
        }
        self.required_length = self.required_length.max(index as usize + 1);
        Ok(Id::new(index as usize))
    }

    /// Checks that every id so far is in an arena of this length.
    fn check(&self, arena_length: usize) -> Result<()> {
        if self.required_length > arena_length {
            return Err(undefined_reference());
        }
        Ok(())
    }

    /// Starts a function, whose own definitions go to the end of an arena of this length.
    fn start_function(&mut self, arena_length: usize) {
        let module_count = *self.module_count.get_or_insert(arena_length);
        self.function_offset = arena_length - module_count;
    }
}

fn undefined_reference() -> crate::reader::ReadError {
    damaged("it refers to something that it does not define")
}

impl Parser<'_> {
    fn read_module(&mut self) -> Result<()> {
        // The module's own definitions come first, and then the bodies of functions.
        let mut has_read_body = false;
        while let Some(entry) = self.stream.next_entry()? {
            match entry {
                Entry::Block(block::FUNCTION) => {
                    self.check_references()?;
                    self.read_function_body()?;
                    has_read_body = true;
                }
                _ if has_read_body => return Err(unsupported("definitions after the code")),
                Entry::Block(block::PARAMATTR_GROUP) => self.read_attribute_groups()?,
                Entry::Block(block::PARAMATTR) => self.read_attribute_lists()?,
                Entry::Block(block::TYPES) => self.read_types()?,
                Entry::Block(block::CONSTANTS) => self.read_constants()?,
                Entry::Block(block::METADATA) => self.read_metadata()?,
                Entry::Block(block::VALUE_SYMTAB) => self.read_names(&mut [])?,
                Entry::Block(_) => self.stream.skip_block(),
                Entry::Record(record) => self.read_module_record(record)?,
            }
        }
        if !self.awaited_bodies.is_empty() {
            return Err(damaged("a function lacks its body"));
        }
        self.check_references()
    }

    fn read_module_record(&mut self, mut record: Record) -> Result<()> {
        match record.code {
            code::MODULE_VERSION => {
                // In version 1, an instruction gives its operands relative to its own number.
                if record.field()? != 1 {
                    return Err(unsupported("another version of the format"));
                }
            }
            code::MODULE_TRIPLE => self.module.triple = record.text()?,
            code::MODULE_DATALAYOUT => self.module.data_layout = record.text()?,
            code::MODULE_GLOBALVAR => self.read_global(record)?,
            code::MODULE_FUNCTION => self.read_function_declaration(record)?,
            other => return Err(unsupported(&format!("a module record with code {other}"))),
        }
        Ok(())
    }

    /// Checks that every value and all metadata that has been referred to has been defined.
    fn check_references(&self) -> Result<()> {
        self.value_numbers.check(self.module.values.len())?;
        self.metadata_numbers.check(self.module.metadata.len())
    }

    fn add_value(&mut self, ty: TypeId, kind: ValueKind) -> ValueId {
        let name = String::new();
        self.module.values.push(Value { ty, name, kind })
    }

    /// Takes a field that is the number of a value.
    fn value(&mut self, record: &mut Record) -> Result<ValueId> {
        self.value_numbers.id(record.field()?)
    }

    fn is_defined(&self, value: ValueId) -> bool {
        value.index() < self.module.values.len()
    }
}

/// Decodes an alignment, which is stored as its logarithm plus 1, or as 0 if there is none.
fn alignment(field: u64) -> Result<u32> {
    match field {
        0 => Ok(0),
        1..=30 => Ok(1 << (field - 1)),
        _ => Err(damaged("an alignment is too large")),
    }
}

/// Finds the keyword with this number in a table, where an empty keyword is a gap. `what` names
/// the keywords for the error.
fn keyword(table: &[&'static str], number: u64, what: &str) -> Result<&'static str> {
    match table.get(usize::try_from(number).unwrap_or(usize::MAX)) {
        Some(keyword) if !keyword.is_empty() => Ok(keyword),
        _ => Err(unsupported(&format!("the {what} {number}"))),
    }
}
