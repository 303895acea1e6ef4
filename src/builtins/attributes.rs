//! The table of attributes, such as `[numthreads]` and `[[vk::binding]]`: where each may stand, and
//! what arguments it takes. The checker validates a use against its row.

/// What an attribute means. Several rows of the table may have one meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    Branch,
    Flatten,
    Loop,
    Unroll,
    NumThreads,
    WaveSize,
    EarlyDepthStencil,
    WaveOpsIncludeHelperLanes,
    RootSignature,
    Binding,
    CounterBinding,
    ImageFormat,
    InputAttachmentIndex,
    CombinedImageSampler,
    PushConstant,
    ConstantId,
    Location,
    Index,
    Builtin,
    Offset,
    /// One of Vulkan's execution modes for a pixel shader. The attribute's name says which.
    PixelMode,
    Shader,
    Domain,
    Partitioning,
    OutputTopology,
    OutputControlPoints,
    PatchConstantFunc,
    MaxTessFactor,
    MaxVertexCount,
    Instance,
    ClipPlanes,
    RayPayload,
    ShaderRecord,
    NoDiscard,
    NoInline,

    // Work graphs: the attributes of a node, of a record, and of an input or an output.
    NodeLaunch,
    NodeId,
    NodeIsProgramEntry,
    NodeLocalRootIndex,
    NodeShareInputOf,
    NodeDispatchGrid,
    NodeMaxDispatchGrid,
    NodeMaxRecursionDepth,
    NodeTrackInputSharing,
    MaxRecords,
    MaxRecordsSharedWith,
    NodeArraySize,
    AllowSparseNodes,
    UnboundedSparseNodes,

    // The rest are inline SPIR-V: `vk::spvexecutionmode`, and those named `vk::ext_…`.
    ExecutionMode,
    Instruction,
    TypeDefinition,
    Capability,
    Extension,
    Reference,
    Literal,
    Decorate,
    DecorateId,
    DecorateString,
    StorageClass,
    BuiltinInput,
    BuiltinOutput,
    /// A hint such as `[fastopt]`, which is accepted and cannot change a result.
    Inert,
}

impl Attribute {
    /// The name in the first row that has this meaning.
    pub fn name(self) -> &'static str {
        let row = TABLE.iter().find(|row| row.attribute == self);
        row.expect("every attribute has a row").name
    }

    /// Whether the attribute, on a function, says something of a work graph's node.
    pub fn describes_node(self) -> bool {
        matches!(
            self,
            Self::NodeLaunch
                | Self::NodeId
                | Self::NodeIsProgramEntry
                | Self::NodeLocalRootIndex
                | Self::NodeShareInputOf
                | Self::NodeDispatchGrid
                | Self::NodeMaxDispatchGrid
                | Self::NodeMaxRecursionDepth
        )
    }

    /// Whether the attribute, on a function, says something of a shader of any stage.
    pub fn describes_shader(self) -> bool {
        let is_of_another_stage = matches!(
            self,
            Self::Shader
                | Self::ClipPlanes
                | Self::Domain
                | Self::EarlyDepthStencil
                | Self::Instance
                | Self::MaxTessFactor
                | Self::MaxVertexCount
                | Self::NumThreads
                | Self::OutputControlPoints
                | Self::OutputTopology
                | Self::Partitioning
                | Self::PatchConstantFunc
                | Self::RootSignature
                | Self::WaveSize
        );
        is_of_another_stage || self.describes_node()
    }
}

bitflags::bitflags! {
    /// The kinds of declaration and statement that an attribute may stand on.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Sites: u16 {
        /// `if` and `switch`.
        const BRANCH = 1;
        const LOOP = 1 << 1;
        const FUNCTION = 1 << 2;
        /// A global. The attributes of inline SPIR-V also take a local or a static member for one.
        const GLOBAL = 1 << 3;
        const FIELD = 1 << 4;
        const PARAMETER = 1 << 5;
        const STRUCT = 1 << 6;
        /// Any other declaration or statement.
        const OTHER = 1 << 7;
        const TYPEDEF = 1 << 8;
    }
}

/// The arguments that an attribute takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// Constant integers, of which the least and the greatest count are given.
    Integers(usize, usize),
    /// At most one count. An argument that is not a constant integer is ignored with a warning.
    Count,
    /// One string.
    Text,
    /// One integer that may be negative, of which the low 32 bits are kept.
    Signed,
    /// The name of a node as a string, and then at most its index in an array of nodes.
    NodeId,
    /// The name of another parameter.
    Parameter,
    /// One number, which may have a fraction.
    Number,
    /// An integer, and then at most so many strings.
    Texts(usize),
    /// An integer, and then constant scalars or specialization constants.
    Constants,
    /// At most so many clip planes, each a `float4` that the application sets.
    Planes(usize),
    /// The arguments are not looked at.
    Anything,
}

