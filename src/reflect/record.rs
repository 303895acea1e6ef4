//! The reflection record: a compiled shader's interface, as plain data.
//!
//! These types are part of the library's public API. `describe.rs` fills them in, and `json.rs`
//! writes them for `--reflect`.

/// What an application needs in order to bind and run a compiled shader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reflection {
    /// The entry points. There is exactly one, unless the shader is a library.
    pub entry_points: Vec<EntryPoint>,
    /// Every resource, used or not, in the order of declaration. Vulkan's descriptor heaps follow.
    pub resources: Vec<Resource>,
    /// The structs that [`Type::structure`] is an index into. A struct is listed once for each set
    /// of layout rules that it is used with.
    pub structs: Vec<Struct>,
    /// The `[[vk::constant_id]]` constants that the code reads.
    pub constants: Vec<Constant>,
}

/// A function at which a pipeline stage starts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The entry point's name in the compiled binary.
    pub name: String,
    /// The name of the stage, such as `pixel`.
    pub stage: String,
    /// The size of a thread group, from `[numthreads]`.
    pub threads: Option<[u32; 3]>,
    /// The inputs, in the order of the parameters. A struct gives one input for each member.
    pub inputs: Vec<Varying>,
    /// The outputs: those in the return value first, and then those in the parameters.
    pub outputs: Vec<Varying>,
    /// The settings of a work graph's node, if the stage is `node`.
    pub node: Option<Node>,
}

/// What a node shader tells its work graph.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Node {
    /// `broadcasting`, `coalescing` or `thread`.
    pub launch: String,
    /// The arguments of `[NodeID]`, or else the function's name.
    pub id: NodeId,
    /// Whether the node has `[NodeIsProgramEntry]`.
    pub is_program_entry: bool,
    /// The argument of `[NodeLocalRootArgumentsTableIndex]`.
    pub local_root_arguments_table_index: Option<u32>,
    /// The arguments of `[NodeShareInputOf]`.
    pub shares_input_of: Option<NodeId>,
    /// The arguments of `[NodeDispatchGrid]`.
    pub dispatch_grid: Option<[u32; 3]>,
    /// The arguments of `[NodeMaxDispatchGrid]`.
    pub max_dispatch_grid: Option<[u32; 3]>,
    /// The argument of `[NodeMaxRecursionDepth]`, or 0.
    pub max_recursion_depth: u32,
    /// The input, if the node declares one.
    pub input: Option<NodeParameter>,
    /// The outputs, in the order of the parameters.
    pub outputs: Vec<NodeParameter>,
}

/// The name by which the nodes of a work graph refer to each other.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeId {
    /// The name of the node, or of the array of nodes that it is in.
    pub name: String,
    /// The node's index in that array, or 0.
    pub index: u32,
}

/// The input or an output of a node.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeParameter {
    /// The name of the type without its template argument, such as `NodeOutputArray`.
    pub kind: String,
    /// The type of a record. An empty input or output has none.
    pub record: Option<Type>,
    /// The record's field that has `SV_DispatchGrid`.
    pub dispatch_grid: Option<DispatchGridField>,
    /// Whether the record has `[NodeTrackRWInputSharing]`.
    pub tracks_input_sharing: bool,
    /// Whether an input is `globallycoherent`.
    pub globally_coherent: bool,
    /// The argument of `[MaxRecords]`, or 0.
    pub max_records: u32,
    /// The node that an output leads to: its `[NodeID]`, or else the parameter's name.
    pub target: Option<NodeId>,
    /// The index in [`Node::outputs`] of the output that `[MaxRecordsSharedWith]` names.
    pub shares_max_records_with: Option<u32>,
    /// The argument of `[NodeArraySize]`, or 0. It is `u32::MAX` for an unbounded array.
    pub array_size: u32,
    /// Whether the output has `[AllowSparseNodes]` or `[UnboundedSparseNodes]`.
    pub allows_sparse_nodes: bool,
}

/// Where a record gives the size of the grid that it launches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DispatchGridField {
    /// The offset in bytes from the start of the record.
    pub offset: u32,
    /// The size in bytes of one unsigned component, which is 2 or 4.
    pub component_size: u32,
    /// The number of components, from 1 to 3.
    pub components: u32,
}

