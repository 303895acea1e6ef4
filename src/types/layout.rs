//! Where each member, element and matrix entry lies in a buffer. Every offset in the compiler comes from here.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{ResourceKind, Scalar, Shape, StructId, Ty, TyKind, Types};
use crate::target::{Majorness, VulkanLayout};

/// The bytes in a constant-buffer register.
pub const REGISTER: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LayoutRule {
    /// Direct3D's constant buffers.
    Registers,
    /// Direct3D's structured and byte-address buffers, and `sizeof`: C's rules.
    Packed,
    /// Vulkan's default for uniform buffers: std140, but a vector needs only to keep within 16 bytes.
    Relaxed140,
    /// Vulkan's default for storage buffers and push constants.
    Relaxed430,
    Std140,
    Std430,
    /// `VK_EXT_scalar_block_layout`, with a struct's size rounded up as in C.
    Scalar,
}

bitflags::bitflags! {
    /// The ways in which the rules differ.
    #[derive(Clone, Copy)]
    struct Traits: u8 {
        /// A vector aligns to its size, three lanes counting as four.
        const ALIGNS_VECTORS = 1;
        /// A vector member aligns only to its element, unless it would then cross a register.
        const RELAXES_VECTORS = 1 << 1;
        /// Structs, array elements and the vectors of a matrix start registers.
        const STARTS_REGISTERS = 1 << 2;
        /// The padding at the end of an array or a matrix is free for the next member.
        const OPEN_ARRAYS = 1 << 3;
        /// So is the padding at the end of a struct.
        const OPEN_STRUCTS = 1 << 4;
    }
}

impl LayoutRule {
    /// The rule for a kind of buffer. DXIL's is that of [`VulkanLayout::Direct3D`].
    pub fn for_buffer(
        kind: ResourceKind,
        is_push_constant: bool,
        layout: VulkanLayout,
    ) -> LayoutRule {
        let (uniform, storage) = match layout {
            VulkanLayout::Relaxed => (LayoutRule::Relaxed140, LayoutRule::Relaxed430),
            VulkanLayout::Direct3D => (LayoutRule::Registers, LayoutRule::Packed),
            VulkanLayout::OpenGl => (LayoutRule::Std140, LayoutRule::Std430),
            VulkanLayout::Scalar => (LayoutRule::Scalar, LayoutRule::Scalar),
        };
        match kind {
            ResourceKind::ConstantBuffer if !is_push_constant => uniform,
            ResourceKind::TextureBuffer if layout == VulkanLayout::Direct3D => uniform,
            _ => storage,
        }
    }

    fn has(self, wanted: Traits) -> bool {
        let (aligns, relaxes, registers) = (
            Traits::ALIGNS_VECTORS,
            Traits::RELAXES_VECTORS,
            Traits::STARTS_REGISTERS,
        );
        let traits = match self {
            LayoutRule::Registers => {
                relaxes | registers | Traits::OPEN_ARRAYS | Traits::OPEN_STRUCTS
            }
            LayoutRule::Packed | LayoutRule::Scalar => Traits::empty(),
            LayoutRule::Relaxed140 => aligns | relaxes | registers,
            LayoutRule::Relaxed430 => aligns | relaxes,
            LayoutRule::Std140 => aligns | registers,
            LayoutRule::Std430 => aligns,
        };
        traits.contains(wanted)
    }

    /// Vulkan has only float matrices, and DXC lays out the others only by rows. No application can depend on a default
    /// for the rest, so in a storage buffer they lie as in Direct3D.
    fn packs_matrix(self, element: Scalar, majorness: Majorness) -> bool {
        self == LayoutRule::Relaxed430 && !element.is_float() && majorness == Majorness::Column
    }

