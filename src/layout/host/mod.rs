//! Host structs with the same bytes as the buffers, in a form that both C and Rust can spell.

mod c;
mod rust;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

pub use self::c::c;
pub use self::rust::rust;
use super::inventory::{Buffer, BufferInventory};
use super::member::{Member, keyword};
use crate::base::{Code, Diagnostic, Result, Span};
use crate::types::{Scalar, Ty, TyKind};

#[derive(Clone, PartialEq, Eq, Hash)]
enum Element {
    Scalar(Scalar),
    Padding,
    /// By its place in the list.
    Struct(usize),
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct HostField {
    name: String,
    element: Element,
    /// Outermost first.
    lengths: Vec<u64>,
    offset: u64,
    /// What it is in the shader.
    comment: String,
}

#[derive(PartialEq, Eq, Hash)]
struct HostStruct {
    shader_name: String,
    fields: Vec<HostField>,
    size: u64,
    align: u64,
    /// Its size is no multiple of its widest scalar's, so the host must be told to align it less.
    is_packed: bool,
}

/// Gives out identifiers that differ from one another and from a language's own words.
struct Names {
    taken: FxHashSet<String>,
    is_reserved: fn(&str) -> bool,
}

impl Names {
    fn claim(&mut self, wanted: &str) -> String {
        let words: Vec<&str> = wanted
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .collect();
        let mut name = words
            .into_iter()
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join("_");
        if (self.is_reserved)(&name) {
            name.push('_');
        }
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let free = std::iter::once(name.clone())
            .chain(numbered)
            .find(|name| !self.taken.contains(name));
        let name = free.expect("the numbers never end");
        self.taken.insert(name.clone());
        name
    }
}

/// Each struct and its name, after those that it holds.
type Structs = IndexMap<HostStruct, String>;

struct Builder<'s> {
    structs: Structs,
    names: Names,
    buffer: &'s Buffer,
}

fn build(inventory: &BufferInventory, is_reserved: fn(&str) -> bool) -> Result<Structs> {
    let Some(buffer) = inventory.buffers.first() else {
        return Ok(Structs::new());
    };
    let mut builder = Builder {
        structs: Structs::new(),
        names: Names {
            taken: FxHashSet::default(),
            is_reserved,
        },
        buffer,
    };
    for buffer in &inventory.buffers {
        if let Some((member, fault)) = inventory
            .members(buffer)
            .iter()
            .find_map(|each| Some((each, each.fault()?)))
        {
            let message = format!(
                "`{}` {fault} under the rules `{}`",
                member.path, inventory.configuration
            );
            return Err(Diagnostic::error(Code::VulkanOffset, Span::NONE, message).into());
        }
        let (contents, size) = (inventory.contents(buffer), inventory.size(buffer));
        builder.buffer = buffer;
        if inventory.types.as_struct(buffer.element).is_none() {
            let mut value = contents;
            value.name = "value".into();
            builder.record(buffer.name.clone(), vec![value], 0, size);
        } else if size > 0 {
            builder.nested(&contents, size);
        }
    }
    Ok(builder.structs)
}

/// How often a member repeats, if it is an array or a matrix of several vectors.
fn repeats(member: &Member) -> Option<u64> {
    match member.types.kind(member.ty) {
        TyKind::Array(_, length) => length.map(u64::from),
        _ => member
            .matrix_stride()
            .map(|stride| member.size().div_ceil(stride)),
    }
}

/// One element of an array, or one stored vector of a matrix.
fn repeated<'t>(member: &Member<'t>) -> Member<'t> {
    let (Some((scalar, shape)), Some(count), true) =
        (member.numbers(), repeats(member), member.ty.is_matrix())
    else {
        return member.element(0);
    };
    let mut vector = member.clone();
    vector.ty = Ty::vector(scalar, shape.count() / count as u8);
    vector
}

