//! The settings and the ops of the stages that make primitives, and of ray tracing.

use super::op::named;
use super::{FunctionId, GlobalId};
use crate::types::{Scalar, Topology, Ty};

/// A geometry shader. Its inputs have [`super::Rate::Vertex`], apart from the system values of the whole primitive.
#[derive(Clone, Debug)]
pub struct Geometry {
    pub input: Primitive,
    /// Only for DXIL: a patch of this many control points comes in instead, or for 0 no vertices at all.
    pub patch: Option<u32>,
    /// Of every stream. Lines and triangles come in strips.
    pub output: Topology,
    /// `[maxvertexcount]`.
    pub max_vertices: u32,
    /// `[instance]`, or 1.
    pub instances: u32,
    /// The [`super::GlobalKind::Bundle`] of each stream's outputs. A back end needs only their number.
    pub streams: Vec<GlobalId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Point,
    Line,
    Triangle,
    LineWithAdjacency,
    TriangleWithAdjacency,
}

impl Primitive {
    pub fn vertices(self) -> u32 {
        [1, 2, 3, 4, 6][self as usize]
    }
}

/// A hull or a domain shader.
#[derive(Clone, Debug)]
pub struct Tessellation {
    /// Vulkan lets either of the two stages give the domain and the partitioning, so SPIR-V may lack them.
    pub domain: Option<Domain>,
    /// The length of the patch that comes in, or 0 if none is declared.
    pub input_points: u32,
    pub hull: Option<Hull>,
}

/// The entry point's own function runs once for each output point. It stores only to that point's element of each
/// output, with a load of `SV_OutputControlPointID` as the index, so that input is always declared.
#[derive(Clone, Debug)]
pub struct Hull {
    pub partitioning: Option<Partitioning>,
    pub topology: Tessellated,
    pub output_points: u32,
    /// `[maxtessfactor]`.
    pub max_factor: Option<f32>,
    /// Runs once, after every point is done. It has no parameters and no result, and shares the entry point's inputs.
    /// It may load the points' outputs, and it stores the outputs with [`super::Rate::Patch`].
    pub patch_function: FunctionId,
    /// The source's name and types for it.
    pub patch_prototype: super::Prototype,
}

named! {
    listed Domain {
        Isoline = "isoline",
        Triangle = "tri",
        Quad = "quad",
    }
}

named! {
    listed Partitioning {
        Integer = "integer",
        Pow2 = "pow2",
        FractionalOdd = "fractional_odd",
        FractionalEven = "fractional_even",
    }
}

named! {
    listed Tessellated {
        Point = "point",
        Line = "line",
        Clockwise = "triangle_cw",
        CounterClockwise = "triangle_ccw",
    }
}

/// A mesh shader. Its outputs have [`super::Rate::Vertex`] or [`super::Rate::Primitive`].
#[derive(Clone, Copy, Debug)]
pub struct Mesh {
    /// Points only for SPIR-V.
    pub topology: Topology,
    pub max_vertices: u32,
    pub max_primitives: u32,
}

named! {
    /// What a stage gets or gives as a whole, without semantics. It keeps the type that was declared.
    PipelineStorage {
        /// A struct that a hit or a miss shader loads and stores.
        RayPayload = "ray_payload",
        /// A struct that a callable shader loads and stores.
        CallableData = "callable_data",
        /// A struct that a hit shader loads.
        HitAttributes = "hit_attributes",
        /// A struct that a mesh shader loads.
        MeshPayload = "mesh_payload",
        /// An array of a `uint` for each corner of each primitive, which a mesh shader stores.
        Indices = "indices",
    }
}

named! {
    /// None has a result. A stream is a `uint`, and a constant after the passes.
    Emit {
        /// `stream, vertex`. The passes turn it into stores to the stream's outputs and a `Vertex`.
        Append = "append_vertex",
        /// `stream`
        Vertex = "emit_vertex",
        /// `stream`
        EndStrip = "end_strip",
        /// `uint vertices, uint primitives`
        MeshCounts = "set_mesh_counts",
        /// `uint x, y, z, payload`. The payload is a struct, or a reference to a whole groupshared global. It is not a
        /// terminator, but nothing after it counts.
        DispatchMesh = "dispatch_mesh",
    }
}

named! {
    /// A *ray* is four operands: `float3 origin, float t min, float3 direction, float t max`. Payloads and attributes
    /// are struct values, and a back end finds the memory to pass them in.
    ///
    /// A *query* is a `uint` from `NewQuery`. As in DXIL it may be copied, merged and stored like any other.
    Ray {
        /// `structure, uint flags, mask, hit group offset, hit group stride, miss index, ray, payload`. Gives the payload.
        Trace = "trace_ray",
        /// `uint index, data`. Gives the data.
        Call = "call_shader",
        /// `float t, uint kind, attributes`. Gives a `bool`.
        ReportHit = "report_hit",
        /// It ends the shader, though it is not a terminator.
        IgnoreHit = "ignore_hit",
        /// The same.
        AcceptHit = "accept_hit",
        /// `constant uint flags`, which are the template's. Gives a query.
        NewQuery = "new_query",
        /// `query, structure, uint flags, mask, ray`. The flags are the call's own.
        StartQuery = "start_query",
        /// `query`. Gives a `bool`.
        Proceed = "proceed",
        /// `query`
        Abort = "abort_query",
        /// `query`
        CommitTriangle = "commit_triangle",
        /// `query, float t`
        CommitProcedural = "commit_procedural",
    }
}

named! {
    /// Whose [`RayValue`] is read. The pipeline's has no operand, and the others have a query.
    RaySource {
        Pipeline = "ray",
        Candidate = "candidate",
        /// Also for what belongs to the query's ray and not to a hit.
        Committed = "committed",
    }
}

named! {
    RayValue {
        /// Only the pipeline has these three.
        DispatchIndex = "dispatch_index",
        DispatchSize = "dispatch_size",
        HitKind = "hit_kind",
        Flags = "flags",
        WorldOrigin = "world_origin",
        WorldDirection = "world_direction",
        TMin = "t_min",
        /// `RayTCurrent`, `CandidateTriangleRayT` or `CommittedRayT`.
        T = "t",
        ObjectOrigin = "object_origin",
        ObjectDirection = "object_direction",
        InstanceIndex = "instance_index",
        InstanceId = "instance_id",
        GeometryIndex = "geometry_index",
        PrimitiveIndex = "primitive_index",
        ObjectToWorld = "object_to_world",
        WorldToObject = "world_to_object",
        /// From here on, only a query has them. This is `CandidateType` or `CommittedStatus`.
        Status = "status",
        HitGroupOffset = "hit_group_offset",
        Barycentrics = "barycentrics",
        IsFrontFace = "is_front_face",
        /// `CandidateProceduralPrimitiveNonOpaque`.
        IsNonOpaque = "is_non_opaque",
    }
}

impl RayValue {
    pub const fn ty(self) -> Ty {
        use RayValue::*;
        match self {
            DispatchIndex | DispatchSize => Ty::vector(Scalar::U32, 3),
            WorldOrigin | WorldDirection | ObjectOrigin | ObjectDirection => {
                Ty::vector(Scalar::F32, 3)
            }
            TMin | T => Ty::FLOAT,
            ObjectToWorld | WorldToObject => Ty::matrix(Scalar::F32, 3, 4),
            Barycentrics => Ty::vector(Scalar::F32, 2),
            IsFrontFace | IsNonOpaque => Ty::BOOL,
            _ => Ty::UINT,
        }
    }
}