/// An input or an output of an entry point.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Varying {
    /// The semantic as it was written, without its index: `TEXCOORD` for `TEXCOORD3`.
    pub semantic: String,
    /// The number at the end of the semantic: 3 for `TEXCOORD3`.
    pub index: u32,
    /// The name of the type, such as `float4`.
    pub type_name: String,
    /// The first signature register (Direct3D) or location (Vulkan) that the value takes. It is
    /// `None` for a value that the pipeline passes in another way.
    pub location: Option<u32>,
    /// The first component that the value takes in that register or location.
    pub component: u32,
    /// Whether the code reads or writes the value.
    pub used: bool,
}

/// A buffer, a texture or a sampler, or an array of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resource {
    /// The name as it was declared. Uniform globals are members of a buffer named `$Globals`.
    pub name: String,
    /// The name of the type without template arguments, such as `RWTexture2D`. A `cbuffer` is
    /// reported as a `ConstantBuffer`.
    pub kind: String,
    /// The number of descriptors that the resource takes, or `None` for an unbounded array.
    pub count: Option<u32>,
    /// Where the resource is bound. In Direct3D, a resource that is not used has no binding.
    pub binding: Option<Binding>,
    /// Where the buffer's counter is bound, if it has one. In Direct3D this is the binding of the
    /// buffer itself.
    pub counter: Option<Binding>,
    /// Whether the code uses the resource.
    pub used: bool,
    /// The type of a constant buffer's contents, a structured buffer's element, or a texel.
    pub element: Option<Type>,
    /// The distance in bytes between the elements of a structured buffer.
    pub stride: Option<u32>,
    /// The names of the members of a constant buffer that the code reads.
    pub used_members: Vec<String>,
}

/// Where an application binds a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Binding {
    /// A Direct3D register, as in `register(t3, space1)`.
    Register {
        /// The register's letter: `b`, `t`, `u` or `s`.
        class: char,
        /// The number of the first register.
        register: u32,
        /// The register space.
        space: u32,
    },
    /// A Vulkan descriptor.
    Descriptor {
        /// The descriptor set.
        set: u32,
        /// The binding number in that set.
        binding: u32,
    },
    /// Vulkan's push constants.
    PushConstant,
    /// The shader record in a Vulkan shader binding table.
    ShaderRecord,
}

/// A type as it is laid out in a buffer. Sizes and strides are in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Type {
    /// The name without array dimensions, such as `float3x4` or the name of a struct.
    pub name: String,
    /// The length of each array dimension, outermost first.
    pub lengths: Vec<u32>,
    /// The size of the whole type, including all the elements of an array.
    pub size: u32,
    /// The distance between the elements of an array's innermost dimension.
    pub array_stride: Option<u32>,
    /// The distance between the rows of a row-major matrix, or between the columns of a
    /// column-major one.
    pub matrix_stride: Option<u32>,
    /// Whether the type is a matrix that is `row_major`, in HLSL's sense of the word.
    pub row_major: bool,
    /// For a struct or an array of structs, an index into [`Reflection::structs`].
    pub structure: Option<usize>,
}

/// A struct, or the members of a `cbuffer`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Struct {
    /// The name as it was declared.
    pub name: String,
    /// The members. A base class comes first, under the name of its type.
    pub members: Vec<Member>,
}

/// A member of a struct.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// The name as it was declared.
    pub name: String,
    /// The offset in bytes from the start of the struct.
    pub offset: u32,
    /// The member's type. For a bit-field, this is the type of the integer that holds it.
    pub ty: Type,
    /// For a bit-field, the bits that it takes in that integer.
    pub bits: Option<std::ops::Range<u32>>,
}

/// A Vulkan specialization constant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Constant {
    /// The name as it was declared.
    pub name: String,
    /// The number in `[[vk::constant_id]]`.
    pub id: u32,
    /// The name of the type, such as `float`.
    pub type_name: String,
    /// The bit pattern of the default value.
    pub default: u64,
}
