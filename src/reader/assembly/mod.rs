//! Prints a module in LLVM 3.7's assembly language, as `dxc -dumpbin` does.
//!
//! ```text
//! target triple = "dxil-ms-dx"                      the target
//! %dx.types.Handle = type { i8* }                   named structs
//! @table = internal constant [2 x i32] ...          global variables
//! define void @main() { ... }                       functions
//! attributes #0 = { nounwind }                      groups of attributes
//! !dx.version = !{!0}                               named metadata
//! !0 = !{i32 1, i32 0}                              metadata nodes
//! ```
//!
//! | Files | Job |
//! |---|---|
//! | `slots`, `struct_order` | Decide what is printed, in which order and with which numbers |
//! | `functions`, `instructions`, `attributes`, `metadata` | Write those things |
//! | `operands`, `literals` | Write types and values; write names, strings and numbers |
//! | `comments`, `resource_properties` | Write the comment after an instruction |
//! | `operation_names`, `dwarf_names` | Tables of names |

mod attributes;
mod comments;
mod dwarf_names;
mod functions;
mod instructions;
mod literals;
mod metadata;
mod operands;
mod operation_names;
mod resource_properties;
mod slots;
mod struct_order;

use std::fmt::{self, Display, Formatter, Write};

use self::attributes::AttributeIndex;
use self::literals::Quoted;
use self::slots::Slots;
use super::ReadError;
use super::bitcode::{Global, Metadata, MetadataId, Module};
use crate::base::IdMap;

/// Returns the assembly of a module. It fails if that would be longer than `limit` bytes.
pub fn of_module(module: &Module, limit: usize) -> Result<String, ReadError> {
    let printer = Printer {
        module,
        slots: Slots::new(module),
        attributes: AttributeIndex::new(module),
        subprograms: comments::enclosing_subprograms(module),
    };
    let mut output = LimitedText {
        text: String::new(),
        limit,
    };
    match write!(output, "{printer}") {
        Ok(()) => Ok(output.text),
        Err(fmt::Error) => Err(ReadError::new("the assembly would be too long")),
    }
}

/// A text that refuses to grow past a number of bytes.
struct LimitedText {
    text: String,
    limit: usize,
}

impl Write for LimitedText {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        if piece.len() > self.limit - self.text.len() {
            return Err(fmt::Error);
        }
        self.text.push_str(piece);
        Ok(())
    }
}

/// A module, with the tables that printing it needs. It displays as the module's assembly.
struct Printer<'m> {
    module: &'m Module,
    slots: Slots,
    attributes: AttributeIndex,
    /// The `DISubprogram` that each local variable and each scope is in.
    subprograms: IdMap<Metadata, Option<MetadataId>>,
}

impl Display for Printer<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let module = self.module;
        for (property, text) in [
            ("datalayout", &module.data_layout),
            ("triple", &module.triple),
        ] {
            if !text.is_empty() {
                writeln!(f, "target {property} = {}", Quoted(text.as_bytes()))?;
            }
        }

        start_section(f, self.slots.structs.len())?;
        for &ty in &self.slots.structs {
            writeln!(f, "{} = type {}", self.ty(ty), self.struct_body(ty))?;
        }
        start_section(f, module.globals.len())?;
        for (_, global) in module.globals.iter() {
            self.write_global(f, global)?;
        }
        for (_, function) in module.functions.iter() {
            self.write_function(f, function)?;
        }
        self.write_attribute_groups(f)?;
        self.write_metadata(f)
    }
}

impl Printer<'_> {
    fn write_global(&self, f: &mut Formatter, global: &Global) -> fmt::Result {
        write!(f, "{} = ", self.value(global.value))?;
        if global.linkage.keyword != "external" || global.initializer.is_none() {
            write!(f, "{} ", global.linkage.keyword)?;
        }
        write_if(f, global.linkage.has_unnamed_address, "unnamed_addr ")?;
        if global.address_space != 0 {
            write!(f, "addrspace({}) ", global.address_space)?;
        }
        write_if(
            f,
            global.is_externally_initialized,
            "externally_initialized ",
        )?;
        let keyword = if global.is_constant {
            "constant"
        } else {
            "global"
        };
        write!(f, "{keyword} {}", self.ty(global.ty))?;
        if let Some(initializer) = global.initializer {
            write!(f, " {}", self.value(initializer))?;
        }
        write_alignment(f, global.linkage.alignment)?;
        writeln!(f)
    }
}

/// Writes the blank line before a section, unless the section has no lines.
fn start_section(f: &mut Formatter, line_count: usize) -> fmt::Result {
    write_if(f, line_count > 0, "\n")
}

fn write_if(f: &mut Formatter, condition: bool, text: &str) -> fmt::Result {
    if condition { f.write_str(text) } else { Ok(()) }
}

/// Writes `, align N`, unless there is no alignment.
fn write_alignment(f: &mut Formatter, alignment: u32) -> fmt::Result {
    if alignment == 0 {
        return Ok(());
    }
    write!(f, ", align {alignment}")
}

/// Writes items with a separator between them.
fn write_separated(
    f: &mut Formatter,
    separator: &str,
    items: impl IntoIterator<Item = impl Display>,
) -> fmt::Result {
    for (index, item) in items.into_iter().enumerate() {
        write_if(f, index > 0, separator)?;
        item.fmt(f)?;
    }
    Ok(())
}
