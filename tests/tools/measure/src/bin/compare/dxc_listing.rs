//! Recovers the names and the layouts of a DXIL shader's buffers from DXC's listing.
//!
//! dxil-spirv's translation has lost both: it declares every buffer as plain words. The listing
//! that DXC writes for `-Fc` has them in its comments. The layouts come first, and then a table of
//! the resources:
//!
//! ```text
//! ; cbuffer Frame
//! ;       float4 colour;                ; Offset:    0
//! ;       uint count;                   ; Offset:   16
//! ;   } Frame;                          ; Offset:    0 Size:    20
//! ;
//! ; Name      Type  Format  Dim   ID  HLSL Bind  Count
//! ; Frame  cbuffer      NA   NA  CB0        cb2      1
//! ```

use std::collections::HashMap;
use std::mem;

use measure::job::{Register, RegisterClass};

use crate::interface::{Binding, BufferLayout, Interface, ResourceType, WordType};

/// Gives the bindings of an interface the names and the layouts that a listing has for them.
pub fn restore_buffers(interface: &mut Interface, listing: &str) {
    let mut layouts: HashMap<&str, Vec<WordType>> = HashMap::new();
    let mut buffer_name = "";
    let mut words = Vec::new();

    for comment in listing.lines().filter_map(|line| line.strip_prefix(';')) {
        let tokens: Vec<&str> = comment.split_whitespace().collect();
        match tokens[..] {
            // The start of the layout of a constant buffer, or of a structured buffer's element.
            ["cbuffer", name] | ["Resource", "bind", "info", "for", name] => {
                buffer_name = name;
                words.clear();
            }
            // A member. The words before it have the type of the member before it.
            [ref declaration @ .., ";", "Offset:", offset] if declaration[0] != "}" => {
                let previous_type = words.last().copied().unwrap_or(WordType::Float);
                words.resize(parse_bytes(offset) / 4, previous_type);
                words.push(declared_type(declaration));
            }
            // The end of the layout. An element that is no struct has only this line.
            [ref declaration @ .., ";", "Offset:", _, "Size:", size] => {
                let last_type = words.last().copied().unwrap_or(declared_type(declaration));
                words.resize(parse_bytes(size).div_ceil(4), last_type);
                layouts.insert(buffer_name, mem::take(&mut words));
            }
            // A row of the table of resources.
            [name, _type, _format, _dim, _id, register, _count] => {
                if let Some(register) = parse_register(register)
                    && let Some(binding) =
                        interface.bindings.get_mut(&(0, register.fixed_binding()))
                {
                    binding.name = name.into();
                    if let Some(layout) = layouts.remove(name) {
                        set_layout(binding, layout);
                    }
                }
            }
            _ => {}
        }
    }
}

/// The listing gives all the words of a constant buffer, and one element of a structured buffer.
fn set_layout(binding: &mut Binding, words: Vec<WordType>) {
    match &mut binding.ty {
        ResourceType::ConstantBuffer(layout) => {
            *layout = BufferLayout {
                fixed: words,
                element: Vec::new(),
            };
        }
        ResourceType::StorageBuffer(layout) => {
            *layout = BufferLayout {
                fixed: Vec::new(),
                element: words,
            };
        }
        ResourceType::Image(_) | ResourceType::Sampler => {}
    }
}

/// Returns the type of the words of a declaration such as `row_major float4x4 world;`.
fn declared_type(declaration: &[&str]) -> WordType {
    const FLOAT_TYPES: [&str; 3] = ["float", "min16float", "double"];

    let [.., ty, _name] = declaration else {
        return WordType::Unsigned;
    };
    if FLOAT_TYPES.iter().any(|scalar| ty.starts_with(scalar)) {
        WordType::Float
    } else if ty.starts_with("half") {
        WordType::HalfPair
    } else {
        WordType::Unsigned
    }
}

fn parse_bytes(number: &str) -> usize {
    number.parse().unwrap_or(0)
}

/// Parses a register as the listing spells it, such as `cb2` or `t0,space1`.
fn parse_register(text: &str) -> Option<Register> {
    let (register, space) = text.split_once(",space").unwrap_or((text, "0"));
    let first_digit = register.find(|character: char| character.is_ascii_digit())?;
    let (letters, number) = register.split_at(first_digit);
    let class = match letters {
        "cb" => RegisterClass::Cbv,
        "t" => RegisterClass::Srv,
        "u" => RegisterClass::Uav,
        "s" => RegisterClass::Sampler,
        _ => return None,
    };
    Some(Register {
        class,
        space: space.parse().ok()?,
        number: number.parse().ok()?,
    })
}
