//! Host structs as Rust, for any edition.

use std::fmt::Write;

use super::{BufferInventory, Element, build, host_scalar, preamble};
use crate::base::Result;

/// These keep their spelling as raw identifiers.
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false final \
    fn for gen if impl in let loop macro match mod move mut override priv pub ref return static struct trait true try \
    type typeof unsafe unsized use virtual where while yield";

/// Keywords that cannot be raw, and the names that the output itself uses.
const RESERVED: &str = "_ crate self Self super core f32 f64 i16 i32 i64 u8 u16 u32 u64";

fn identifier(name: &str) -> String {
    if KEYWORDS.split(' ').any(|word| word == name) {
        format!("r#{name}")
    } else {
        name.into()
    }
}

pub fn rust(inventory: &BufferInventory) -> Result<String> {
    let structs = build(inventory, |name| {
        RESERVED.split(' ').any(|word| word == name)
    })?;
    let mut text = preamble(inventory);
    for (record, name) in &structs {
        let name = identifier(name);
        let packed = if record.is_packed {
            format!(", packed({})", record.align)
        } else {
            String::new()
        };
        _ = writeln!(
            text,
            "\n#[repr(C{packed})]\n#[derive(Clone, Copy, Debug, PartialEq)]"
        );
        _ = writeln!(
            text,
            "#[allow(non_camel_case_types, non_snake_case, unused)]\npub struct {name} {{"
        );
        for field in &record.fields {
            let element = match field.element {
                Element::Padding => "u8".into(),
                Element::Struct(index) => identifier(&structs[index]),
                Element::Scalar(scalar) => format!("{}{}", host_scalar(scalar).0, scalar.bits()),
            };
            let ty = field
                .lengths
                .iter()
                .rev()
                .fold(element, |inner, length| format!("[{inner}; {length}]"));
            let comment = if field.comment.is_empty() {
                String::new()
            } else {
                format!(" // {}", field.comment)
            };
            _ = writeln!(text, "    pub {}: {ty},{comment}", identifier(&field.name));
        }
        text += "}\n";
        for field in record
            .fields
            .iter()
            .filter(|field| field.element != Element::Padding)
        {
            let (member, offset) = (identifier(&field.name), field.offset);
            _ = writeln!(
                text,
                "const _: () = assert!(core::mem::offset_of!({name}, {member}) == {offset});"
            );
        }
        _ = writeln!(
            text,
            "const _: () = assert!(core::mem::size_of::<{name}>() == {});",
            record.size
        );
    }
    Ok(text)
}
