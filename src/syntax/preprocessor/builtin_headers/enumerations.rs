//! Writes the enumerations of `<vk/spirv.h>` from rspirv's tables.
//!
//! They are named as in Khronos's `spirv.hpp`. An enumerator starts with its kind, and a flag also
//! ends in `Mask`: `ScopeSubgroup`, `MemoryAccessVolatileMask`.

use std::fmt::{Debug, Write};

use bitflags::Flags;
use rspirv::spirv::{
    CooperativeMatrixLayout, CooperativeMatrixOperands, CooperativeMatrixUse, MemoryAccess, Scope,
    StorageClass, Word,
};

/// rspirv cannot list the values of an enumeration, so each number below this is tried. Khronos
/// has handed out none that is as high.
const ENUMERANT_BOUND: Word = 1 << 13;

/// The enumerators that came from a `KHR` extension, and also keep the name that they had there.
const FORMER_NAMES: [(&str, &str); 4] = [
    ("QueueFamily", "QueueFamilyKHR"),
    ("MakePointerAvailableMask", "MakePointerAvailableKHRMask"),
    ("MakePointerVisibleMask", "MakePointerVisibleKHRMask"),
    ("NonPrivatePointerMask", "NonPrivatePointerKHRMask"),
];

/// The words of a flag's name that stay in capitals.
const VENDOR_TAGS: [&str; 5] = ["KHR", "EXT", "ARM", "INTEL", "NV"];

/// The name of each enumerator, without its kind, and its value.
type Enumerators = Vec<(String, Word)>;

/// Returns the definitions of all the enumerations, as HLSL.
pub fn definitions() -> String {
    let mut text = String::new();
    write_values(&mut text, "Scope", Scope::from_u32);
    write_values(
        &mut text,
        "CooperativeMatrixUse",
        CooperativeMatrixUse::from_u32,
    );
    write_values(
        &mut text,
        "CooperativeMatrixLayout",
        CooperativeMatrixLayout::from_u32,
    );
    write_flags::<CooperativeMatrixOperands>(&mut text, "CooperativeMatrixOperands");
    write_flags::<MemoryAccess>(&mut text, "MemoryAccess");

    // DXC's header has only this class, so a shader may have defined the other names itself.
    let workgroup = vec![("Workgroup".into(), StorageClass::Workgroup as Word)];
    write_enum(&mut text, "StorageClass", "StorageClass", workgroup);
    text
}

/// Writes an enumeration of which an operand has exactly one value.
fn write_values<T: Debug>(text: &mut String, kind: &str, from_number: fn(Word) -> Option<T>) {
    let mut enumerators = Enumerators::new();
    for number in 0..ENUMERANT_BOUND {
        if let Some(value) = from_number(number) {
            enumerators.push((format!("{value:?}"), number));
        }
    }
    enumerators.push(("Max".into(), i32::MAX as Word));
    write_enum(text, kind, kind, enumerators);
}

/// Writes an enumeration whose values are bits that an operand may combine.
fn write_flags<T: Flags<Bits = Word>>(text: &mut String, kind: &str) {
    let mut enumerators = Enumerators::new();
    for flag in T::FLAGS {
        match flag.value().bits() {
            0 => enumerators.push(("MaskNone".into(), 0)),
            bit => enumerators.push((camel_case(flag.name()) + "Mask", bit)),
        }
    }
    write_enum(text, &format!("{kind}Mask"), kind, enumerators);
}

fn write_enum(text: &mut String, name: &str, kind: &str, enumerators: Enumerators) {
    _ = writeln!(text, "enum {name} {{");
    for (enumerator, value) in enumerators {
        _ = writeln!(text, "    {kind}{enumerator} = {value},");
        if let Some((_, former)) = FORMER_NAMES.iter().find(|(now, _)| *now == enumerator) {
            _ = writeln!(text, "    {kind}{former} = {value},");
        }
    }
    text.push_str("};\n");
}

/// Turns rspirv's `NO_ALIAS_INTEL_MASK` back into the grammar's `NoAliasINTELMask`.
fn camel_case(constant: &str) -> String {
    let mut name = String::new();
    for word in constant.split('_') {
        if VENDOR_TAGS.contains(&word) {
            name.push_str(word);
        } else {
            let (initial, rest) = word.split_at(1);
            name.push_str(initial);
            name.push_str(&rest.to_ascii_lowercase());
        }
    }
    name
}
