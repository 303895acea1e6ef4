//! Reads the four lists of resources.
//!
//! ```text
//! !{range ID, symbol, name, space, lower bound, range size, <fields of the class>, properties}
//!
//! SRV        shape, sample count
//! UAV        shape, globally coherent, has a counter, rasterizer-ordered
//! CBuffer    size in bytes
//! Sampler    kind of sampler
//! ```

use super::node::Node;
use crate::dxil::metadata::resources::tag;
use crate::reader::bitcode::{TypeId, ValueId};
use crate::target::RegisterClass;

/// The `range_size` of an unbounded array.
pub const UNBOUNDED: u32 = u32::MAX;

/// The position of the first operand that depends on the resource's class.
const CLASS_OPERANDS: usize = 6;

/// The number of the comparison sampler in DXIL's `SamplerKind`.
const COMPARISON_SAMPLER: u32 = 1;

#[derive(Debug, Default)]
pub struct ResourceLists<'a> {
    pub constant_buffers: Vec<StoredResource<'a>>,
    pub samplers: Vec<StoredResource<'a>>,
    pub srvs: Vec<StoredResource<'a>>,
    pub uavs: Vec<StoredResource<'a>>,
}

impl<'a> ResourceLists<'a> {
    /// Every resource, in the order of a container's tables and of reflection.
    pub fn all(&self) -> impl Iterator<Item = &StoredResource<'a>> {
        let lists = [
            &self.constant_buffers,
            &self.samplers,
            &self.srvs,
            &self.uavs,
        ];
        lists.into_iter().flatten()
    }
}

/// DXIL's `ResourceKind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResourceShape {
    Texture1D,
    Texture2D,
    Texture2DMS,
    Texture3D,
    TextureCube,
    Texture1DArray,
    Texture2DArray,
    Texture2DMSArray,
    TextureCubeArray,
    TypedBuffer,
    RawBuffer,
    StructuredBuffer,
    CBuffer,
    Sampler,
    TBuffer,
    AccelerationStructure,
    FeedbackTexture2D,
    FeedbackTexture2DArray,
}

impl ResourceShape {
    fn from_number(number: u32) -> Option<ResourceShape> {
        use ResourceShape::*;

        /// The shapes in the order of their numbers, which start at 1.
        #[rustfmt::skip]
        const SHAPES: [ResourceShape; 18] = [
            Texture1D, Texture2D, Texture2DMS, Texture3D, TextureCube, Texture1DArray,
            Texture2DArray, Texture2DMSArray, TextureCubeArray, TypedBuffer, RawBuffer,
            StructuredBuffer, CBuffer, Sampler, TBuffer, AccelerationStructure, FeedbackTexture2D,
            FeedbackTexture2DArray,
        ];
        SHAPES.get(number.checked_sub(1)? as usize).copied()
    }
}

/// One resource, or one array of them. A field that does not apply to it is 0 or false.
#[derive(Debug)]
pub struct StoredResource<'a> {
    pub class: RegisterClass,
    /// The number by which the code refers to the resource, among those of its class.
    pub id: u32,
    /// A library's global variable or a cast of it. A shader has `undef` here.
    pub symbol: ValueId,
    /// The declared type: a struct that holds the contents, or arrays of such a struct.
    pub ty: TypeId,
    /// The name is empty in a shader that is stripped of its reflection.
    pub name: &'a str,
    pub space: u32,
    /// The first register, or `u32::MAX` in a library that leaves the choice open.
    pub lower_bound: u32,
    pub range_size: u32,
    pub shape: ResourceShape,
    /// DXIL's `ComponentType` for the texels.
    pub component_type: u32,
    pub sample_count: u32,
    /// The size in bytes of a constant buffer, or of one element of a structured buffer.
    pub size_or_stride: u32,
    /// DXIL's `SamplerFeedbackType`.
    pub feedback_type: u32,
    pub is_globally_coherent: bool,
    pub has_counter: bool,
    pub is_rasterizer_ordered: bool,
    pub is_comparison_sampler: bool,
}

/// `lists` is `None` if there is no resource.
pub(super) fn read_resource_lists<'a>(lists: Option<Node<'a, '_>>) -> Option<ResourceLists<'a>> {
    let Some(lists) = lists else {
        return Some(ResourceLists::default());
    };
    let list = |index, class| lists.list(index, |record| read_resource(record, class));
    Some(ResourceLists {
        srvs: list(0, RegisterClass::T)?,
        uavs: list(1, RegisterClass::U)?,
        constant_buffers: list(2, RegisterClass::B)?,
        samplers: list(3, RegisterClass::S)?,
    })
}

fn read_resource<'a>(record: Node<'a, '_>, class: RegisterClass) -> Option<StoredResource<'a>> {
    let symbol = record.value(1)?;
    let shape = match class {
        RegisterClass::B => ResourceShape::CBuffer,
        RegisterClass::S => ResourceShape::Sampler,
        _ => ResourceShape::from_number(record.word(CLASS_OPERANDS)?)?,
    };
    let mut resource = StoredResource {
        class,
        id: record.word(0)?,
        symbol,
        ty: record.module.type_of(symbol).pointee()?,
        name: record.string(2)?,
        space: record.word(3)?,
        lower_bound: record.word(4)?,
        range_size: record.word(5)?,
        shape,
        component_type: 0,
        sample_count: 0,
        size_or_stride: 0,
        feedback_type: 0,
        is_globally_coherent: false,
        has_counter: false,
        is_rasterizer_ordered: false,
        is_comparison_sampler: false,
    };

    match class {
        RegisterClass::B => resource.size_or_stride = record.word(CLASS_OPERANDS)?,
        RegisterClass::S => {
            resource.is_comparison_sampler = record.word(CLASS_OPERANDS)? == COMPARISON_SAMPLER;
        }
        RegisterClass::T => {
            resource.sample_count = record.word(CLASS_OPERANDS + 1)?;
            read_view_properties(record.optional_node(CLASS_OPERANDS + 2)?, &mut resource)?;
        }
        RegisterClass::U => {
            resource.is_globally_coherent = record.flag(CLASS_OPERANDS + 1)?;
            resource.has_counter = record.flag(CLASS_OPERANDS + 2)?;
            resource.is_rasterizer_ordered = record.flag(CLASS_OPERANDS + 3)?;
            read_view_properties(record.optional_node(CLASS_OPERANDS + 4)?, &mut resource)?;
        }
    }
    Some(resource)
}

/// Reads the list of tags and values that ends the record of an SRV or a UAV.
fn read_view_properties(properties: Option<Node>, view: &mut StoredResource) -> Option<()> {
    let Some(properties) = properties else {
        return Some(());
    };
    for (tag, index) in properties.tags()? {
        match tag {
            tag::ELEMENT_TYPE => view.component_type = properties.word(index)?,
            tag::ELEMENT_STRIDE => view.size_or_stride = properties.word(index)?,
            tag::SAMPLER_FEEDBACK_KIND => view.feedback_type = properties.word(index)?,
            _ => {}
        }
    }
    Some(())
}
