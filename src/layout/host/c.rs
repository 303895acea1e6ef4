//! Host structs as a header that is both C11 and C++11.

use std::fmt::Write;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{BufferInventory, Element, build, host_scalar, preamble};
use crate::base::Result;

/// The keywords of both languages, and the macros that compilers and the three headers define without a pattern.
const RESERVED: &str = "alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char class \
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype default \
    delete do double dynamic_cast else enum explicit export extern false float for friend goto i386 if inline int \
    linux long mutable namespace new noexcept not not_eq NULL nullptr offsetof operator or or_eq private protected \
    public register reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast std \
    struct switch template this thread_local throw true try typedef typeid typename typeof typeof_unqual union unix \
    unsigned using virtual void volatile while xor xor_eq \
    _Alignas _Alignof _Atomic _Bool _Complex _Generic _Imaginary _Noreturn _Static_assert _Thread_local";

/// What the names of the headers' types and limits start with: `uint8_t`, `SIZE_MAX`.
const FAMILIES: [&str; 10] = [
    "int",
    "uint",
    "size",
    "ptrdiff",
    "wchar",
    "wint",
    "char",
    "max_align",
    "nullptr",
    "sig_atomic",
];

fn is_reserved(name: &str) -> bool {
    let is_patterned = ["_t", "_MAX", "_MIN", "_WIDTH"]
        .iter()
        .any(|end| name.ends_with(end))
        && FAMILIES
            .iter()
            .any(|start| name.to_lowercase().starts_with(start));
    is_patterned || RESERVED.split(' ').any(|word| word == name)
}

pub fn c(inventory: &BufferInventory) -> Result<String> {
    let structs = build(inventory, is_reserved)?;
    let mut text = String::from("#include <assert.h>\n#include <stddef.h>\n#include <stdint.h>\n");
    for (record, name) in &structs {
        let (push, pop) = match record.is_packed {
            true => (
                format!("#pragma pack(push, {})\n", record.align),
                "#pragma pack(pop)\n",
            ),
            false => Default::default(),
        };
        _ = writeln!(text, "\n{push}typedef struct {name} {{");
        for field in &record.fields {
            let element = match field.element {
                Element::Padding => "uint8_t".into(),
                // With `struct`, C++ lets a member have its type's name.
                Element::Struct(index) => format!("struct {}", structs[index]),
                Element::Scalar(scalar) => match host_scalar(scalar) {
                    ('f', 32) => "float".into(),
                    ('f', _) => "double".into(),
                    ('i', bits) => format!("int{bits}_t"),
                    (_, bits) => format!("uint{bits}_t"),
                },
            };
            let lengths: String = field
                .lengths
                .iter()
                .map(|length| format!("[{length}]"))
                .collect();
            let comment = if field.comment.is_empty() {
                String::new()
            } else {
                format!(" // {}", field.comment)
            };
            _ = writeln!(text, "    {element} {}{lengths};{comment}", field.name);
        }
        _ = write!(text, "}} {name};\n{pop}");
        for field in record
            .fields
            .iter()
            .filter(|field| field.element != Element::Padding)
        {
            let (member, offset) = (&field.name, field.offset);
            _ = writeln!(
                text,
                "static_assert(offsetof({name}, {member}) == {offset}, \"offset of {name}.{member}\");"
            );
        }
        _ = writeln!(
            text,
            "static_assert(sizeof({name}) == {}, \"size of {name}\");",
            record.size
        );
    }
    // `#pragma once` draws a warning when the header is compiled alone.
    let guard = format!("HLSLC_LAYOUT_{:016X}", FxBuildHasher.hash_one(&text));
    Ok(format!(
        "{}#ifndef {guard}\n#define {guard}\n\n{text}\n#endif\n",
        preamble(inventory)
    ))
}
