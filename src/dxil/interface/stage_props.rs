//! What a geometry, hull, domain or mesh shader tells the fixed-function hardware, in DXIL's
//! numbers. Both the entry point's metadata and the `PSV0` part are written from these.

use crate::ir::{Domain, EntryPoint, Geometry, Partitioning, Primitive, TessellatorOutput};
use crate::types::Topology;

/// The limit on tessellation factors in a hull shader without `[maxtessfactor]`.
const DEFAULT_MAX_TESS_FACTOR: f32 = 64.0;

/// The number that DXIL's enumerations have for a setting that is absent.
const UNDEFINED: u32 = 0;

/// The settings that an entry point gives the fixed-function hardware, in DXIL's numbers. Only four
/// stages have any.
#[derive(Clone, Copy, Debug)]
pub enum StageProps {
    /// The entry point is of any other stage.
    None,
    Geometry {
        /// DXIL's `InputPrimitive`.
        input_primitive: u32,
        max_vertices: u32,
        /// A bit for each output stream that the shader has.
        stream_mask: u32,
        /// DXIL's `PrimitiveTopology`.
        output_topology: u32,
        /// How many times the shader runs for each primitive.
        instances: u32,
    },
    Hull {
        /// The number of control points in the input patch.
        input_points: u32,
        /// The number of control points in the output patch.
        output_points: u32,
        /// DXIL's `TessellatorDomain`.
        domain: u32,
        /// DXIL's `TessellatorPartitioning`.
        partitioning: u32,
        /// DXIL's `TessellatorOutputPrimitive`.
        output_primitive: u32,
        max_tess_factor: f32,
    },
    Domain {
        /// DXIL's `TessellatorDomain`.
        domain: u32,
        /// The number of control points in the input patch.
        input_points: u32,
    },
    Mesh {
        max_vertices: u32,
        max_primitives: u32,
        /// DXIL's `MeshOutputTopology`.
        output_topology: u32,
    },
}

impl StageProps {
    /// Translates the attributes of an entry point.
    pub fn of(entry: &EntryPoint) -> StageProps {
        if let Some(geometry) = &entry.geometry {
            return StageProps::Geometry {
                input_primitive: input_primitive(geometry),
                max_vertices: geometry.max_vertices,
                stream_mask: (1 << geometry.streams.len()) - 1,
                output_topology: primitive_topology(geometry.output),
                instances: geometry.instances,
            };
        }

        if let Some(tessellation) = &entry.tessellation {
            let domain = tessellator_domain(tessellation.domain);
            let input_points = tessellation.input_points;
            return match &tessellation.hull {
                Some(hull) => StageProps::Hull {
                    input_points,
                    output_points: hull.output_points,
                    domain,
                    partitioning: tessellator_partitioning(hull.partitioning),
                    output_primitive: tessellator_output_primitive(hull.topology),
                    max_tess_factor: hull.max_factor.unwrap_or(DEFAULT_MAX_TESS_FACTOR),
                },
                None => StageProps::Domain {
                    domain,
                    input_points,
                },
            };
        }

        if let Some(mesh) = entry.mesh {
            return StageProps::Mesh {
                max_vertices: mesh.max_vertices,
                max_primitives: mesh.max_primitives,
                output_topology: mesh_output_topology(mesh.topology),
            };
        }
        StageProps::None
    }
}

fn input_primitive(geometry: &Geometry) -> u32 {
    /// The number for a patch of one control point. Larger patches count up from it.
    const CONTROL_POINT_PATCH_1: u32 = 8;

    match geometry.patch {
        // A patch of 0 points stands for a shader that takes no vertices at all.
        Some(0) => UNDEFINED,
        Some(points) => CONTROL_POINT_PATCH_1 + (points - 1),
        None => match geometry.input {
            Primitive::Point => 1,
            Primitive::Line => 2,
            Primitive::Triangle => 3,
            Primitive::LineWithAdjacency => 6,
            Primitive::TriangleWithAdjacency => 7,
        },
    }
}

fn primitive_topology(topology: Topology) -> u32 {
    match topology {
        Topology::Point => 1,    // PointList
        Topology::Line => 3,     // LineStrip
        Topology::Triangle => 5, // TriangleStrip
    }
}

fn tessellator_domain(domain: Option<Domain>) -> u32 {
    match domain {
        None => UNDEFINED,
        Some(Domain::Isoline) => 1,
        Some(Domain::Triangle) => 2,
        Some(Domain::Quad) => 3,
    }
}

fn tessellator_partitioning(partitioning: Option<Partitioning>) -> u32 {
    match partitioning {
        None => UNDEFINED,
        Some(Partitioning::Integer) => 1,
        Some(Partitioning::Pow2) => 2,
        Some(Partitioning::FractionalOdd) => 3,
        Some(Partitioning::FractionalEven) => 4,
    }
}

fn tessellator_output_primitive(primitive: TessellatorOutput) -> u32 {
    match primitive {
        TessellatorOutput::Point => 1,
        TessellatorOutput::Line => 2,
        TessellatorOutput::Clockwise => 3,
        TessellatorOutput::CounterClockwise => 4,
    }
}

fn mesh_output_topology(topology: Topology) -> u32 {
    match topology {
        // Only SPIR-V has meshes of points.
        Topology::Point => UNDEFINED,
        Topology::Line => 1,
        Topology::Triangle => 2,
    }
}