impl Builder<'_> {
    fn nested(&mut self, member: &Member, size: u64) -> Element {
        self.record(
            member.types.name(member.ty),
            member.children_by_offset(),
            member.offset,
            size,
        )
    }

    /// A struct of `size` bytes with these members, whose offsets count from `base`.
    fn record(
        &mut self,
        shader_name: String,
        members: Vec<Member>,
        base: u64,
        size: u64,
    ) -> Element {
        let mut names = Names {
            taken: FxHashSet::default(),
            ..self.names
        };
        // Bit-fields are left in their integer, since C does not say how it orders its own.
        let units: Vec<&[Member]> = members
            .chunk_by(|first, second| first.offset == second.offset)
            .collect();
        let joined = |unit: &[Member]| {
            unit.iter()
                .map(|member| &member.name[..])
                .collect::<Vec<_>>()
                .join("_")
        };
        // The shader's names come first, so that nothing invented takes one.
        let claimed: Vec<String> = units
            .iter()
            .map(|unit| names.claim(&joined(unit)))
            .collect();

        let (mut fields, mut end) = (Vec::new(), 0);
        let pad = |fields: &mut Vec<HostField>, names: &mut Names, offset: u64, to: u64| {
            if to > offset {
                let (name, lengths) = (names.claim(&format!("_pad{offset}")), vec![to - offset]);
                fields.push(HostField {
                    name,
                    element: Element::Padding,
                    lengths,
                    offset,
                    comment: String::new(),
                });
            }
        };
        for (index, (unit, mut name)) in units.iter().zip(claimed).enumerate() {
            let (mut member, mut offset, mut comment) =
                (unit[0].clone(), unit[0].offset - base, comment(unit));
            let limit = units
                .get(index + 1)
                .map_or(size, |next| next[0].offset - base);
            pad(&mut fields, &mut names, end, offset);
            // When the next member lies in the padding of the last element, that element is a field of its own.
            while let Some(count) =
                repeats(&member).filter(|count| offset + count * member.stride() > limit)
            {
                if count > 1 {
                    let (element, mut lengths) = self.filling(&repeated(&member), member.stride());
                    lengths.insert(0, count - 1);
                    let last = names.claim(&format!("{name}_last"));
                    fields.push(HostField {
                        name,
                        element,
                        lengths,
                        offset,
                        comment: comment + ", all but the end",
                    });
                    (name, comment) = (last, format!("the end of {}", unit[0].name));
                }
                (offset, member) = (offset + (count - 1) * member.stride(), repeated(&member));
            }
            let whole = match repeats(&member) {
                Some(count) => count * member.stride(),
                None if member.numbers().is_some() => member.size(),
                None => member.size().next_multiple_of(member.align()),
            };
            let bytes = if offset + whole <= limit {
                whole
            } else {
                member.size()
            };
            let (element, lengths) = self.filling(&member, bytes);
            fields.push(HostField {
                name,
                element,
                lengths,
                offset,
                comment,
            });
            end = offset + bytes;
        }
        pad(&mut fields, &mut names, end, size);

        let align = |field: &HostField| match field.element {
            Element::Scalar(scalar) => scalar.bytes().into(),
            Element::Padding => 1,
            Element::Struct(index) => self
                .structs
                .get_index(index)
                .map_or(1, |(inner, _)| inner.align),
        };
        let natural = fields.iter().map(align).max().unwrap_or(1);
        let align = natural.min(1 << size.trailing_zeros());
        self.intern(HostStruct {
            shader_name,
            fields,
            size,
            align,
            is_packed: align < natural,
        })
    }

    /// One struct of the shader's has a host struct for each layout that it is given.
    fn intern(&mut self, record: HostStruct) -> Element {
        if let Some(index) = self.structs.get_index_of(&record) {
            return Element::Struct(index);
        }
        let name = match self.names.taken.contains(&record.shader_name) {
            true => self.names.claim(&format!(
                "{}_in_{}",
                record.shader_name,
                self.buffer.label()
            )),
            false => self.names.claim(&record.shader_name),
        };
        Element::Struct(self.structs.insert_full(record, name).0)
    }

    /// The type of a field that holds `member` in exactly `bytes`. A vector gains lanes to fill them.
    fn filling(&mut self, member: &Member, bytes: u64) -> (Element, Vec<u64>) {
        if let Some(count) = repeats(member) {
            let (element, mut lengths) = self.filling(&repeated(member), member.stride());
            lengths.insert(0, count);
            return (element, lengths);
        }
        let Some((scalar, _)) = member.numbers() else {
            return (self.nested(member, bytes), Vec::new());
        };
        let lanes = bytes / u64::from(scalar.bytes());
        (
            Element::Scalar(scalar),
            if lanes > 1 { vec![lanes] } else { Vec::new() },
        )
    }
}

fn comment(unit: &[Member]) -> String {
    let describe = |member: &Member| match (&member.bits, member.matrix_steps()) {
        (Some(bits), _) => format!("{}: bits {} to {}", member.name, bits.start, bits.end - 1),
        (_, Some(_)) => format!("{} {}", keyword(member.majorness), member.type_name()),
        _ => member.type_name(),
    };
    unit.iter().map(describe).collect::<Vec<_>>().join(", ")
}

/// How a host holds a scalar: `f`, `i` or `u`, and the bits. A `bool` and a 16-bit float are unsigned integers.
fn host_scalar(scalar: Scalar) -> (char, u32) {
    match scalar {
        _ if scalar.is_float() && scalar.bits() > 16 => ('f', scalar.bits()),
        _ if scalar.is_signed() => ('i', scalar.bits()),
        _ => ('u', scalar.bits()),
    }
}

fn preamble(inventory: &BufferInventory) -> String {
    format!(
        "// Written by `hlslc layout` for the rules `{}`.\n",
        inventory.configuration
    )
}
