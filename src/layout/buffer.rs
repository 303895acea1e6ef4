//! [`Buffer`], the description of one buffer that the layout reports show.
//!
//! Usually the shader declares the buffer. A report can also show how a struct would be laid out if
//! it were in a buffer. Such a buffer is called *hypothetical*.

use crate::ir::BufferOrigin;
use crate::sema::tree::GlobalId;
use crate::target::{Majorness, VulkanLayout};
use crate::types::{LayoutRule, MajornessSource, Resource, ResourceKind, Ty, Types};

/// The kinds of buffer whose contents have a layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferKind {
    /// A `cbuffer`, a `ConstantBuffer<T>` or `$Globals`.
    Constant,
    /// A `tbuffer` or a `TextureBuffer<T>`.
    Texture,
    /// A structured, append or consume buffer.
    Structured,
    /// Vulkan's push constants, or a shader record, which has the same layout.
    Push,
}

impl BufferKind {
    /// The kind of buffer that a resource is, or `None` for a resource such as a texture.
    pub(super) fn of(resource: Resource, origin: BufferOrigin) -> Option<BufferKind> {
        match resource.kind {
            ResourceKind::ConstantBuffer => match origin {
                BufferOrigin::PushConstant | BufferOrigin::ShaderRecord => Some(BufferKind::Push),
                _ => Some(BufferKind::Constant),
            },
            ResourceKind::TextureBuffer => Some(BufferKind::Texture),
            _ if resource.is_structured() => Some(BufferKind::Structured),
            _ => None,
        }
    }

    /// The word for this kind in JSON, and in the names of host structs.
    pub(super) fn name(self) -> &'static str {
        match self {
            BufferKind::Constant => "constant",
            BufferKind::Texture => "texture",
            BufferKind::Structured => "structured",
            BufferKind::Push => "push",
        }
    }

    /// The phrase for this kind in a title such as "struct Light in a constant buffer".
    fn phrase(self) -> &'static str {
        match self {
            BufferKind::Constant => "a constant buffer",
            BufferKind::Texture => "a texture buffer",
            BufferKind::Structured => "a structured buffer",
            BufferKind::Push => "a push constant",
        }
    }

    /// The type of a whole buffer of this kind that holds `element`.
    pub(super) fn whole(self, types: &mut Types, element: Ty) -> Ty {
        if self == BufferKind::Structured {
            types.array(element, None)
        } else {
            element
        }
    }

    /// The rule that this kind of buffer follows when the target packs buffers by `layout`.
    fn rule(self, layout: VulkanLayout) -> LayoutRule {
        let resource = match self {
            BufferKind::Constant | BufferKind::Push => ResourceKind::ConstantBuffer,
            BufferKind::Texture => ResourceKind::TextureBuffer,
            BufferKind::Structured => ResourceKind::Structured,
        };
        let is_push_constant = self == BufferKind::Push;
        LayoutRule::for_buffer(resource, is_push_constant, layout)
    }
}

/// Where the shader gets a buffer from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferSource {
    Global(GlobalId),
    /// Any entry of `ResourceDescriptorHeap` that is read as this resource type.
    Heap(Ty),
    /// A type of resource that only a local variable, a parameter, a field or a template names.
    OtherResource,
    /// `Load<T>` or `Store<T>` on a byte-address buffer.
    RawAccess,
    /// A `vk::BufferPointer`, `vk::RawBufferLoad` or `vk::RawBufferStore`.
    Pointer,
}

/// A buffer, with everything that decides its layout.
#[derive(Clone, Debug)]
pub struct Buffer {
    /// The declared name. A buffer that has no declaration is named after its element type.
    pub name: String,
    /// The text that introduces the buffer in a report, such as `cbuffer Frame`.
    pub title: String,
    pub kind: BufferKind,
    /// Whether this is a `cbuffer`, a `tbuffer` or `$Globals`. The shader names the members of such
    /// a block directly, without the buffer's name.
    pub is_block: bool,
    /// Whether this stands for a buffer of another configuration, and has taken that one's name.
    pub is_counterpart: bool,
    /// Where the shader gets the buffer from, or `None` for a hypothetical buffer.
    pub source: Option<BufferSource>,
    /// The struct in a constant buffer, or the type of one element of a structured buffer.
    pub element: Ty,
    /// The type of the whole buffer: `element`, or for a structured buffer an unbounded array of
    /// it.
    pub whole: Ty,
    /// The majorness of `element`, which matters if it is a matrix or an array of matrices.
    pub majorness: Majorness,
    pub majorness_source: MajornessSource,
    pub rule: LayoutRule,
}

impl Buffer {
    /// Makes a hypothetical buffer of `kind` that holds `element`, on a target that packs buffers
    /// by `layout`.
    pub fn hypothetical(
        types: &mut Types,
        element: Ty,
        kind: BufferKind,
        layout: VulkanLayout,
    ) -> Buffer {
        let name = types.name(element);
        let whole = kind.whole(types, element);
        Buffer {
            title: format!("struct {name} in {}", kind.phrase()),
            name,
            kind,
            is_block: false,
            is_counterpart: false,
            source: None,
            element,
            whole,
            majorness: Majorness::default(),
            majorness_source: MajornessSource::Flag,
            rule: kind.rule(layout),
        }
    }

    pub fn is_structured(&self) -> bool {
        self.kind == BufferKind::Structured
    }

    /// A word that tells this buffer from others that hold the same struct: its name, or its kind
    /// if it is hypothetical.
    pub fn label(&self) -> &str {
        match self.source {
            Some(BufferSource::RawAccess) => "raw",
            Some(BufferSource::Pointer) => "pointer",
            Some(_) => &self.name,
            None => self.kind.name(),
        }
    }
}
