//! Varyings: the inputs and outputs of a shader stage, each of which has a semantic.

use super::named_enum::named_enum;
use crate::target::Majorness;
use crate::types::Norm;

/// What the source says about one input or output.
///
/// The type is that of the varying's global. A value that only the system can supply, such as a
/// thread's ID, has a fixed type. Any other varying has the type that was declared.
#[derive(Clone, Debug, Default)]
pub struct Varying {
    /// The semantic as it was written, without its index: the `TEXCOORD` of `TEXCOORD3`.
    pub semantic: String,
    /// The semantic's index: the 3 of `TEXCOORD3`.
    pub index: u32,
    /// The semantic index of each row, if they do not simply count up from `index`. That happens
    /// only for DXIL, where each field of an array of structs is one varying.
    pub indices: Vec<u32>,
    pub rate: Rate,
    /// The stream to which a geometry shader's output belongs.
    pub stream: u8,
    /// The system value that the semantic names. It depends on the name alone, so it is set even
    /// for an `SV_Position` that is the input of a vertex shader.
    pub system: Option<SystemValue>,
    /// The interpolation modifiers, or `None` if the source has none.
    pub interpolation: Option<Interpolation>,
    /// The modifier `snorm` or `unorm`.
    pub norm: Option<Norm>,
    /// The orientation of the varying, if it is a matrix.
    pub majorness: Majorness,
    /// Whether the varying is declared `precise`.
    pub precise: bool,
    /// The argument of `[[vk::location]]`.
    pub location: Option<u32>,
    /// The argument of `[[vk::index]]`, for dual-source blending.
    pub blend_index: Option<u32>,
    /// The argument of `[[vk::builtin]]`.
    pub builtin: Option<String>,
}

/// What a varying has one value for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rate {
    /// One value for each run of the shader.
    #[default]
    Single,
    /// One value for each vertex or control point. The varying is an array whose outermost index
    /// picks the vertex. That dimension uses up no semantic indices.
    Vertex,
    /// One value for each of a mesh shader's primitives, in an array as for `Vertex`.
    Primitive,
    /// One value for the whole patch, which a hull shader's patch function passes to the domain
    /// shader. Tessellation factors have this rate. The system values that the pipeline itself
    /// supplies, such as `SV_PrimitiveID`, are `Single`.
    Patch,
}

/// How the rasterizer interpolates a varying across a primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// `nointerpolation`
    Flat,
    /// `linear`, which corrects for perspective.
    Perspective(Sampling),
    /// `noperspective`
    NoPerspective(Sampling),
}

/// The point in a pixel at which a varying is interpolated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampling {
    Center,
    /// `centroid`
    Centroid,
    /// `sample`
    Sample,
}

named_enum! {
    /// A semantic that has a meaning to the pipeline.
    listed enum SystemValue {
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
