//! Reads the records that declare global variables and functions, and the tables of names.

use super::{Parser, alignment, keyword, undefined_reference};
use crate::dxil::bitcode_codes::code;
use crate::reader::bitcode::bitstream::Record;
use crate::reader::bitcode::{
    Block, Function, Global, Linkage, Result, Type, ValueKind, damaged, unsupported,
};

/// The kinds of linkage, by their numbers in bitcode. Each row has five. The gaps are numbers that
/// only older versions of LLVM wrote.
#[rustfmt::skip]
const LINKAGES: [&str; 20] = [
    "external", "", "appending", "internal", "",
    "", "", "extern_weak", "common", "private",
    "", "", "available_externally", "", "",
    "", "weak", "weak_odr", "linkonce", "linkonce_odr",
];

// The second field of a global variable has these flags, and the address space above them.
const IS_CONSTANT: u32 = 1;
/// The first field is the type of the variable's contents, and not of its address.
const HAS_CONTENT_TYPE: u32 = 2;
const ADDRESS_SPACE_SHIFT: u32 = 2;

impl Parser<'_> {
    pub(super) fn read_global(&mut self, mut record: Record) -> Result<()> {
        let ty = self.ty(&mut record)?;
        let flags = record.word()?;
        if flags & HAS_CONTENT_TYPE == 0 {
            return Err(unsupported("a global variable in an older format"));
        }
        let address_space = flags >> ADDRESS_SPACE_SHIFT;
        let initializer = match record.field()? {
            0 => None,
            field => Some(self.value_numbers.id(field - 1)?),
        };
        let keyword = keyword(&LINKAGES, record.field()?, "linkage")?;
        let alignment = alignment(record.field()?)?;
        refuse(&mut record, &["a section", "visibility", "thread storage"])?;
        let has_unnamed_address = record.optional_field() != 0;
        let is_externally_initialized = record.optional_field() != 0;
        refuse(&mut record, &["DLL storage", "a COMDAT"])?;

        let pointer = self.pointer_to(ty, address_space);
        let value = self.add_value(pointer, ValueKind::Global);
        self.module.globals.push(Global {
            value,
            ty,
            address_space,
            is_constant: flags & IS_CONSTANT != 0,
            is_externally_initialized,
            initializer,
            linkage: Linkage {
                keyword,
                has_unnamed_address,
                alignment,
            },
        });
        Ok(())
    }

    pub(super) fn read_function_declaration(&mut self, mut record: Record) -> Result<()> {
        // Older writers give the type of the function's address.
        let ty = self.ty(&mut record)?;
        let ty = self.module.types[ty].pointee().unwrap_or(ty);
        if !matches!(self.module.types[ty], Type::Function { .. }) {
            return Err(damaged("a function has a wrong type"));
        }
        refuse(&mut record, &["a calling convention"])?;
        let is_declaration = record.flag()?;
        let keyword = keyword(&LINKAGES, record.field()?, "linkage")?;
        let attributes = self.attribute_list(&mut record)?;
        let alignment = alignment(record.field()?)?;
        refuse(&mut record, &["a section", "visibility", "a collector"])?;
        let has_unnamed_address = record.optional_field() != 0;
        refuse(&mut record, &["prologue data", "DLL storage", "a COMDAT"])?;
        refuse(&mut record, &["prefix data", "a personality function"])?;

        let id = self.module.functions.next_id();
        let pointer = self.pointer_to(ty, 0);
        let value = self.add_value(pointer, ValueKind::Function(id));
        self.module.functions.push(Function {
            value,
            ty,
            linkage: Linkage {
                keyword,
                has_unnamed_address,
                alignment,
            },
            attributes,
            parameters: Vec::new(),
            blocks: Vec::new(),
            attachments: Vec::new(),
        });
        if !is_declaration {
            self.awaited_bodies.push_back(id);
        }
        Ok(())
    }

    /// Reads the names of the module's values, or those of a function's values and its `blocks`.
    pub(super) fn read_names(&mut self, blocks: &mut [Block]) -> Result<()> {
        while let Some(mut record) = self.stream.next_record()? {
            let name = match record.code {
                code::VST_ENTRY => {
                    let value = self.value(&mut record)?;
                    if !self.is_defined(value) {
                        return Err(undefined_reference());
                    }
                    &mut self.module.values[value].name
                }
                code::VST_BBENTRY => {
                    let block = blocks.get_mut(record.word()? as usize);
                    &mut block.ok_or_else(undefined_reference)?.name
                }
                _ => continue,
            };
            *name = record.text()?;
        }
        Ok(())
    }
}

/// Takes one field for each of `features`, and fails if any of them is in use.
fn refuse(record: &mut Record, features: &[&str]) -> Result<()> {
    for feature in features {
        if record.optional_field() != 0 {
            return Err(unsupported(feature));
        }
    }
    Ok(())
}
