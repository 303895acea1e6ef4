//! What `ID3D12ShaderReflection` and `ID3D12LibraryReflection` report, as plain data.
//!
//! Each struct follows one of Direct3D's, which its comment names. A field that holds one of
//! Direct3D's enumerations or sets of flags has Direct3D's number.

use std::ops::Range;

/// The reflection of a shader or a library.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProgramReflection {
    /// The name of the compiler.
    pub creator: Option<String>,
    /// The constant buffers, then the samplers, the SRVs and the UAVs.
    pub bindings: Vec<Binding>,
    /// The constant buffers, then the structured UAVs, then the structured SRVs and texture
    /// buffers.
    pub buffers: Vec<Buffer>,
    /// The members of all types. Types of one struct share theirs, so this list stays small, though
    /// a walk through all nested members need not.
    pub members: Vec<Member>,
    /// What only a shader or only a library has.
    pub kind: ProgramKind,
}

impl ProgramReflection {
    /// The members of one of this program's types.
    pub fn members_of(&self, ty: &Type) -> &[Member] {
        &self.members[ty.members.clone()]
    }
}

/// Whether a program is a shader or a library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProgramKind {
    /// A shader with one entry point.
    Shader(Box<Shader>),
    /// A library's functions, sorted by their mangled names.
    Library(Vec<Function>),
}

/// Where a resource is bound: a `D3D12_SHADER_INPUT_BIND_DESC`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// The name, which is empty in a shader that is stripped of its reflection.
    pub name: String,
    /// A `D3D_SHADER_INPUT_TYPE`.
    pub input_type: u32,
    /// The first register, or `u32::MAX` in a library that leaves the choice open.
    pub register: u32,
    /// The number of registers. An unbounded array has 0, or `u32::MAX` if it is of constant
    /// buffers.
    pub count: u32,
    /// A set of `D3D_SHADER_INPUT_FLAGS`.
    pub flags: u32,
    /// A `D3D_RESOURCE_RETURN_TYPE`.
    pub return_type: u32,
    /// A `D3D_SRV_DIMENSION`.
    pub dimension: u32,
    /// The sample count of a multisampled texture, or the stride of a structured buffer. Other
    /// textures and typed buffers have `u32::MAX`.
    pub samples: u32,
    /// The register space.
    pub space: u32,
    /// The resource's number among those of its class.
    pub id: u32,
}

/// A buffer whose contents have a known layout: a `D3D12_SHADER_BUFFER_DESC`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Buffer {
    /// The name. An array of structured buffers has `[0]` after it for each dimension.
    pub name: String,
    /// The sort of buffer.
    pub kind: BufferKind,
    /// The size in bytes, rounded up to 16, or the stride of a structured buffer.
    pub size: u32,
    /// The variables. A structured buffer has one, which is named `$Element`.
    pub variables: Vec<Variable>,
}

/// A `D3D_CBUFFER_TYPE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferKind {
    /// A `cbuffer` or a `ConstantBuffer`.
    Constant = 0,
    /// A `tbuffer` or a `TextureBuffer`.
    Texture = 1,
    /// Any structured buffer.
    Structured = 3,
}

/// A variable in a buffer: a `D3D12_SHADER_VARIABLE_DESC`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// The name.
    pub name: String,
    /// The offset in bytes from the start of the buffer.
    pub offset: u32,
    /// The size in bytes, without padding at the end.
    pub size: u32,
    /// Whether the code may read the variable.
    pub is_used: bool,
    /// The type. A shader that is stripped of its reflection has none for a structured buffer.
    pub ty: Option<Type>,
}

/// The type of a variable or of a member: a `D3D12_SHADER_TYPE_DESC`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Type {
    /// The name, such as `float3`. A scalar `uint` is named `dword`.
    pub name: String,
    /// The sort of type, or of its elements if it is an array.
    pub class: TypeClass,
    /// A `D3D_SHADER_VARIABLE_TYPE`, which is `D3D_SVT_VOID` for a struct.
    pub variable_type: u32,
    /// The number of rows, which is 1 for all but matrices and objects.
    pub rows: u32,
    /// The number of columns. A struct counts all its scalars here, and a bit-field its bits.
    pub columns: u32,
    /// The product of an array's dimensions, or 0 if the type is not an array.
    pub elements: u32,
    /// A member's offset in its struct, in bytes, or in bits for a bit-field. A variable has 0.
    pub offset: u32,
    /// Where the members are in [`ProgramReflection::members`]. An integer that holds bit-fields
    /// has them as its members.
    pub members: Range<usize>,
}