#[derive(Clone, Copy, Debug)]
pub struct AttributeRow {
    /// The name, which is matched whatever its case.
    pub name: &'static str,
    pub attribute: Attribute,
    pub sites: Sites,
    pub takes: Takes,
}

const fn row(name: &'static str, attribute: Attribute, sites: Sites, takes: Takes) -> AttributeRow {
    AttributeRow {
        name,
        attribute,
        sites,
        takes,
    }
}

const NOTHING: Takes = Takes::Integers(0, 0);
const INTEGER: Takes = Takes::Integers(1, 1);
/// Where a stage's input or output is declared. An attribute on a function applies to its result.
const VARYING: Sites = Sites::FIELD.union(Sites::PARAMETER).union(Sites::FUNCTION);
/// What inline SPIR-V can decorate.
const DECORATED: Sites = VARYING.union(Sites::GLOBAL).union(Sites::TYPEDEF);

const fn pixel_mode(name: &'static str) -> AttributeRow {
    row(name, Attribute::PixelMode, Sites::FUNCTION, NOTHING)
}

const fn inert(name: &'static str, sites: Sites) -> AttributeRow {
    row(name, Attribute::Inert, sites, Takes::Anything)
}

#[rustfmt::skip]
pub static TABLE: &[AttributeRow] = &[
    row("unroll", Attribute::Unroll, Sites::LOOP, Takes::Count),
    row("loop", Attribute::Loop, Sites::LOOP, Takes::Anything),
    row("branch", Attribute::Branch, Sites::BRANCH, Takes::Anything),
    row("flatten", Attribute::Flatten, Sites::BRANCH, Takes::Anything),
    row("numthreads", Attribute::NumThreads, Sites::FUNCTION, Takes::Integers(3, 3)),
    row("RootSignature", Attribute::RootSignature, Sites::FUNCTION, Takes::Text),
    row("WaveSize", Attribute::WaveSize, Sites::FUNCTION, Takes::Integers(1, 3)),
    row("earlydepthstencil", Attribute::EarlyDepthStencil, Sites::FUNCTION, NOTHING),
    row("WaveOpsIncludeHelperLanes", Attribute::WaveOpsIncludeHelperLanes, Sites::FUNCTION, NOTHING),
    row("vk::binding", Attribute::Binding, Sites::GLOBAL, Takes::Integers(1, 2)),
    row("vk::counter_binding", Attribute::CounterBinding, Sites::GLOBAL, INTEGER),
    row("vk::image_format", Attribute::ImageFormat, Sites::GLOBAL, Takes::Text),
    row("vk::input_attachment_index", Attribute::InputAttachmentIndex, Sites::GLOBAL, INTEGER),
    row("vk::combinedImageSampler", Attribute::CombinedImageSampler, Sites::GLOBAL, NOTHING),
    row("vk::push_constant", Attribute::PushConstant, Sites::GLOBAL, NOTHING),
    row("vk::constant_id", Attribute::ConstantId, Sites::GLOBAL, INTEGER),
    row("vk::location", Attribute::Location, VARYING, INTEGER),
    row("vk::index", Attribute::Index, VARYING, INTEGER),
    row("vk::builtin", Attribute::Builtin, VARYING, Takes::Text),
    row("vk::offset", Attribute::Offset, Sites::FIELD.union(Sites::GLOBAL), INTEGER),
    pixel_mode("vk::post_depth_coverage"),
    pixel_mode("vk::early_and_late_tests"),
    pixel_mode("vk::depth_unchanged"),
    pixel_mode("vk::stencil_ref_unchanged_front"),
    pixel_mode("vk::stencil_ref_greater_equal_front"),
    pixel_mode("vk::stencil_ref_less_equal_front"),
    pixel_mode("vk::stencil_ref_unchanged_back"),
    pixel_mode("vk::stencil_ref_greater_equal_back"),
    pixel_mode("vk::stencil_ref_less_equal_back"),
    inert("fastopt", Sites::LOOP),
    inert("allow_uav_condition", Sites::LOOP),
    inert("forcecase", Sites::BRANCH),
    inert("call", Sites::BRANCH),
    row("noinline", Attribute::NoInline, Sites::FUNCTION, NOTHING),
    row("nodiscard", Attribute::NoDiscard, Sites::FUNCTION.union(Sites::STRUCT), Takes::Anything),
    inert("maybe_unused", Sites::all()),
    inert("deprecated", Sites::all()),
    inert("experimental", Sites::FUNCTION),
    inert("wavesensitive", Sites::FUNCTION.union(Sites::PARAMETER)),
    // It has an effect only from shader model 6.10.
    inert("GroupSharedLimit", Sites::FUNCTION),
    inert("vk::aliased_pointer", Sites::all()),
    row("shader", Attribute::Shader, Sites::FUNCTION, Takes::Text),
    row("domain", Attribute::Domain, Sites::FUNCTION, Takes::Text),
    row("partitioning", Attribute::Partitioning, Sites::FUNCTION, Takes::Text),
    row("outputtopology", Attribute::OutputTopology, Sites::FUNCTION, Takes::Text),
    row("outputcontrolpoints", Attribute::OutputControlPoints, Sites::FUNCTION, INTEGER),
    row("patchconstantfunc", Attribute::PatchConstantFunc, Sites::FUNCTION, Takes::Text),
    row("maxtessfactor", Attribute::MaxTessFactor, Sites::FUNCTION, Takes::Number),
    row("maxvertexcount", Attribute::MaxVertexCount, Sites::FUNCTION, INTEGER),
    row("instance", Attribute::Instance, Sites::FUNCTION, INTEGER),
    row("clipplanes", Attribute::ClipPlanes, Sites::FUNCTION, Takes::Planes(6)),
    row("raypayload", Attribute::RayPayload, Sites::STRUCT, NOTHING),
    row("NodeLaunch", Attribute::NodeLaunch, Sites::FUNCTION, Takes::Text),
    row("NodeID", Attribute::NodeId, Sites::FUNCTION.union(Sites::PARAMETER), Takes::NodeId),
    row("NodeIsProgramEntry", Attribute::NodeIsProgramEntry, Sites::FUNCTION, NOTHING),
    row("NodeLocalRootArgumentsTableIndex", Attribute::NodeLocalRootIndex, Sites::FUNCTION, Takes::Signed),
    row("NodeShareInputOf", Attribute::NodeShareInputOf, Sites::FUNCTION, Takes::NodeId),
    row("NodeDispatchGrid", Attribute::NodeDispatchGrid, Sites::FUNCTION, Takes::Integers(3, 3)),
    row("NodeMaxDispatchGrid", Attribute::NodeMaxDispatchGrid, Sites::FUNCTION, Takes::Integers(3, 3)),
    row("NodeMaxRecursionDepth", Attribute::NodeMaxRecursionDepth, Sites::FUNCTION, INTEGER),
    row("NodeTrackRWInputSharing", Attribute::NodeTrackInputSharing, Sites::STRUCT, NOTHING),
    row("MaxRecords", Attribute::MaxRecords, Sites::PARAMETER, INTEGER),
    row("MaxRecordsSharedWith", Attribute::MaxRecordsSharedWith, Sites::PARAMETER, Takes::Parameter),
    row("NodeArraySize", Attribute::NodeArraySize, Sites::PARAMETER, Takes::Signed),
    row("AllowSparseNodes", Attribute::AllowSparseNodes, Sites::PARAMETER, NOTHING),
    row("UnboundedSparseNodes", Attribute::UnboundedSparseNodes, Sites::PARAMETER, NOTHING),
    row("vk::shader_record_ext", Attribute::ShaderRecord, Sites::GLOBAL, NOTHING),
    row("vk::shader_record_nv", Attribute::ShaderRecord, Sites::GLOBAL, NOTHING),
    row("vk::spvexecutionmode", Attribute::ExecutionMode, Sites::FUNCTION, INTEGER),
    row("vk::ext_instruction", Attribute::Instruction, Sites::FUNCTION, Takes::Texts(1)),
    row("vk::ext_type_def", Attribute::TypeDefinition, Sites::FUNCTION, Takes::Integers(2, 2)),
    row("vk::ext_capability", Attribute::Capability, Sites::all(), INTEGER),
    row("vk::ext_extension", Attribute::Extension, Sites::all(), Takes::Text),
    row("vk::ext_reference", Attribute::Reference, Sites::PARAMETER, NOTHING),
    row("vk::ext_literal", Attribute::Literal, Sites::PARAMETER, NOTHING),
    row("vk::ext_decorate", Attribute::Decorate, DECORATED, Takes::Integers(1, 64)),
    row("vk::ext_decorate_id", Attribute::DecorateId, DECORATED, Takes::Constants),
    row("vk::ext_decorate_string", Attribute::DecorateString, DECORATED, Takes::Texts(64)),
    row("vk::ext_storage_class", Attribute::StorageClass, Sites::GLOBAL.union(Sites::PARAMETER), INTEGER),
    row("vk::ext_builtin_input", Attribute::BuiltinInput, Sites::GLOBAL, INTEGER),
    row("vk::ext_builtin_output", Attribute::BuiltinOutput, Sites::GLOBAL, INTEGER),
];
