//! Computes the size, alignment and offset of everything in a buffer. Every offset that the
//! compiler uses comes from here.
//!
//! The same struct has different offsets under each [`LayoutRule`]:
//!
//! ```text
//! struct S {         Registers   Packed   Relaxed430   Std140
//!     float  a;          0          0         0           0
//!     float3 b;          4          4         4          16
//!     float  c[2];      16         16        16          32
//!     float  d;         36         24        24          64
//! };
//! ```
//!
//! A layout is built from the inside out:
//!
//! 1. A scalar or a vector gets its size and alignment from its element type.
//! 2. An array repeats its element at a fixed stride. A matrix is laid out as an array of *stored
//!    vectors*, which are its rows if it is row-major and its columns if it is column-major.
//! 3. A struct puts each field at the first allowed offset after the field before it, unless
//!    `packoffset` or `[[vk::offset]]` gives the offset.
//!
//! A *register* is one 16-byte row of a buffer.
//!
//! Sizes saturate, so that the checker can measure and reject a type to which `[[vk::offset]]` has
//! given an absurd size.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use super::layout_rule::RuleTraits;
use super::{
    LayoutRule, MAX_SHORT_LANES, Object, REGISTER, Scalar, Shape, StructId, Ty, TyKind, Types,
};
use crate::target::Majorness;

/// The measurements of a type under one rule, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The size, without any padding at the end that the rule lets the next member use.
    pub size: u32,
    pub align: u32,
    /// The distance between an array's elements, a matrix's stored vectors or a vector's lanes.
    /// It is 0 for a type that has none of these, such as a struct.
    pub stride: u32,
}

/// The measurements of a struct under one rule, and the positions of its fields.
#[derive(Debug)]
pub struct StructLayout {
    pub layout: Layout,
    /// The byte offset of each field, in the order of declaration.
    pub offsets: Vec<u32>,
}

/// The struct layouts that have been computed, so that each is computed only once.
#[derive(Debug, Default)]
pub(super) struct LayoutCache(Mutex<FxHashMap<(StructId, LayoutRule), Arc<StructLayout>>>);

impl LayoutCache {
    fn lock(&self) -> MutexGuard<'_, FxHashMap<(StructId, LayoutRule), Arc<StructLayout>>> {
        self.0.lock().expect("nothing panics under this lock")
    }
}

impl Clone for LayoutCache {
    fn clone(&self) -> LayoutCache {
        LayoutCache(Mutex::new(self.lock().clone()))
    }
}

impl Layout {
    /// The layout of a type that takes no room in a buffer, such as a resource.
    const EMPTY: Layout = Layout {
        size: 0,
        align: 1,
        stride: 0,
    };

    /// The layout of a vector, or of a scalar if `lanes` is 1.
    fn of_vector(scalar: Scalar, lanes: u16, rule: LayoutRule) -> Layout {
        let bytes = scalar.bytes();
        // In Vulkan a long vector is an array of scalars.
        let is_aligned_whole = rule.has(RuleTraits::ALIGNS_VECTORS) && lanes <= MAX_SHORT_LANES;
        let lanes = u32::from(lanes);
        let align = if is_aligned_whole {
            bytes * lanes.next_power_of_two()
        } else {
            bytes
        };
        Layout {
            size: bytes * lanes,
            align,
            stride: bytes,
        }
    }

    /// The layout of an array of `count` elements.
    fn of_array(element: Layout, count: u32, rule: LayoutRule) -> Layout {
        let align = if rule.has(RuleTraits::STARTS_REGISTERS) && element.size > 0 {
            element.align.max(REGISTER)
        } else {
            element.align
        };
        let stride = round_up(element.size, align);

        let mut size = stride.saturating_mul(count);
        if rule.has(RuleTraits::REUSES_ARRAY_TAIL) {
            size = size.saturating_sub(stride - element.size);
        }
        Layout {
            size,
            align,
            stride,
        }
    }