/// A `D3D_SHADER_VARIABLE_CLASS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TypeClass {
    /// A scalar.
    Scalar = 0,
    /// A vector.
    Vector = 1,
    /// A row-major matrix.
    MatrixRows = 2,
    /// A column-major matrix.
    MatrixColumns = 3,
    /// A resource or a sampler.
    Object = 4,
    /// A struct.
    Struct = 5,
    /// A bit-field.
    BitField = 8,
}

/// A field of a struct, or a bit-field.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// The name.
    pub name: String,
    /// The type, which also has the member's offset.
    pub ty: Type,
}

/// What a shader has besides its resources: most of a `D3D12_SHADER_DESC`. A setting of another
/// stage is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shader {
    /// The `D3D12_SHADER_VERSION_TYPE` in the high half, and the shader model in the low byte.
    pub version: u32,
    /// The input signature.
    pub inputs: Vec<Parameter>,
    /// The output signature.
    pub outputs: Vec<Parameter>,
    /// The patch constants of a hull or a domain shader, or the primitives of a mesh shader.
    pub patch_constants: Vec<Parameter>,
    /// The set of `D3D_SHADER_REQUIRES_` flags.
    pub required_features: u64,
    /// The size of a thread group.
    pub thread_group_size: [u32; 3],
    /// The `D3D_PRIMITIVE` that a geometry or a hull shader takes.
    pub input_primitive: u32,
    /// The `D3D_PRIMITIVE_TOPOLOGY` that a geometry shader emits.
    pub output_topology: u32,
    /// The most vertices that a geometry shader emits.
    pub max_output_vertices: u32,
    /// How many times a geometry shader runs for each primitive.
    pub instances: u32,
    /// The number of control points that a hull shader writes, or that a domain shader reads.
    pub control_points: u32,
    /// A `D3D_TESSELLATOR_OUTPUT_PRIMITIVE`.
    pub tessellator_output: u32,
    /// A `D3D_TESSELLATOR_PARTITIONING`.
    pub tessellator_partitioning: u32,
    /// A `D3D_TESSELLATOR_DOMAIN`.
    pub tessellator_domain: u32,
    /// The counts of instructions, which are 0 unless they come from a `STAT` part.
    pub counts: InstructionCounts,
}

/// One row of a signature: a `D3D12_SIGNATURE_PARAMETER_DESC`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// The semantic without its index. That of a system value is in capitals.
    pub semantic: String,
    /// The semantic's index.
    pub semantic_index: u32,
    /// The register, or `u32::MAX` for a value that is in none.
    pub register: u32,
    /// A `D3D_NAME`.
    pub system_value: u32,
    /// A `D3D_REGISTER_COMPONENT_TYPE`.
    pub component_type: u32,
    /// A bit for each component of the register that the row takes.
    pub mask: u8,
    /// The components that the code reads of an input, or those that it never writes of an output.
    /// A patch constant always counts as an output.
    pub read_write_mask: u8,
    /// The output stream of a geometry shader.
    pub stream: u32,
    /// A `D3D_MIN_PRECISION`.
    pub min_precision: u32,
}

/// How many instructions of each kind a shader has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InstructionCounts {
    /// All instructions.
    pub total: u32,
    /// The size in bytes of the local, static and `groupshared` arrays.
    pub array_bytes: u32,
    /// Loads and stores of those arrays.
    pub array_accesses: u32,
    /// Conditional branches.
    pub branches: u32,
    /// Floating-point arithmetic.
    pub floats: u32,
    /// Signed arithmetic.
    pub ints: u32,
    /// Unsigned and bitwise arithmetic.
    pub uints: u32,
    /// Samples and gathers of no other kind.
    pub plain_samples: u32,
    /// Samples and gathers with a comparison.
    pub comparison_samples: u32,
    /// Samples with a bias.
    pub bias_samples: u32,
    /// Samples with gradients.
    pub gradient_samples: u32,
    /// Loads from resources.
    pub resource_loads: u32,
    /// Stores to resources.
    pub resource_stores: u32,
    /// Restarts of a geometry shader's strip.
    pub stream_cuts: u32,
    /// Vertices appended to a geometry shader's stream.
    pub stream_emits: u32,
    /// Barriers.
    pub barriers: u32,
    /// Atomic operations.
    pub atomics: u32,
}

/// A function that a library exports: a `D3D12_FUNCTION_DESC`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// The mangled name.
    pub name: String,
    /// The `D3D12_SHADER_VERSION_TYPE` in the high half, and the shader model in the low byte.
    pub version: u32,
    /// The set of `D3D_SHADER_REQUIRES_` flags.
    pub required_features: u64,
    /// The resources that the function uses, as indices of [`ProgramReflection::bindings`].
    pub bindings: Vec<usize>,
    /// The buffers among those, as indices of [`ProgramReflection::buffers`].
    pub buffers: Vec<usize>,
}
