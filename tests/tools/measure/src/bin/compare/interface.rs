//! Describes what a shader reads and writes, in just enough detail to make test data for it.
//!
//! All data is seen as words of four bytes. The type of a word says which values suit it as an
//! input, and how to compare it as a result.

use std::collections::BTreeMap;

use rspirv::spirv::Dim;

/// The stages that the tool can run.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Compute,
    Pixel,
}

/// The resources, the inputs and the outputs of a shader.
#[derive(Default)]
pub struct Interface {
    /// The resources, by their descriptor set and their binding.
    pub bindings: BTreeMap<(u32, u32), Binding>,
    pub push_constants: BufferLayout,
    /// The inputs of a pixel shader.
    pub inputs: Locations,
    /// The render targets of a pixel shader.
    pub outputs: Locations,
}

/// The types of the four components of each location that is used.
pub type Locations = BTreeMap<u32, [WordType; 4]>;

/// A resource, or an array of resources.
#[derive(Clone)]
pub struct Binding {
    pub name: String,
    pub ty: ResourceType,
    /// The number of descriptors, or `None` for an unbounded array.
    pub count: Option<u32>,
    /// Whether it is the texture or the sampler of a comparison, such as `SampleCmp`.
    pub is_in_comparison: bool,
}

#[derive(Clone, PartialEq)]
pub enum ResourceType {
    ConstantBuffer(BufferLayout),
    /// A structured or byte address buffer.
    StorageBuffer(BufferLayout),
    /// A texture or a typed buffer.
    Image(ImageType),
    Sampler,
}

/// The type of each word of a buffer.
#[derive(Clone, Default, PartialEq)]
pub struct BufferLayout {
    /// The words at the start of the buffer.
    pub fixed: Vec<WordType>,
    /// The words of one element, which repeat after `fixed` until the end of the buffer.
    pub element: Vec<WordType>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct ImageType {
    /// A typed buffer has the dimension `DimBuffer`.
    pub dim: Dim,
    pub is_arrayed: bool,
    pub channel_type: WordType,
    pub channels: u32,
    pub is_writable: bool,
    /// Whether it is a combined image sampler.
    pub has_sampler: bool,
}

/// What a word of four bytes holds.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum WordType {
    Float,
    /// Two floats of 16 bits.
    HalfPair,
    Signed,
    Unsigned,
}