    /// The layout of a scalar, a vector or a matrix.
    fn of_numeric(scalar: Scalar, shape: Shape, majorness: Majorness, rule: LayoutRule) -> Layout {
        if rule.treats_as_vector(shape) {
            return Layout::of_vector(scalar.stored(), shape.count(), rule);
        }
        // By default, a storage buffer packs a column-major matrix of non-floats as Direct3D does.
        let rule = if rule.packs_matrix(scalar, majorness) {
            LayoutRule::Packed
        } else {
            rule
        };

        let (rows, columns) = shape.grid();
        let (vector_count, lanes) = match majorness {
            Majorness::Row => (rows, columns),
            Majorness::Column => (columns, rows),
        };
        let stored_vector = Layout::of_vector(scalar.stored(), lanes, rule);
        if vector_count == 1 {
            stored_vector
        } else {
            Layout::of_array(stored_vector, vector_count.into(), rule)
        }
    }
}

impl Types {
    /// Measures `ty` under `rule`. `majorness` matters only for a matrix or an array of matrices.
    /// Resources take no room.
    pub fn layout(&self, ty: Ty, majorness: Majorness, rule: LayoutRule) -> Layout {
        match self.kind(ty) {
            TyKind::Numeric(scalar, shape) => Layout::of_numeric(scalar, shape, majorness, rule),
            TyKind::Enum(id) => Layout::of_vector(self[id].underlying, 1, rule),
            TyKind::Object(Object::Pointer(..)) => Layout::of_vector(Scalar::U64, 1, rule),
            TyKind::Spirv(index) => match self.spirv_type(index).extent {
                Some((size, align)) => Layout {
                    size,
                    align,
                    stride: 0,
                },
                None => Layout::EMPTY,
            },
            TyKind::Array(element, length) => {
                let element = self.layout(element, majorness, rule);
                Layout::of_array(element, length.unwrap_or(0), rule)
            }
            TyKind::Struct(id) => self.struct_layout(id, rule).layout,
            _ => Layout::EMPTY,
        }
    }

    /// The distance in bytes between the elements of a structured buffer.
    pub fn element_stride(&self, element: Ty, majorness: Majorness, rule: LayoutRule) -> u32 {
        let element = self.layout(element, majorness, rule);
        Layout::of_array(element, 1, rule).stride
    }

    /// The distances in bytes from an element of a matrix to the element in the next row, and to
    /// the element in the next column.
    pub fn matrix_steps(&self, matrix: Ty, majorness: Majorness, rule: LayoutRule) -> (u32, u32) {
        let vector_stride = self.layout(matrix, majorness, rule).stride;
        let scalar_size = matrix.element().bytes();
        match majorness {
            Majorness::Row => (vector_stride, scalar_size),
            Majorness::Column => (scalar_size, vector_stride),
        }
    }

    /// Whether `rule` lets a member of type `ty` start at `offset`.
    pub fn may_start_at(
        &self,
        offset: u32,
        ty: Ty,
        majorness: Majorness,
        rule: LayoutRule,
    ) -> bool {
        self.first_offset(offset, ty, majorness, rule) == offset
    }

    /// The offset at which a member of type `ty` starts, if the member before it ends at `next`.
    pub fn first_offset(&self, next: u32, ty: Ty, majorness: Majorness, rule: LayoutRule) -> u32 {
        first_allowed_offset(next, ty, self.layout(ty, majorness, rule), rule)
    }

    /// Whether a member of type `ty` is aligned only to its scalar, so long as it does not cross
    /// into the next register.
    pub fn stays_in_register(&self, ty: Ty, majorness: Majorness, rule: LayoutRule) -> bool {
        relaxed_alignment(ty, self.layout(ty, majorness, rule), rule).is_some()
    }

    /// Lays out a struct under `rule`. The result is cached.
    pub fn struct_layout(&self, id: StructId, rule: LayoutRule) -> Arc<StructLayout> {
        if let Some(cached) = self.layouts.lock().get(&(id, rule)) {
            return Arc::clone(cached);
        }
        let layout = Arc::new(self.place_fields(id, rule));
        self.layouts.lock().insert((id, rule), Arc::clone(&layout));
        layout
    }

    /// The index and the byte range of each field that takes room, sorted by offset.
    pub fn fields_by_offset(&self, id: StructId, rule: LayoutRule) -> Vec<(usize, Range<u32>)> {
        let layout = self.struct_layout(id, rule);
        let mut placed = Vec::new();
        for (index, (field, &start)) in self[id].fields.iter().zip(&layout.offsets).enumerate() {
            let size = self.layout(field.ty, field.majorness, rule).size;
            if size > 0 {
                placed.push((index, start..start.saturating_add(size)));
            }
        }
        placed.sort_by_key(|(_, bytes)| bytes.start);
        placed
    }

