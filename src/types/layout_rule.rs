//! The packing rules for buffers: which rule a buffer follows, and how the rules differ.
//!
//! `layout.rs` computes sizes and offsets from the traits that are listed here.

use super::{ResourceKind, Scalar, Shape};
use crate::target::{Majorness, Options, Target, VulkanLayout};

/// The size in bytes of a register, which is one row of a constant buffer.
pub const REGISTER: u32 = 16;

/// A set of rules for placing members in a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LayoutRule {
    /// Direct3D's rules for constant buffers, which pack members into 16-byte registers.
    Registers,
    /// C's rules, which Direct3D uses for structured buffers, byte-address buffers and `sizeof`.
    Packed,
    /// The default for Vulkan's uniform buffers. It is std140, except that a vector only has to
    /// avoid crossing a 16-byte boundary.
    Relaxed140,
    /// The default for Vulkan's storage buffers and push constants: std430, relaxed likewise.
    Relaxed430,
    /// OpenGL's rules for uniform buffers.
    Std140,
    /// OpenGL's rules for storage buffers.
    Std430,
    /// `VK_EXT_scalar_block_layout`, with a struct's size rounded up to its alignment as in C.
    Scalar,
}

bitflags::bitflags! {
    /// The ways in which a rule can depart from C's.
    #[derive(Clone, Copy)]
    pub(super) struct RuleTraits: u8 {
        /// A vector is aligned to its size, with three lanes counting as four.
        const ALIGNS_VECTORS = 1;
        /// A member that is a vector is aligned only to its scalar, unless it would then cross
        /// into the next register.
        const RELAXES_VECTORS = 1 << 1;
        /// Every struct, array element and stored vector of a matrix starts a new register.
        const STARTS_REGISTERS = 1 << 2;
        /// The next member may use the padding at the end of an array or a matrix.
        const REUSES_ARRAY_TAIL = 1 << 3;
        /// The next member may use the padding at the end of a struct.
        const REUSES_STRUCT_TAIL = 1 << 4;
    }
}

impl LayoutRule {
    /// The rule for a buffer of the given kind, in a compile with these `options`.
    pub fn for_target(kind: ResourceKind, is_push_constant: bool, options: &Options) -> LayoutRule {
        let layout = match options.target {
            Target::Dxil => VulkanLayout::Direct3D,
            Target::Spirv => options.spirv.layout,
        };
        LayoutRule::for_buffer(kind, is_push_constant, layout)
    }

    /// The rule for a buffer of the given kind, when buffers are packed as `layout` says.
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
            // Direct3D packs a `tbuffer` like a `cbuffer`. In Vulkan it is a storage buffer.
            ResourceKind::TextureBuffer if layout == VulkanLayout::Direct3D => uniform,
            _ => storage,
        }
    }

    fn traits(self) -> RuleTraits {
        match self {
            LayoutRule::Registers => {
                RuleTraits::RELAXES_VECTORS
                    | RuleTraits::STARTS_REGISTERS
                    | RuleTraits::REUSES_ARRAY_TAIL
                    | RuleTraits::REUSES_STRUCT_TAIL
            }
            // These two give the same offsets.
            LayoutRule::Packed | LayoutRule::Scalar => RuleTraits::empty(),
            LayoutRule::Relaxed140 => {
                RuleTraits::ALIGNS_VECTORS
                    | RuleTraits::RELAXES_VECTORS
                    | RuleTraits::STARTS_REGISTERS
            }
            LayoutRule::Relaxed430 => RuleTraits::ALIGNS_VECTORS | RuleTraits::RELAXES_VECTORS,
            LayoutRule::Std140 => RuleTraits::ALIGNS_VECTORS | RuleTraits::STARTS_REGISTERS,
            LayoutRule::Std430 => RuleTraits::ALIGNS_VECTORS,
        }
    }

    pub(super) fn has(self, wanted: RuleTraits) -> bool {
        self.traits().contains(wanted)
    }

    /// Whether a matrix of `element` is laid out by [`LayoutRule::Packed`] in place of this rule.
    ///
    /// Vulkan has only float matrices, and DXC lays out the others only by rows. No application can
    /// depend on a default for a column-major matrix of integers or `bool`, so in a storage buffer
    /// it gets Direct3D's layout.
    pub(super) fn packs_matrix(self, element: Scalar, majorness: Majorness) -> bool {
        self == LayoutRule::Relaxed430 && !element.is_float() && majorness == Majorness::Column
    }

    /// Whether a value of this shape is laid out as a single vector, whatever its majorness.
    ///
    /// Scalars and vectors always are. So is a matrix with one row or one column, except in
    /// Direct3D's constant buffers.
    pub(super) fn treats_as_vector(self, shape: Shape) -> bool {
        match shape {
            Shape::Scalar | Shape::Vector(_) => true,
            Shape::Matrix(rows, columns) => {
                (rows == 1 || columns == 1) && self != LayoutRule::Registers
            }
        }
    }
}
