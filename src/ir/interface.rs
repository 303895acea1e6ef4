//! What an application sees of a module: entry points, their inputs and outputs, and what was asked of each binding.

use super::op::named;
use super::{
    Emit, Function, FunctionId, Geometry, GlobalId, Mesh, Op, Prototype, Tessellation, Value,
};
use crate::base::Span;
use crate::target::{Majorness, RegisterClass, Stage, Stages};
use crate::types::StructId;

#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub name: String,
    pub stage: Stage,
    /// It has no parameters and no result: it loads the inputs and stores the outputs.
    pub function: FunctionId,
    /// In the order of the parameters, used or not.
    pub inputs: Vec<GlobalId>,
    /// The return value's, then the parameters'.
    pub outputs: Vec<GlobalId>,
    /// Each [`super::GlobalKind::Pipeline`], in the order of the parameters.
    pub pipeline_globals: Vec<GlobalId>,
    pub geometry: Option<Geometry>,
    pub tessellation: Option<Tessellation>,
    pub mesh: Option<Mesh>,
    pub prototype: Prototype,
    /// `[numthreads]`, of a compute, a mesh or an amplification shader.
    pub threads: Option<[u32; 3]>,
    pub wave_size: Option<WaveSize>,
    /// `[earlydepthstencil]`.
    pub early_depth_stencil: bool,
    /// `[WaveOpsIncludeHelperLanes]`.
    pub waves_include_helpers: bool,
    /// The names of a pixel shader's attributes such as `vk::early_and_late_tests`.
    pub vulkan_modes: Vec<String>,
    /// Where `[RootSignature]` is. Its strings are read from the tokens, which know where each word lies.
    pub root_signature: Option<Span>,
    pub span: Span,
}

impl EntryPoint {
    /// What a ray tracing stage is passed. Other stages have none.
    pub fn ray_parameters(&self) -> &[GlobalId] {
        if Stages::RAYS.has(self.stage) {
            &self.pipeline_globals
        } else {
            &[]
        }
    }

    /// What an amplification shader, whose code is `function`, gives `DispatchMesh`.
    pub fn mesh_payload(&self, function: &Function) -> Option<Value> {
        let mut payload = None;
        if self.stage == Stage::Amplification {
            function.walk(function.body, &mut |_, inst| {
                payload =
                    payload.or((inst.op == Op::Emit(Emit::DispatchMesh)).then(|| inst.args[3]));
            });
        }
        payload
    }

    pub fn new(name: String, stage: Stage, function: FunctionId, span: Span) -> EntryPoint {
        EntryPoint {
            prototype: Prototype::new(name.clone(), span),
            name,
            stage,
            function,
            inputs: Vec::new(),
            outputs: Vec::new(),
            pipeline_globals: Vec::new(),
            geometry: None,
            tessellation: None,
            mesh: None,
            threads: None,
            wave_size: None,
            early_depth_stencil: false,
            waves_include_helpers: false,
            vulkan_modes: Vec::new(),
            root_signature: None,
            span,
        }
    }
}

/// `[WaveSize(least, most, preferred)]`, with 0 for what is left out.
#[derive(Clone, Copy, Debug)]
pub struct WaveSize {
    pub least: u32,
    pub most: u32,
    pub preferred: u32,
}

/// One input or output with its semantic. What only the system can give, such as a thread's ID, has a fixed type. Any
/// other has the type that was declared.
#[derive(Clone, Debug, Default)]
pub struct Varying {
    /// As written, without its index.
    pub semantic: String,
    pub index: u32,
    /// The semantic index of each row, where they do not count up from `index`. Only for DXIL, where each field of an
    /// array of structs is one varying.
    pub indices: Vec<u32>,
    pub rate: Rate,
    /// Of a geometry shader's output.
    pub stream: u8,
    /// Set by the name alone: `SV_Position` into a vertex shader has it too.
    pub system: Option<SystemValue>,
    /// `None` when no keyword was written.
    pub interpolation: Option<Interpolation>,
    /// `snorm` or `unorm`.
    pub norm: Option<crate::types::Norm>,
    pub majorness: Majorness,
    pub precise: bool,
    /// `[[vk::location]]`.
    pub location: Option<u32>,
    /// `[[vk::index]]`.
    pub blend_index: Option<u32>,
    /// `[[vk::builtin]]`.
    pub builtin: Option<String>,
}

