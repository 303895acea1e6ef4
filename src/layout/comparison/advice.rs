//! Searches for an edit to a buffer's declaration after which several layout rules give the buffer
//! the same bytes. `hlslc layout --check` prints the result as help.
//!
//! ```text
//! struct Particle { float2 size; float3 velocity; float age; };    in a structured buffer
//!
//! Direct3D puts `velocity` at byte 8, and Vulkan puts it at byte 16. They agree after:
//!     add 8 bytes of padding (2 `uint`s, not an array) before `velocity` in `Particle`
//! ```
//!
//! There are two searches, and the result of each is offered:
//!
//! 1. **Padding.** Go through the types from the inside out. Put the fewest `uint`s before each
//!    field that give it one offset under all the rules. Where the strides of an array or a matrix
//!    differ, grow the element: pad the end of a struct, or add lanes to a vector or a matrix. If
//!    that fails, try again, and also grow each member until its size is the same under every rule.
//! 2. **Reordering.** Sort the buffer's own members with the most strictly aligned first. Then keep
//!    taking the first member that would start at one offset under all the rules.
//!
//! Each candidate is declared as a real type and laid out by the real rules, so only an edit that
//! works is suggested.

use std::cmp::Reverse;

use indexmap::IndexSet;

use crate::base::Span;
use crate::layout::buffer::Buffer;
use crate::target::Majorness;
use crate::types::{Field, LayoutRule, Shape, StructId, Ty, TyKind, Types};

/// The size of one `uint` of padding.
const WORD_BYTES: u32 = 4;
/// The most `uint`s or lanes to try adding. The strictest alignment is 32 bytes, so this many reach
/// any boundary.
const MAX_GROWTH: u16 = 8;
const MAX_LANES: u16 = 4;
/// The most members to reorder. The time that it takes grows with the square of their number.
const MAX_REORDERED_MEMBERS: usize = 256;

const NO_REMEDY: &str =
    "no padding makes these rules agree; `-fvk-use-dx-layout` gives Vulkan Direct3D's";

/// Suggests edits that make `rules` agree on `buffer`, as lines of help. There are none if the
/// rules agree already. The candidate types are added to `types`.
pub fn advise(types: &mut Types, buffer: &Buffer, rules: &[LayoutRule]) -> Vec<String> {
    let mut search = RemedySearch {
        types,
        rules,
        edits: IndexSet::new(),
        inner_goal: Agreement::Offsets,
    };
    if search.offsets_agree(buffer.whole, buffer.majorness) {
        return Vec::new();
    }

    let mut advice = search.find_padding(buffer);
    if let Some(order) = search.find_order(buffer) {
        let lead = if advice.is_empty() {
            ""
        } else {
            "or, instead, "
        };
        let names = order.join("`, `");
        advice.push(format!("{lead}put the members in the order `{names}`"));
    }
    if advice.is_empty() {
        advice.push(NO_REMEDY.into());
    }
    advice
}

/// What the rules must agree on, for one type.
#[derive(Clone, Copy, PartialEq)]
enum Agreement {
    /// The offset of every scalar in the type.
    Offsets,
    /// The type's size as well. Padding after a member cannot make up for a difference in its size.
    OffsetsAndSize,
}

struct RemedySearch<'s> {
    types: &'s mut Types,
    rules: &'s [LayoutRule],
    /// The edits that the current attempt at padding has made, in words. A struct that is used
    /// twice gets the same edits twice, and the set keeps one of each.
    edits: IndexSet<String>,
    /// What the current attempt at padding requires of a member that has other data after it.
    inner_goal: Agreement,
}

