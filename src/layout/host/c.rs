//! `hlslc layout --emit c`: prints the host structs as a header that is valid C11 and C++11.
//!
//! ```text
//! typedef struct Particle {
//!     float size[2]; // float2
//!     uint8_t _pad8[8];
//!     float velocity[4]; // float4
//! } Particle;
//! static_assert(offsetof(Particle, size) == 0, "offset of Particle.size");
//! static_assert(offsetof(Particle, velocity) == 16, "offset of Particle.velocity");
//! static_assert(sizeof(Particle) == 32, "size of Particle");
//! ```

use std::fmt::Write;

use xxhash_rust::xxh3::xxh3_64;

use super::builder::build_structs;
use super::{HostElement, HostNumber, HostStruct, HostStructs, preamble};
use crate::base::Result;
use crate::layout::files::FileLayouts;

const INCLUDES: &str = "#include <assert.h>\n#include <stddef.h>\n#include <stdint.h>\n";

/// The keywords of C and of C++, and those macros of compilers and of the included headers that
/// follow no pattern.
const RESERVED_WORDS: &str = "\
    alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char class \
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit \
    continue decltype default delete do double dynamic_cast else enum explicit export extern \
    false float for friend goto i386 if inline int linux long mutable namespace new noexcept not \
    not_eq NULL nullptr offsetof operator or or_eq private protected public register \
    reinterpret_cast requires restrict return short signed sizeof static static_assert \
    static_cast std struct switch template this thread_local throw true try typedef typeid \
    typename typeof typeof_unqual union unix unsigned using virtual void volatile while xor \
    xor_eq _Alignas _Alignof _Atomic _Bool _Complex _Generic _Imaginary _Noreturn _Static_assert \
    _Thread_local";

/// The included headers also define types and limits such as `uint8_t` and `SIZE_MAX`. Each of
/// those names starts with one of these prefixes, in either case, and ends with one of the
/// suffixes.
const STANDARD_PREFIXES: [&str; 10] = [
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
const STANDARD_SUFFIXES: [&str; 4] = ["_t", "_MAX", "_MIN", "_WIDTH"];

/// Makes the header for every buffer of the files.
pub fn c(files: &[FileLayouts]) -> Result<String> {
    let structs = build_structs(files, is_reserved)?;
    let mut body = String::from(INCLUDES);
    for (definition, name) in &structs {
        body.push('\n');
        write_definition(&mut body, name, definition, &structs);
        write_assertions(&mut body, name, definition);
    }

    // The header has an include guard, because `#pragma once` draws a warning when the header is
    // compiled by itself. Its hash is the same on every platform.
    let guard = format!("HLSLC_LAYOUT_{:016X}", xxh3_64(body.as_bytes()));
    let preamble = preamble(&files[0][0]);
    Ok(format!(
        "{preamble}#ifndef {guard}\n#define {guard}\n\n{body}\n#endif\n"
    ))
}

/// Whether `name` may already have a meaning in C, in C++ or in the included headers.
pub(super) fn is_reserved(name: &str) -> bool {
    let lower_case = name.to_lowercase();
    let has_prefix = STANDARD_PREFIXES
        .iter()
        .any(|prefix| lower_case.starts_with(prefix));
    let has_suffix = STANDARD_SUFFIXES
        .iter()
        .any(|suffix| name.ends_with(suffix));
    (has_prefix && has_suffix) || RESERVED_WORDS.split(' ').any(|word| word == name)
}

fn write_definition(text: &mut String, name: &str, definition: &HostStruct, all: &HostStructs) {
    if definition.is_packed {
        _ = writeln!(text, "#pragma pack(push, {})", definition.align);
    }

    _ = writeln!(text, "typedef struct {name} {{");
    for field in &definition.fields {
        let element = element_name(field.ty.element, all);
        _ = write!(text, "    {element} {}", field.name);
        for length in &field.ty.lengths {
            _ = write!(text, "[{length}]");
        }
        _ = writeln!(text, ";{}", field.trailing_comment());
    }
    _ = writeln!(text, "}} {name};");

    if definition.is_packed {
        text.push_str("#pragma pack(pop)\n");
    }
}

/// Writes assertions by which the host's compiler checks every offset and the size.
fn write_assertions(text: &mut String, name: &str, definition: &HostStruct) {
    for field in definition.data_fields() {
        let member = &field.name;
        _ = writeln!(
            text,
            r#"static_assert(offsetof({name}, {member}) == {}, "offset of {name}.{member}");"#,
            field.offset
        );
    }
    _ = writeln!(
        text,
        r#"static_assert(sizeof({name}) == {}, "size of {name}");"#,
        definition.size
    );
}

fn element_name(element: HostElement, all: &HostStructs) -> String {
    match element {
        HostElement::Padding => "uint8_t".into(),
        // With the word `struct`, C++ lets a member have the same name as its type.
        HostElement::Struct(index) => format!("struct {}", all[index]),
        HostElement::Scalar(scalar) => match HostNumber::of(scalar) {
            HostNumber::Float if scalar.bits() == 32 => "float".into(),
            HostNumber::Float => "double".into(),
            HostNumber::Signed => format!("int{}_t", scalar.bits()),
            HostNumber::Unsigned => format!("uint{}_t", scalar.bits()),
        },
    }
}
