//! Searches for the padding, the wider types or the order with which several rules give a buffer the same bytes.
//!
//! Each candidate is declared as a real type and laid out by the real rules, so only what works is suggested.

use std::cmp::Reverse;

use indexmap::IndexSet;

use super::inventory::Buffer;
use crate::base::Span;
use crate::target::Majorness;
use crate::types::{Field, LayoutRule, Shape, StructId, Ty, TyKind, Types};

/// The widest alignment is 32 bytes, so this many `uint`s or lanes reach any boundary.
const MOST_STEPS: usize = 8;
/// Finding an order takes time in the square of the members.
const MOST_REORDERED: usize = 256;

pub fn advise(types: &mut Types, buffer: &Buffer, rules: &[LayoutRule]) -> Vec<String> {
    let mut search = Search {
        types,
        rules,
        edits: IndexSet::new(),
        evens_sizes: false,
    };
    let (ty, majorness) = (buffer.whole, buffer.majorness.0);
    if search.agrees(ty, majorness) {
        return Vec::new();
    }
    let mut advice = Vec::new();
    for evens_sizes in [false, true] {
        (search.edits, search.evens_sizes) = (IndexSet::new(), evens_sizes);
        let mended = search.mend(ty, majorness, &buffer.name, false);
        if search.agrees(mended, majorness) {
            advice.extend(search.edits.drain(..));
            break;
        }
    }
    if let Some(order) = search.order(buffer) {
        let or = if advice.is_empty() {
            ""
        } else {
            "or, instead, "
        };
        advice.push(format!(
            "{or}put the members in the order `{}`",
            order.join("`, `")
        ));
    }
    if advice.is_empty() {
        advice.push(
            "no padding makes these rules agree; `-fvk-use-dx-layout` gives Vulkan Direct3D's"
                .into(),
        );
    }
    advice
}

struct Search<'s> {
    types: &'s mut Types,
    rules: &'s [LayoutRule],
    edits: IndexSet<String>,
    /// Whether each member grows until it has one size under every rule, which padding after it cannot make up for.
    evens_sizes: bool,
}

fn padding(count: usize) -> impl Iterator<Item = Field> {
    (0..count).map(|_| Field::new("", Ty::UINT, Span::NONE))
}

/// Scalars, because an array of them would be spread over registers.
fn padding_words(count: usize) -> String {
    format!(
        "{} bytes of padding ({count} `uint`{})",
        4 * count,
        if count == 1 { "" } else { "s, not an array" }
    )
}