/// The search for padding.
impl RemedySearch<'_> {
    /// The edits that make the rules agree on `buffer` by padding and widening, if any do.
    fn find_padding(&mut self, buffer: &Buffer) -> Vec<String> {
        let majorness = buffer.majorness;
        for inner_goal in [Agreement::Offsets, Agreement::OffsetsAndSize] {
            self.edits.clear();
            self.inner_goal = inner_goal;
            let repaired = self.repair(&buffer.name, buffer.whole, majorness, Agreement::Offsets);
            if self.offsets_agree(repaired, majorness) {
                return self.edits.drain(..).collect();
            }
        }
        Vec::new()
    }

    /// Finds the nearest type to `ty` that meets `goal`, for the member called `name`, and records
    /// the edits. Returns `ty` itself if there is no such type.
    fn repair(&mut self, name: &str, ty: Ty, majorness: Majorness, goal: Agreement) -> Ty {
        // First repair the inside of a struct, or of the struct that an array holds.
        let mut element = self.types.innermost(ty);
        if let Some(id) = self.types.as_struct(element) {
            // The size of the last field matters only if the struct's own size does: as an array's
            // stride, or because `goal` asks for it.
            let is_array = element != ty;
            let last_field_goal = if is_array || goal == Agreement::OffsetsAndSize {
                self.inner_goal
            } else {
                Agreement::Offsets
            };
            element = self.repair_struct(id, last_field_goal);
        }

        // Then grow the element as little as possible.
        for growth in 0..=MAX_GROWTH {
            let Some(grown) = self.grow(element, majorness, growth) else {
                break;
            };
            let candidate = self.with_innermost(ty, grown);
            if !self.meets(goal, candidate, majorness) {
                continue;
            }
            if growth > 0 {
                let edit = if grown.is_numeric() {
                    format!("widen `{name}` to `{}`", self.types.name(candidate))
                } else {
                    let padding = describe_padding(growth);
                    format!("add {padding} at the end of `{}`", self.types.name(grown))
                };
                self.edits.insert(edit);
            }
            return candidate;
        }
        ty
    }

    /// Declares a copy of a struct with each field repaired, and with padding before the fields
    /// that need it.
    fn repair_struct(&mut self, id: StructId, last_field_goal: Agreement) -> Ty {
        let original = self.types[id].clone();
        let field_count = original.fields.len();
        let mut draft = DraftStruct::new(self.rules);

        for (index, mut field) in original.fields.into_iter().enumerate() {
            let goal = if index + 1 == field_count {
                last_field_goal
            } else {
                self.inner_goal
            };
            field.ty = self.repair(&field.name, field.ty, field.majorness, goal);

            let words = draft.padding_needed(self.types, &field);
            if words > 0 {
                self.edits.insert(format!(
                    "add {} before `{}` in `{}`",
                    describe_padding(words),
                    field.name,
                    original.name
                ));
            }
            for _ in 0..words {
                draft.push(self.types, padding_field());
            }
            draft.push(self.types, field);
        }
        self.declare_variant(id, draft.fields)
    }

    /// Adds `growth` words of padding to the end of a struct, or `growth` lanes to a vector or to
    /// each stored row or column of a matrix. Returns `None` if the type cannot grow so far.
    fn grow(&mut self, ty: Ty, majorness: Majorness, growth: u16) -> Option<Ty> {
        if growth == 0 {
            return Some(ty);
        }
        let widen = |lanes: u16| Some(lanes + growth).filter(|&lanes| lanes <= MAX_LANES);
        match self.types.kind(ty) {
            TyKind::Struct(id) => {
                let mut fields = self.types[id].fields.clone();
                for _ in 0..growth {
                    fields.push(padding_field());
                }
                Some(self.declare_variant(id, fields))
            }
            TyKind::Numeric(scalar, Shape::Matrix(rows, columns)) => match majorness {
                Majorness::Row => Some(Ty::matrix(scalar, rows, widen(columns)?)),
                Majorness::Column => Some(Ty::matrix(scalar, widen(rows)?, columns)),
            },
            TyKind::Numeric(scalar, shape) => Some(Ty::vector(scalar, widen(shape.count())?)),
            _ => None,
        }
    }
}

/// The search for an order.
impl RemedySearch<'_> {
    /// The names of the buffer's own members, in an order that makes the rules agree without any
    /// other edit.
    fn find_order(&mut self, buffer: &Buffer) -> Option<Vec<String>> {
        let id = self.types.as_struct(buffer.element)?;
        let mut remaining = self.types[id].fields.clone();
        if remaining.len() > MAX_REORDERED_MEMBERS || remaining.iter().any(cannot_move) {
            return None;
        }

        // The members whose size depends on the rule go last. Otherwise the strictest go first.
        remaining.sort_by_cached_key(|field| {
            let size_varies = !self.sizes_agree(field.ty, field.majorness);
            (size_varies, Reverse(self.strictest_alignment(field)))
        });

        let mut draft = DraftStruct::new(self.rules);
        let padding_words = 0;
        while !remaining.is_empty() {
            let next = remaining
                .iter()
                .position(|field| draft.starts_agree(self.types, field, padding_words))?;
            draft.push(self.types, remaining.remove(next));
        }

        let names = draft
            .fields
            .iter()
            .map(|field| field.name.clone())
            .collect();
        let reordered = self.declare_variant(id, draft.fields);
        let whole = self.with_innermost(buffer.whole, reordered);
        if self.offsets_agree(whole, buffer.majorness) {
            Some(names)
        } else {
            None
        }
    }

    fn strictest_alignment(&self, field: &Field) -> Option<u32> {
        self.rules
            .iter()
            .map(|&rule| self.types.layout(field.ty, field.majorness, rule).align)
            .max()
    }
}