    /// Computes the offset of each field of a struct, and the struct's size and alignment.
    fn place_fields(&self, id: StructId, rule: LayoutRule) -> StructLayout {
        let fields = &self[id].fields;
        let layouts: Vec<Layout> = fields
            .iter()
            .map(|field| self.layout(field.ty, field.majorness, rule))
            .collect();

        // `next` is where the next field may start. The fields without a `packoffset` follow all
        // those that have one.
        let mut next = 0;
        for (field, layout) in fields.iter().zip(&layouts) {
            if let Some(offset) = field.pack_offset {
                next = next.max(offset.saturating_add(layout.size));
            }
        }

        // In Direct3D, a `cbuffer`'s own members of minimum precision never share a register with
        // those of full precision. DXC counts an array as neither.
        let separates_precisions = rule == LayoutRule::Registers && self[id].is_block;
        let is_array = |ty: Ty| self.innermost(ty) != ty;
        let mut was_min_precision = false;

        let mut offsets = Vec::with_capacity(fields.len());
        let mut end = next;
        let mut align = 1;
        for (field, &layout) in fields.iter().zip(&layouts) {
            let explicit_offset = field.vulkan_offset.or(field.pack_offset);
            if separates_precisions
                && explicit_offset.is_none()
                && layout.size > 0
                && !is_array(field.ty)
            {
                let is_min_precision =
                    field.ty.is_numeric() && field.ty.element().is_min_precision();
                if is_min_precision != was_min_precision {
                    next = round_up(next, REGISTER);
                }
                was_min_precision = is_min_precision;
            }

            let offset = match explicit_offset {
                Some(offset) => offset,
                None => first_allowed_offset(next, field.ty, layout, rule),
            };
            offsets.push(offset);

            let field_end = offset.saturating_add(layout.size);
            if field.pack_offset.is_none() {
                next = field_end;
            }
            end = end.max(field_end);
            align = align.max(layout.align);
        }

        if rule.has(RuleTraits::STARTS_REGISTERS) && end > 0 {
            align = align.max(REGISTER);
        }
        let size = if rule.has(RuleTraits::REUSES_STRUCT_TAIL) {
            end
        } else {
            round_up(end, align)
        };
        let layout = Layout {
            size,
            align,
            stride: 0,
        };
        StructLayout { layout, offsets }
    }
}

/// The lowest offset, not below `next`, at which a member with this type and layout may start.
fn first_allowed_offset(next: u32, ty: Ty, layout: Layout, rule: LayoutRule) -> u32 {
    let Some(align) = relaxed_alignment(ty, layout, rule) else {
        return round_up(next, layout.align);
    };
    let offset = round_up(next, align);
    let crosses_register = offset % REGISTER + layout.size > REGISTER;
    if crosses_register {
        round_up(offset, REGISTER)
    } else {
        offset
    }
}

/// Returns the size of a member's scalar, if `rule` aligns the member only to that size while it
/// stays within one register. Returns `None` if the member needs its full alignment.
fn relaxed_alignment(ty: Ty, layout: Layout, rule: LayoutRule) -> Option<u32> {
    let (scalar, shape) = ty.as_numeric()?;
    // A matrix that is stored as one vector has that vector's stride.
    let is_one_vector = rule.treats_as_vector(shape) || layout.stride == scalar.bytes();
    if !is_one_vector || ty.is_long_vector() || !rule.has(RuleTraits::RELAXES_VECTORS) {
        return None;
    }
    // DXC's Vulkan rules do not relax a vector of 64-bit scalars. They align such a vector to more
    // than its scalar's 8 bytes, which tells them from Direct3D's rules here.
    if scalar.bytes() == 8 && layout.align != 8 {
        return None;
    }
    Some(scalar.bytes())
}

/// Rounds `offset` up to a multiple of `align`, saturating.
fn round_up(offset: u32, align: u32) -> u32 {
    offset.checked_next_multiple_of(align).unwrap_or(u32::MAX)
}
