//! The interface record, as the library gives it.

/// What an application needs in order to bind and run a compiled shader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reflection {
    /// Only a library has more or fewer than one.
    pub entry_points: Vec<EntryPoint>,
    /// Every resource in the order of the declarations, used or not, and then Vulkan's descriptor heaps.
    pub resources: Vec<Resource>,
    /// What [`Type::structure`] indexes. A struct is here once for each way in which it is laid out.
    pub structs: Vec<Struct>,
    /// The `[[vk::constant_id]]` constants that the code reads.
    pub constants: Vec<Constant>,
}

/// A function that a pipeline can start at.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name in the binary.
    pub name: String,
    /// Such as `pixel`.
    pub stage: String,
    /// `[numthreads]`.
    pub threads: Option<[u32; 3]>,
    /// In the order of the parameters, with structs taken apart.
    pub inputs: Vec<Varying>,
    /// The result's, and then the parameters'.
    pub outputs: Vec<Varying>,
}

/// An input or an output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Varying {
    /// As written, without its index.
    pub semantic: String,
    /// The number that ends the semantic.
    pub index: u32,
    /// Such as `float4`.
    pub type_name: String,
    /// Its first signature register or Vulkan location. What the pipeline passes in another way has none.
    pub location: Option<u32>,
    /// Its first lane there.
    pub component: u32,
    /// Whether the code reads or writes it.
    pub used: bool,
}

/// A buffer, a texture or a sampler, or an array of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resource {
    /// As declared. Uniform globals are members of `$Globals`.
    pub name: String,
    /// Its type without arguments, such as `RWTexture2D`. A `cbuffer` is a `ConstantBuffer`.
    pub kind: String,
    /// How many descriptors it takes. `None` is unbounded.
    pub count: Option<u32>,
    /// Direct3D gives none to a resource that is not used.
    pub binding: Option<Binding>,
    /// Where its counter is, if it has one. In Direct3D that is the buffer's own binding.
    pub counter: Option<Binding>,
    /// Whether the code uses it.
    pub used: bool,
    /// A constant buffer's contents, a structured buffer's element, or a texel.
    pub element: Option<Type>,
    /// From one element of a structured buffer to the next, in bytes.
    pub stride: Option<u32>,
    /// The members of a constant buffer that the code reads.
    pub used_members: Vec<String>,
}

/// Where an application puts a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Binding {
    /// Direct3D's `register(t3, space1)`.
    Register {
        /// `b`, `t`, `u` or `s`.
        class: char,
        /// The first register.
        register: u32,
        /// The register space.
        space: u32,
    },
    /// A Vulkan descriptor.
    Descriptor {
        /// The descriptor set.
        set: u32,
        /// The binding in that set.
        binding: u32,
    },
    /// Vulkan's push constants.
    PushConstant,
    /// The record in a Vulkan shader binding table.
    ShaderRecord,
}

/// A type as it lies in a buffer. Sizes and strides are in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Type {
    /// Without array dimensions, such as `float3x4` or a struct's name.
    pub name: String,
    /// The array dimensions, from the outermost.
    pub lengths: Vec<u32>,
    /// Of the whole, arrays included.
    pub size: u32,
    /// From one element of the innermost dimension to the next.
    pub array_stride: Option<u32>,
    /// From one row of a matrix to the next if it is row-major, and else from one column to the next.
    pub matrix_stride: Option<u32>,
    /// Whether it is a matrix that is stored by rows, in HLSL's sense.
    pub row_major: bool,
    /// An index into [`Reflection::structs`].
    pub structure: Option<usize>,
}

/// A struct, or the members of a `cbuffer`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Struct {
    /// As declared.
    pub name: String,
    /// A base comes first, under its type's name.
    pub members: Vec<Member>,
}

/// A member of a struct.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// As declared.
    pub name: String,
    /// In bytes, from the start of the struct.
    pub offset: u32,
    /// For a bit-field, that of the integer that holds it.
    pub ty: Type,
    /// The bits of that integer that a bit-field has.
    pub bits: Option<std::ops::Range<u32>>,
}

/// A specialization constant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Constant {
    /// As declared.
    pub name: String,
    /// The number in `[[vk::constant_id]]`.
    pub id: u32,
    /// Such as `float`.
    pub type_name: String,
    /// The bits of its default value.
    pub default: u64,
}