/// Making candidate types, and judging them.
impl RemedySearch<'_> {
    /// Declares a struct that is like `original`, but has other fields.
    fn declare_variant(&mut self, original: StructId, fields: Vec<Field>) -> Ty {
        let name = self.types[original].name.clone();
        let (id, ty) = if self.types[original].is_block {
            self.types.declare_block(name, Span::NONE)
        } else {
            self.types.declare_struct(name, Span::NONE)
        };
        self.types.define_struct(id, fields);
        ty
    }

    /// The type that has the array dimensions of `original`, if any, around `innermost`.
    fn with_innermost(&mut self, original: Ty, innermost: Ty) -> Ty {
        let TyKind::Array(element, length) = self.types.kind(original) else {
            return innermost;
        };
        let element = self.with_innermost(element, innermost);
        self.types.array(element, length)
    }

    fn meets(&self, goal: Agreement, ty: Ty, majorness: Majorness) -> bool {
        self.offsets_agree(ty, majorness)
            && (goal == Agreement::Offsets || self.sizes_agree(ty, majorness))
    }

    /// Whether every scalar in `ty` has the same offset under all the rules.
    fn offsets_agree(&self, ty: Ty, majorness: Majorness) -> bool {
        match self.types.kind(ty) {
            TyKind::Array(element, length) => {
                // The stride of an array of one element moves nothing.
                (length == Some(1) || self.strides_agree(ty, majorness))
                    && self.offsets_agree(element, majorness)
            }
            TyKind::Struct(id) => {
                self.rules_agree(|rule| self.types.struct_layout(id, rule).offsets.clone())
                    && self.types[id]
                        .fields
                        .iter()
                        .all(|field| self.offsets_agree(field.ty, field.majorness))
            }
            // Of the other types, only a matrix has a stride that the rules can disagree on.
            _ => self.strides_agree(ty, majorness),
        }
    }

    fn strides_agree(&self, ty: Ty, majorness: Majorness) -> bool {
        self.rules_agree(|rule| self.types.layout(ty, majorness, rule).stride)
    }

    fn sizes_agree(&self, ty: Ty, majorness: Majorness) -> bool {
        self.rules_agree(|rule| self.types.layout(ty, majorness, rule).size)
    }

    /// Whether `measure` gives the same result for all the rules.
    fn rules_agree<T: PartialEq>(&self, measure: impl Fn(LayoutRule) -> T) -> bool {
        all_equal(self.rules.iter().map(|&rule| measure(rule)))
    }
}

/// A struct that is being put together field by field, under all the rules at once.
struct DraftStruct {
    fields: Vec<Field>,
    /// Each rule, with the offset at which the fields so far end under it.
    ends: Vec<(LayoutRule, u32)>,
}

impl DraftStruct {
    fn new(rules: &[LayoutRule]) -> DraftStruct {
        DraftStruct {
            fields: Vec::new(),
            ends: rules.iter().map(|&rule| (rule, 0)).collect(),
        }
    }

    fn push(&mut self, types: &Types, field: Field) {
        for (rule, end) in &mut self.ends {
            let start = types.first_offset(*end, field.ty, field.majorness, *rule);
            *end = start + types.layout(field.ty, field.majorness, *rule).size;
        }
        self.fields.push(field);
    }

    /// Whether `field` would start at one offset under all the rules, if it came next after so many
    /// words of padding.
    fn starts_agree(&self, types: &Types, field: &Field, padding_words: u16) -> bool {
        all_equal(self.ends.iter().map(|&(rule, end)| {
            let padded_end = match padding_words {
                0 => end,
                words => end.next_multiple_of(WORD_BYTES) + WORD_BYTES * u32::from(words),
            };
            types.first_offset(padded_end, field.ty, field.majorness, rule)
        }))
    }

    /// The fewest words of padding after which `field` starts at one offset under all the rules.
    /// The result is 0 if no amount helps, or if a `packoffset` places the field.
    fn padding_needed(&self, types: &Types, field: &Field) -> u16 {
        if field.pack_offset.is_some() {
            return 0;
        }
        (0..=MAX_GROWTH)
            .find(|&words| self.starts_agree(types, field, words))
            .unwrap_or(0)
    }
}

/// Whether a field rules out a new order: a base class, a field with a `packoffset`, or bit-fields.
fn cannot_move(field: &Field) -> bool {
    field.is_base || field.pack_offset.is_some() || !field.bit_fields.is_empty()
}

fn padding_field() -> Field {
    Field::new("", Ty::UINT, Span::NONE)
}

/// Describes so many `uint`s of padding. They have to be separate members, because a constant
/// buffer would give each element of an array its own register.
fn describe_padding(words: u16) -> String {
    let bytes = WORD_BYTES * u32::from(words);
    match words {
        1 => format!("{bytes} bytes of padding (1 `uint`)"),
        _ => format!("{bytes} bytes of padding ({words} `uint`s, not an array)"),
    }
}

fn all_equal<T: PartialEq>(mut values: impl Iterator<Item = T>) -> bool {
    match values.next() {
        Some(first) => values.all(|value| value == first),
        None => true,
    }
}
