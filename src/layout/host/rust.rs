//! `hlslc layout --emit rust`: prints the host structs as a Rust module that suits any edition.
//!
//! ```text
//! #[repr(C)]
//! pub struct Particle {
//!     pub size: [f32; 2], // float2
//!     pub _pad8: [u8; 8],
//!     pub velocity: [f32; 4], // float4
//! }
//! const _: () = assert!(core::mem::offset_of!(Particle, size) == 0);
//! const _: () = assert!(core::mem::offset_of!(Particle, velocity) == 16);
//! const _: () = assert!(core::mem::size_of::<Particle>() == 32);
//! ```

use std::fmt::Write;

use super::builder::build_structs;
use super::{HostElement, HostNumber, HostStruct, HostStructs, HostType, preamble};
use crate::base::Result;
use crate::layout::files::FileLayouts;

/// The keywords that can still be used as names, in the raw form `r#type`.
const RAW_KEYWORDS: &str = "\
    abstract as async await become box break const continue do dyn else enum extern false final \
    fn for gen if impl in let loop macro match mod move mut override priv pub ref return static \
    struct trait true try type typeof unsafe unsized use virtual where while yield";

/// The keywords that have no raw form, and the names that the output itself relies on.
const RESERVED_WORDS: &str = "_ crate self Self super core f32 f64 i16 i32 i64 u8 u16 u32 u64";

/// The attributes of every struct, besides its `repr`.
const ATTRIBUTES: &str = "\
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(non_camel_case_types, non_snake_case, unused)]
";

/// Makes the module for every buffer of the files.
pub fn rust(files: &[FileLayouts]) -> Result<String> {
    let structs = build_structs(files, is_reserved)?;
    let mut text = preamble(&files[0][0]);
    for (definition, name) in &structs {
        let name = escape_keyword(name);
        text.push('\n');
        write_definition(&mut text, &name, definition, &structs);
        write_assertions(&mut text, &name, definition);
    }
    Ok(text)
}

fn is_reserved(name: &str) -> bool {
    RESERVED_WORDS.split(' ').any(|word| word == name)
}

/// Returns `name` as a raw identifier if it is a keyword, and otherwise unchanged.
fn escape_keyword(name: &str) -> String {
    if RAW_KEYWORDS.split(' ').any(|word| word == name) {
        format!("r#{name}")
    } else {
        name.into()
    }
}

fn write_definition(text: &mut String, name: &str, definition: &HostStruct, all: &HostStructs) {
    if definition.is_packed {
        _ = writeln!(text, "#[repr(C, packed({}))]", definition.align);
    } else {
        text.push_str("#[repr(C)]\n");
    }
    text.push_str(ATTRIBUTES);

    _ = writeln!(text, "pub struct {name} {{");
    for field in &definition.fields {
        let member = escape_keyword(&field.name);
        let ty = type_name(&field.ty, all);
        _ = writeln!(text, "    pub {member}: {ty},{}", field.trailing_comment());
    }
    text.push_str("}\n");
}

/// Writes assertions by which the host's compiler checks every offset and the size.
fn write_assertions(text: &mut String, name: &str, definition: &HostStruct) {
    for field in definition.data_fields() {
        _ = writeln!(
            text,
            "const _: () = assert!(core::mem::offset_of!({name}, {}) == {});",
            escape_keyword(&field.name),
            field.offset
        );
    }
    _ = writeln!(
        text,
        "const _: () = assert!(core::mem::size_of::<{name}>() == {});",
        definition.size
    );
}

fn type_name(ty: &HostType, all: &HostStructs) -> String {
    let mut name = match ty.element {
        HostElement::Padding => "u8".into(),
        HostElement::Struct(index) => escape_keyword(&all[index]),
        HostElement::Scalar(scalar) => match HostNumber::of(scalar) {
            HostNumber::Float => format!("f{}", scalar.bits()),
            HostNumber::Signed => format!("i{}", scalar.bits()),
            HostNumber::Unsigned => format!("u{}", scalar.bits()),
        },
    };
    // Rust writes the innermost dimension first.
    for length in ty.lengths.iter().rev() {
        name = format!("[{name}; {length}]");
    }
    name
}
