//! Prints a module in LLVM 3.7's assembly language, as `dxc -dumpbin` would.
//!
//! The text has these sections, and holds only what [`Numbering`] finds to be in use:
//!
//! ```text
//! target triple = "dxil-ms-dx"                      the target
//! %dx.types.Handle = type { i8* }                   named structs
//! @table = internal constant [2 x i32] ...          global variables
//! define void @main() { ... }                       functions           (`functions`)
//! attributes #0 = { nounwind }                      attribute sets
//! !dx.version = !{!0}                               named metadata      (`metadata`)
//! !0 = !{i32 1, i32 0}                              metadata nodes      (`metadata`)
//! ```
//!
//! A method named `write_...` writes whole lines. A method named `..._text` returns a piece of a
//! line, and `operands` has those for types, constants and names.

mod functions;
mod metadata;
mod operands;

use std::fmt::{self, Display, Formatter};

use self::operands::{address_space_suffix, quoted};
use super::instruction::BlockData;
use super::metadata::Metadata;
use super::module::{GlobalVariable, Module, TRIPLE, ValueData};
use super::numbering::{FunctionBodies, Numbering};
use super::types::{TypeKind, VOID};
use crate::base::IdMap;

impl Display for Module {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Printer::new(self).write_module(f)
    }
}

/// A module, with the numbers that name its parts in text. LLVM calls these numbers slots. They are
/// not the numbers that bitcode uses.
struct Printer<'m> {
    module: &'m Module,
    numbering: Numbering<'m>,
    /// The N of `%N` for each parameter, and for each instruction that has a result.
    value_slots: IdMap<ValueData, u32>,
    /// The N of `label %N` for each block.
    block_slots: IdMap<BlockData, u32>,
    /// The N of `!N` for each tuple and each debug node.
    node_slots: IdMap<Metadata, u32>,
}

impl<'m> Printer<'m> {
    fn new(module: &'m Module) -> Printer<'m> {
        let mut printer = Printer {
            module,
            numbering: Numbering::new(module, &module.named_metadata, FunctionBodies::Included),
            value_slots: IdMap::default(),
            block_slots: IdMap::default(),
            node_slots: IdMap::default(),
        };
        printer.assign_local_slots();
        printer.assign_node_slots();
        printer
    }

    /// Numbers parameters, blocks and instructions, which share one sequence in each function.
    fn assign_local_slots(&mut self) {
        let module = self.module;
        for function in &self.numbering.functions {
            let mut next_slot = 0;
            for &parameter in &function.parameters {
                self.value_slots[parameter] = next_slot;
                next_slot += 1;
            }
            for &block in &function.blocks {
                self.block_slots[block] = next_slot;
                next_slot += 1;
                for instruction in module.blocks[block].instructions() {
                    if module[instruction].ty != VOID {
                        self.value_slots[instruction] = next_slot;
                        next_slot += 1;
                    }
                }
            }
        }
    }

    /// Numbers the metadata nodes, except strings and values, which are printed where they are
    /// used.
    fn assign_node_slots(&mut self) {
        let mut next_slot = 0;
        for &node in &self.numbering.nodes {
            let contents = self.module.md_contents(node);
            if !matches!(contents, Metadata::String(_) | Metadata::Value(_)) {
                self.node_slots[node] = next_slot;
                next_slot += 1;
            }
        }
    }

    fn write_module(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "target datalayout = \"{}\"", self.module.data_layout())?;
        writeln!(f, "target triple = \"{TRIPLE}\"")?;
        writeln!(f)?;
        self.write_named_structs(f)?;
        for global in &self.numbering.globals {
            writeln!(f)?;
            self.write_global(f, global)?;
        }
        for function in &self.numbering.functions {
            writeln!(f)?;
            self.write_function(f, function)?;
        }
        writeln!(f)?;
        self.write_attribute_sets(f)?;
        writeln!(f)?;
        self.write_named_metadata(f)?;
        writeln!(f)?;
        self.write_metadata_nodes(f)
    }

    fn write_named_structs(&self, f: &mut Formatter) -> fmt::Result {
        for &ty in &self.numbering.types {
            if let TypeKind::Struct(Some(_), members) = &self.module.types[ty] {
                let name = self.type_text(ty);
                writeln!(f, "{name} = type {}", self.struct_body_text(members))?;
            }
        }
        Ok(())
    }

    fn write_global(&self, f: &mut Formatter, global: &GlobalVariable) -> fmt::Result {
        let keyword = if global.constant {
            "constant"
        } else {
            "global"
        };

        write!(f, "{} = ", self.value_text(global.value))?;
        match global.initializer {
            Some(initializer) => {
                write!(f, "internal")?;
                if global.is_unnamed_addr() {
                    write!(f, " unnamed_addr")?;
                }
                write!(f, " {keyword} {}", self.typed_value_text(initializer))?;
            }
            None => {
                let space = address_space_suffix(self.module.address_space(global.value));
                let ty = self.pointee_type_text(global.value);
                write!(f, "external{space} {keyword} {ty}")?;
            }
        }
        writeln!(f, ", align {}", self.module.pointee_alignment(global.value))
    }

    fn write_attribute_sets(&self, f: &mut Formatter) -> fmt::Result {
        for (number, set) in self.numbering.attribute_sets.iter().enumerate() {
            write!(f, "attributes #{number} = {{")?;
            for attribute in set.enum_attributes() {
                write!(f, " {}", attribute.keyword())?;
            }
            for attribute in set.string_attributes() {
                write!(f, " {}", quoted(attribute.key))?;
                if let Some(value) = attribute.value {
                    write!(f, "={}", quoted(value))?;
                }
            }
            writeln!(f, " }}")?;
        }
        Ok(())
    }
}
