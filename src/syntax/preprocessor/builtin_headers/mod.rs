//! The headers that are built into the compiler, such as `<vk/spirv.h>`. They have the interfaces
//! of the headers that are built into DXC.
//!
//! Each is an `.hlsli` file in this folder, which spells out none of SPIR-V's numbers. A
//! *placeholder* between two `@` signs stands for one, and is filled in from rspirv's tables when
//! the header is included:
//!
//! ```text
//! @OpFAdd@                   129 /* OpFAdd */
//! @StorageClassFunction@     7 /* StorageClassFunction */
//! @ENUMERATIONS@             enum Scope { ScopeCrossDevice = 0, … }; …
//! ```

mod enumerations;

use std::path::PathBuf;

use rspirv::grammar::INSTRUCTION_TABLE;
use rspirv::spirv::{Capability, StorageClass, Word};

/// A header that needs no file.
#[derive(Clone, Copy)]
pub struct BuiltinHeader {
    /// What stands between the angle brackets of its `#include`.
    pub name: &'static str,
    /// Its text, with placeholders.
    template: &'static str,
}

const fn header(name: &'static str, template: &'static str) -> BuiltinHeader {
    BuiltinHeader { name, template }
}

#[rustfmt::skip]
const HEADERS: [BuiltinHeader; 6] = [
    header("enable_if",                   include_str!("enable_if.hlsli")),
    header("type_traits",                 include_str!("type_traits.hlsli")),
    header("vector_utils",                include_str!("vector_utils.hlsli")),
    header("vk/spirv.h",                  include_str!("spirv.hlsli")),
    header("vk/opcode_selector.h",        include_str!("opcode_selector.hlsli")),
    header("vk/khr/cooperative_matrix.h", include_str!("cooperative_matrix.hlsli")),
];

impl BuiltinHeader {
    pub fn named(name: &str) -> Option<BuiltinHeader> {
        HEADERS.into_iter().find(|header| header.name == name)
    }

    /// The name under which diagnostics and `__FILE__` show the header. It is DXC's, and names no
    /// file.
    pub fn shown_path(self) -> PathBuf {
        format!("<built-in:hlsl>/{}", self.name).into()
    }

    /// The header's text, with its placeholders filled in.
    pub fn text(self) -> String {
        let mut text = String::with_capacity(self.template.len());
        for (index, piece) in self.template.split('@').enumerate() {
            let is_placeholder = index % 2 == 1;
            if !is_placeholder {
                text.push_str(piece);
            } else if piece == "ENUMERATIONS" {
                text.push_str(&enumerations::definitions());
            } else {
                let number = spirv_number(piece).expect("a placeholder is one of SPIR-V's names");
                text.push_str(&format!("{number} /* {piece} */"));
            }
        }
        text
    }
}

/// The number of an opcode, a capability or a storage class, whose name starts with its kind.
fn spirv_number(name: &str) -> Option<Word> {
    if let Some(opname) = name.strip_prefix("Op") {
        let instruction = INSTRUCTION_TABLE.iter().find(|row| row.opname == opname)?;
        Some(instruction.opcode as Word)
    } else if let Some(capability) = name.strip_prefix("Capability") {
        Some(capability.parse::<Capability>().ok()? as Word)
    } else {
        let class = name.strip_prefix("StorageClass")?;
        Some(class.parse::<StorageClass>().ok()? as Word)
    }
}