/// How many of a varying there are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rate {
    #[default]
    Single,
    /// The outermost level of its array picks a vertex or a control point, and takes no semantic indices.
    Vertex,
    /// The same for a mesh shader's primitives.
    Primitive,
    /// One for the whole patch, from a hull shader's patch function to a domain shader. Tessellation factors are this,
    /// and the system values that the pipeline itself gives, such as `SV_PrimitiveID`, are `Single`.
    Patch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Flat,
    Perspective(Sampling),
    NoPerspective(Sampling),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampling {
    Center,
    Centroid,
    Sample,
}

named! {
    listed SystemValue {
        Position = "SV_Position",
        ClipDistance = "SV_ClipDistance",
        CullDistance = "SV_CullDistance",
        VertexId = "SV_VertexID",
        InstanceId = "SV_InstanceID",
        StartVertexLocation = "SV_StartVertexLocation",
        StartInstanceLocation = "SV_StartInstanceLocation",
        PrimitiveId = "SV_PrimitiveID",
        RenderTargetArrayIndex = "SV_RenderTargetArrayIndex",
        ViewportArrayIndex = "SV_ViewportArrayIndex",
        ViewId = "SV_ViewID",
        ShadingRate = "SV_ShadingRate",
        IsFrontFace = "SV_IsFrontFace",
        SampleIndex = "SV_SampleIndex",
        Coverage = "SV_Coverage",
        InnerCoverage = "SV_InnerCoverage",
        Barycentrics = "SV_Barycentrics",
        Target = "SV_Target",
        Depth = "SV_Depth",
        DepthGreaterEqual = "SV_DepthGreaterEqual",
        DepthLessEqual = "SV_DepthLessEqual",
        StencilRef = "SV_StencilRef",
        DispatchThreadId = "SV_DispatchThreadID",
        GroupId = "SV_GroupID",
        GroupThreadId = "SV_GroupThreadID",
                GroupIndex = "SV_GroupIndex",
        OutputControlPointId = "SV_OutputControlPointID",
        DomainLocation = "SV_DomainLocation",
        TessFactor = "SV_TessFactor",
        InsideTessFactor = "SV_InsideTessFactor",
        GsInstanceId = "SV_GSInstanceID",
        CullPrimitive = "SV_CullPrimitive",
    }
}

/// What the source says about a resource. Each back end assigns the rest.
#[derive(Clone, Debug, Default)]
pub struct Binding {
    /// The N of `register(tN)`.
    pub register: Option<u32>,
    /// The `t` of `register(tN)`, which need not be the resource's own class. It picks the shift of a Vulkan binding.
    pub written_class: Option<RegisterClass>,
    /// The N of `spaceN`.
    pub space: Option<u32>,
    pub origin: BufferOrigin,
    /// The members of the `cbuffer` or the `tbuffer` whose braces it was declared in.
    pub block: Option<StructId>,
    /// If it is numbered with the other parts of a struct or an array: that variable's place among the globals.
    pub part_of: Option<usize>,
    /// `globallycoherent`.
    pub coherent: bool,
    /// `[[vk::binding(binding, set)]]`.
    pub vulkan: Option<(u32, Option<u32>)>,
    /// `[[vk::counter_binding]]`.
    pub counter_binding: Option<u32>,
    /// `[[vk::image_format]]`.
    pub image_format: Option<String>,
    /// `[[vk::input_attachment_index]]`.
    pub input_attachment: Option<u32>,
    /// `[[vk::combinedImageSampler]]`.
    pub combined_sampler: bool,
}

impl Binding {
    /// Whether it is a variable inside a struct or a `cbuffer`. DXC's DXIL has such a resource only if it is used.
    pub fn is_member(&self) -> bool {
        self.part_of.is_some() || self.block.is_some() && self.origin == BufferOrigin::Variable
    }
}

/// How a resource was declared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BufferOrigin {
    /// As a variable of a resource type.
    #[default]
    Variable,
    /// As a `cbuffer` or `tbuffer` block.
    Block,
    /// `$Globals`, which stands where its first member was declared.
    Globals,
    /// `[[vk::push_constant]]`, only when compiling for Vulkan.
    PushConstant,
    /// `[[vk::shader_record_ext]]`, only when compiling for Vulkan.
    ShaderRecord,
}