impl Search<'_> {
    fn is_same<T: PartialEq>(&self, measure: impl Fn(usize, LayoutRule) -> T) -> bool {
        let first = measure(0, self.rules[0]);
        self.rules
            .iter()
            .enumerate()
            .all(|(index, &rule)| measure(index, rule) == first)
    }

    fn has_one_size(&self, ty: Ty, majorness: Majorness) -> bool {
        self.is_same(|_, rule| self.types.layout(ty, majorness, rule).size)
    }

    /// Whether every scalar in the type has the same offset under each rule.
    fn agrees(&self, ty: Ty, majorness: Majorness) -> bool {
        let has_one_stride =
            || self.is_same(|_, rule| self.types.layout(ty, majorness, rule).stride);
        match self.types.kind(ty) {
            TyKind::Array(element, length) => {
                (length == Some(1) || has_one_stride()) && self.agrees(element, majorness)
            }
            TyKind::Struct(id) => {
                self.is_same(|_, rule| self.types.struct_layout(id, rule).offsets.clone())
                    && self.types[id]
                        .fields
                        .iter()
                        .all(|field| self.agrees(field.ty, field.majorness))
            }
            _ => has_one_stride(),
        }
    }

    fn declare(&mut self, like: StructId, fields: Vec<Field>) -> Ty {
        let name = self.types[like].name.clone();
        let declare = if self.types[like].is_block {
            Types::declare_block
        } else {
            Types::declare_struct
        };
        let (id, ty) = declare(self.types, name, Span::NONE);
        self.types.define_struct(id, fields);
        ty
    }

    /// The array `like`, of another innermost element.
    fn with_innermost(&mut self, like: Ty, innermost: Ty) -> Ty {
        let TyKind::Array(element, length) = self.types.kind(like) else {
            return innermost;
        };
        let element = self.with_innermost(element, innermost);
        self.types.array(element, length)
    }

    /// A struct with more padding at its end, or a vector or a matrix with more lanes.
    fn grown(&mut self, ty: Ty, majorness: Majorness, steps: usize) -> Option<Ty> {
        let more = |lanes: u8| Some(lanes + steps as u8).filter(|&lanes| lanes <= 4);
        match self.types.kind(ty) {
            _ if steps == 0 => Some(ty),
            TyKind::Struct(id) => {
                let fields = self.types[id]
                    .fields
                    .iter()
                    .cloned()
                    .chain(padding(steps))
                    .collect();
                Some(self.declare(id, fields))
            }
            TyKind::Numeric(scalar, Shape::Matrix(rows, columns)) => Some(match majorness {
                Majorness::Row => Ty::matrix(scalar, rows, more(columns)?),
                Majorness::Column => Ty::matrix(scalar, more(rows)?, columns),
            }),
            TyKind::Numeric(scalar, shape) => Some(Ty::vector(scalar, more(shape.count())?)),
            _ => None,
        }
    }

    /// The nearest type to that of the member `name` that agrees, or else its own.
    fn mend(&mut self, ty: Ty, majorness: Majorness, name: &str, needs_one_size: bool) -> Ty {
        let innermost = self.types.innermost(ty);
        let padded = self.types.as_struct(innermost).map_or(innermost, |id| {
            self.pad(id, needs_one_size || innermost != ty)
        });
        for steps in 0..=MOST_STEPS {
            let Some(grown) = self.grown(padded, majorness, steps) else {
                break;
            };
            let candidate = self.with_innermost(ty, grown);
            if !self.agrees(candidate, majorness)
                || (needs_one_size && !self.has_one_size(candidate, majorness))
            {
                continue;
            }
            self.edits.extend(match steps {
                0 => None,
                _ if grown.is_numeric() => Some(format!(
                    "widen `{name}` to `{}`",
                    self.types.name(candidate)
                )),
                _ => Some(format!(
                    "add {} at the end of `{}`",
                    padding_words(steps),
                    self.types.name(grown)
                )),
            });
            return candidate;
        }
        ty
    }

    /// Where `field` starts under a rule, after what ends at `end`.
    fn start(&self, end: u32, field: &Field, rule: LayoutRule) -> u32 {
        self.types
            .first_offset(end, field.ty, field.majorness, rule)
    }

    fn append(&self, ends: &mut [u32], field: &Field) {
        for (end, &rule) in ends.iter_mut().zip(self.rules) {
            *end = self.start(*end, field, rule)
                + self.types.layout(field.ty, field.majorness, rule).size;
        }
    }

    /// The struct with its members mended, and padding before those that need it.
    fn pad(&mut self, id: StructId, is_followed: bool) -> Ty {
        let (record, mut fields, mut ends) = (
            self.types[id].clone(),
            Vec::new(),
            vec![0_u32; self.rules.len()],
        );
        let count = record.fields.len();
        for (index, field) in record.fields.into_iter().enumerate() {
            let needs_one_size = self.evens_sizes && (is_followed || index + 1 < count);
            let field = Field {
                ty: self.mend(field.ty, field.majorness, &field.name, needs_one_size),
                ..field
            };
            let after = |end: u32, count: usize| {
                if count == 0 {
                    end
                } else {
                    end.next_multiple_of(4) + 4 * count as u32
                }
            };
            let aligns = |&count: &usize| {
                self.is_same(|index, rule| self.start(after(ends[index], count), &field, rule))
            };
            let count = (0..=MOST_STEPS)
                .find(aligns)
                .filter(|_| field.pack_offset.is_none())
                .unwrap_or(0);
            if count > 0 {
                self.edits.insert(format!(
                    "add {} before `{}` in `{}`",
                    padding_words(count),
                    field.name,
                    record.name
                ));
            }
            for field in padding(count).chain([field]) {
                self.append(&mut ends, &field);
                fields.push(field);
            }
        }
        self.declare(id, fields)
    }

    /// An order of the buffer's own members that needs no other change: the widest first, wherever they agree.
    fn order(&mut self, buffer: &Buffer) -> Option<Vec<String>> {
        let id = self.types.as_struct(buffer.element)?;
        let mut left = self.types[id].fields.clone();
        let is_fixed = |field: &Field| {
            field.is_base || field.pack_offset.is_some() || !field.bit_fields.is_empty()
        };
        if left.len() > MOST_REORDERED || left.iter().any(is_fixed) {
            return None;
        }
        left.sort_by_cached_key(|field| {
            let layouts = self
                .rules
                .iter()
                .map(|&rule| self.types.layout(field.ty, field.majorness, rule));
            (
                !self.has_one_size(field.ty, field.majorness),
                Reverse(layouts.map(|layout| layout.align).max()),
            )
        });
        let (mut fields, mut ends) = (Vec::new(), vec![0; self.rules.len()]);
        while !left.is_empty() {
            let fits =
                |field: &Field| self.is_same(|index, rule| self.start(ends[index], field, rule));
            let field = left.remove(left.iter().position(fits)?);
            self.append(&mut ends, &field);
            fields.push(field);
        }
        let names = fields.iter().map(|field| field.name.clone()).collect();
        let reordered = self.declare(id, fields);
        let whole = self.with_innermost(buffer.whole, reordered);
        self.agrees(whole, buffer.majorness.0).then_some(names)
    }
}
