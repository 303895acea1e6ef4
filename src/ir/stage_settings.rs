//! The settings of the stages that produce primitives: geometry, hull, domain and mesh shaders.
//!
//! They come from an entry point's attributes and parameters, and [`super::EntryPoint`] holds them.

use super::named_enum::named_enum;
use super::{FunctionId, GlobalId, Prototype};
use crate::types::Topology;

/// The settings of a geometry shader.
///
/// Its inputs have [`super::Rate::Vertex`], except the system values of the whole primitive.
#[derive(Clone, Debug)]
pub struct Geometry {
    /// The primitive that the shader takes.
    pub input: Primitive,
    /// If set, the shader takes a patch of this many control points in place of `input`, or no
    /// vertices at all if the number is 0. Only DXIL allows that.
    pub patch: Option<u32>,
    /// The topology of every output stream. Lines and triangles are emitted as strips.
    pub output: Topology,
    /// The argument of `[maxvertexcount]`.
    pub max_vertices: u32,
    /// The argument of `[instance]`, or 1 without that attribute.
    pub instances: u32,
    /// For each stream, the [`super::GlobalKind::Bundle`] of its outputs. A back end needs only the
    /// number of streams.
    pub streams: Vec<GlobalId>,
}

/// The kind of primitive that a geometry shader takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Point,
    Line,
    Triangle,
    LineWithAdjacency,
    TriangleWithAdjacency,
}

impl Primitive {
    /// The number of vertices in one primitive.
    pub fn vertices(self) -> u32 {
        match self {
            Primitive::Point => 1,
            Primitive::Line => 2,
            Primitive::Triangle => 3,
            Primitive::LineWithAdjacency => 4,
            Primitive::TriangleWithAdjacency => 6,
        }
    }
}

/// The settings of a hull shader or a domain shader.
#[derive(Clone, Debug)]
pub struct Tessellation {
    /// The argument of `[domain]`. For SPIR-V it may be missing, because Vulkan lets either of the
    /// two stages give it.
    pub domain: Option<Domain>,
    /// The number of control points in the input patch, or 0 if the shader declares no patch.
    pub input_points: u32,
    /// The further settings of a hull shader. It is `None` for a domain shader.
    pub hull: Option<Hull>,
}

/// The settings that only a hull shader has.
///
/// The entry point's function runs once for each output control point, and stores only to that
/// point's element of each output. The index is a load of `SV_OutputControlPointID`, so that input
/// is always declared.
#[derive(Clone, Debug)]
pub struct Hull {
    /// The argument of `[partitioning]`. Like the domain, it may be missing for SPIR-V.
    pub partitioning: Option<Partitioning>,
    /// The argument of `[outputtopology]`.
    pub topology: TessellatorOutput,
    /// The argument of `[outputcontrolpoints]`.
    pub output_points: u32,
    /// The argument of `[maxtessfactor]`.
    pub max_factor: Option<f32>,
    /// The patch constant function, which runs once, after all the control points are done.
    ///
    /// It has no parameters and no result, and shares the entry point's inputs. It may load the
    /// control points' outputs, and it stores the outputs that have [`super::Rate::Patch`].
    pub patch_function: FunctionId,
    /// The patch constant function as the source declares it.
    pub patch_prototype: Prototype,
}

named_enum! {
    /// The shape that the tessellator subdivides, named as in `[domain]`.
    listed enum Domain {
        Isoline = "isoline",
        Triangle = "tri",
        Quad = "quad",
    }
}

named_enum! {
    /// How the tessellator spaces the points along an edge, named as in `[partitioning]`.
    listed enum Partitioning {
        Integer = "integer",
        Pow2 = "pow2",
        FractionalOdd = "fractional_odd",
        FractionalEven = "fractional_even",
    }
}

named_enum! {
    /// The primitives that the tessellator produces, named as in `[outputtopology]`.
    listed enum TessellatorOutput {
        Point = "point",
        Line = "line",
        Clockwise = "triangle_cw",
        CounterClockwise = "triangle_ccw",
    }
}

/// The settings of a mesh shader.
///
/// Its outputs have [`super::Rate::Vertex`] or [`super::Rate::Primitive`].
#[derive(Clone, Copy, Debug)]
pub struct Mesh {
    /// The argument of `[outputtopology]`. Only SPIR-V allows points.
    pub topology: Topology,
    pub max_vertices: u32,
    pub max_primitives: u32,
}