    /// Vulkan's own rules see a matrix of one row or one column as a vector, whatever its majorness.
    fn sees_vector(self, shape: Shape) -> bool {
        match shape {
            Shape::Matrix(rows, columns) => {
                (rows == 1 || columns == 1) && self != LayoutRule::Registers
            }
            _ => true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u32,
    pub align: u32,
    /// From one element of an array to the next, or from one stored vector of a matrix to the next.
    pub stride: u32,
}

#[derive(Debug)]
pub struct StructLayout {
    pub layout: Layout,
    pub offsets: Vec<u32>,
}

pub(super) type LayoutCache = RefCell<FxHashMap<(StructId, LayoutRule), Rc<StructLayout>>>;

/// Sizes saturate, so that the checker can measure a type that `[[vk::offset]]` has made absurd, and refuse it.
fn round_up(offset: u32, align: u32) -> u32 {
    offset.checked_next_multiple_of(align).unwrap_or(u32::MAX)
}

fn vector(scalar: Scalar, lanes: u8, rule: LayoutRule) -> Layout {
    let (bytes, lanes) = (scalar.bytes(), u32::from(lanes));
    let align = if rule.has(Traits::ALIGNS_VECTORS) {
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

fn repeated(element: Layout, count: u32, rule: LayoutRule) -> Layout {
    let starts_register = rule.has(Traits::STARTS_REGISTERS) && element.size > 0;
    let align = if starts_register {
        element.align.max(REGISTER)
    } else {
        element.align
    };
    let stride = round_up(element.size, align);
    let spare = if rule.has(Traits::OPEN_ARRAYS) {
        stride - element.size
    } else {
        0
    };
    Layout {
        size: stride.saturating_mul(count).saturating_sub(spare),
        align,
        stride,
    }
}

/// How many vectors a matrix is stored as, and the lanes of each.
fn stored_vectors(shape: Shape, majorness: Majorness) -> (u8, u8) {
    let (rows, columns) = shape.grid();
    if majorness == Majorness::Row {
        (rows, columns)
    } else {
        (columns, rows)
    }
}

impl Types {
    /// `majorness` applies if `ty` is a matrix or an array of them. Resources take no room.
    pub fn layout(&self, ty: Ty, majorness: Majorness, rule: LayoutRule) -> Layout {
        match self.kind(ty) {
            TyKind::Numeric(scalar, shape) if rule.sees_vector(shape) => {
                vector(scalar.stored(), shape.count(), rule)
            }
            TyKind::Numeric(scalar, _) if rule.packs_matrix(scalar, majorness) => {
                self.layout(ty, majorness, LayoutRule::Packed)
            }
            TyKind::Numeric(scalar, shape) => match stored_vectors(shape, majorness) {
                (1, lanes) => vector(scalar.stored(), lanes, rule),
                (count, lanes) => {
                    repeated(vector(scalar.stored(), lanes, rule), count.into(), rule)
                }
            },
            TyKind::Enum(id) => vector(self[id].underlying, 1, rule),
            TyKind::Object(super::Object::Pointer(..)) => vector(Scalar::U64, 1, rule),
            TyKind::Spirv(index) if let Some((size, align)) = self.spirv_type(index).extent => {
                Layout {
                    size,
                    align,
                    stride: 0,
                }
            }
            TyKind::Array(element, length) => repeated(
                self.layout(element, majorness, rule),
                length.unwrap_or(0),
                rule,
            ),
            TyKind::Struct(id) => self.struct_layout(id, rule).layout,
            _ => Layout {
                size: 0,
                align: 1,
                stride: 0,
            },
        }
    }

    /// From one element of a structured buffer to the next.
    pub fn element_stride(&self, element: Ty, majorness: Majorness, rule: LayoutRule) -> u32 {
        repeated(self.layout(element, majorness, rule), 1, rule).stride
    }

    /// The bytes from a matrix's entry to the one in the next row, and to the one in the next column.
    pub fn matrix_steps(&self, matrix: Ty, majorness: Majorness, rule: LayoutRule) -> (u32, u32) {
        let (stride, bytes) = (
            self.layout(matrix, majorness, rule).stride,
            matrix.element().bytes(),
        );
        if majorness == Majorness::Row {
            (stride, bytes)
        } else {
            (bytes, stride)
        }
    }

    /// Whether `rule` lets a member of this type start at `offset`.
    pub fn may_start_at(
        &self,
        offset: u32,
        ty: Ty,
        majorness: Majorness,
        rule: LayoutRule,
    ) -> bool {
        self.first_offset(offset, ty, majorness, rule) == offset
    }

    /// Where a member of this type starts after one that ends at `next`.
    pub fn first_offset(&self, next: u32, ty: Ty, majorness: Majorness, rule: LayoutRule) -> u32 {
        first_fit(next, ty, self.layout(ty, majorness, rule), rule)
    }

    /// Whether a member of this type may start at any scalar from which it crosses into no other register.
    pub fn stays_in_register(&self, ty: Ty, majorness: Majorness, rule: LayoutRule) -> bool {
        relaxed_scalar(ty, self.layout(ty, majorness, rule), rule).is_some()
    }

    pub fn struct_layout(&self, id: StructId, rule: LayoutRule) -> Rc<StructLayout> {
        if let Some(known) = self.layouts.borrow().get(&(id, rule)) {
            return Rc::clone(known);
        }
        let made = Rc::new(self.place_fields(id, rule));
        self.layouts
            .borrow_mut()
            .insert((id, rule), Rc::clone(&made));
        made
    }

    /// The position and the bytes of each field that takes room, from the lowest offset.
    pub fn fields_by_offset(&self, id: StructId, rule: LayoutRule) -> Vec<(usize, Range<u32>)> {
        let layout = self.struct_layout(id, rule);
        let fields = self[id].fields.iter().zip(&layout.offsets).enumerate();
        let mut placed: Vec<_> = fields
            .map(|(index, (field, &start))| {
                (
                    index,
                    start,
                    self.layout(field.ty, field.majorness, rule).size,
                )
            })
            .filter(|&(_, _, size)| size > 0)
            .map(|(index, start, size)| (index, start..start.saturating_add(size)))
            .collect();
        placed.sort_by_key(|(_, bytes)| bytes.start);
        placed
    }

    fn place_fields(&self, id: StructId, rule: LayoutRule) -> StructLayout {
        let fields = &self[id].fields;
        let layouts: Vec<Layout> = fields
            .iter()
            .map(|field| self.layout(field.ty, field.majorness, rule))
            .collect();
        // Members without a `packoffset` follow all those that have one.
        let pinned_ends = fields
            .iter()
            .zip(&layouts)
            .filter_map(|(field, layout)| Some(layout.size.saturating_add(field.pack_offset?)));
        let mut end = pinned_ends.max().unwrap_or(0);
        let (mut next, mut align, mut offsets) = (end, 1, Vec::with_capacity(fields.len()));
        // A block's own members of minimum and of full precision share no register. DXC does not count arrays as either.
        let (parts_precisions, mut was_minimum) =
            (rule == LayoutRule::Registers && self[id].is_block, false);
        for (field, &layout) in fields.iter().zip(&layouts) {
            let pinned = field.vulkan_offset.or(field.pack_offset);
            if parts_precisions
                && pinned.is_none()
                && layout.size > 0
                && self.innermost(field.ty) == field.ty
            {
                let is_minimum = field
                    .ty
                    .as_numeric()
                    .is_some_and(|(scalar, _)| scalar.is_min_precision());
                if std::mem::replace(&mut was_minimum, is_minimum) != is_minimum {
                    next = round_up(next, REGISTER);
                }
            }
            let offset = pinned.unwrap_or_else(|| first_fit(next, field.ty, layout, rule));
            if field.pack_offset.is_none() {
                next = offset.saturating_add(layout.size);
            }
            (end, align) = (
                end.max(offset.saturating_add(layout.size)),
                align.max(layout.align),
            );
            offsets.push(offset);
        }
        if rule.has(Traits::STARTS_REGISTERS) && end > 0 {
            align = align.max(REGISTER);
        }
        let size = if rule.has(Traits::OPEN_STRUCTS) {
            end
        } else {
            round_up(end, align)
        };
        StructLayout {
            layout: Layout {
                size,
                align,
                stride: 0,
            },
            offsets,
        }
    }
}

/// The scalar of a member that `rule` aligns only to that, unless it would then cross a register.
fn relaxed_scalar(ty: Ty, layout: Layout, rule: LayoutRule) -> Option<Scalar> {
    let (scalar, shape) = ty.as_numeric()?;
    let is_lone_vector = rule.sees_vector(shape) || layout.stride == scalar.bytes();
    // DXC's Vulkan rules do not relax vectors of 64-bit elements.
    (is_lone_vector
        && rule.has(Traits::RELAXES_VECTORS)
        && (scalar.bytes() <= 4 || layout.align == 8))
        .then_some(scalar)
}

/// The first offset from `next` on where a member may lie.
fn first_fit(next: u32, ty: Ty, layout: Layout, rule: LayoutRule) -> u32 {
    let Some(scalar) = relaxed_scalar(ty, layout, rule) else {
        return round_up(next, layout.align);
    };
    let offset = round_up(next, scalar.bytes());
    if offset % REGISTER + layout.size > REGISTER {
        round_up(offset, REGISTER)
    } else {
        offset
    }
}
