//! What a geometry, hull, domain or mesh shader tells the fixed-function hardware, in DXIL's
//! numbers.

use crate::ir::{Domain, EntryPoint, Tessellation};

const MOST_FACTOR: f32 = 64.0;

/// The settings that an entry point gives the fixed-function hardware, in DXIL's numbers. Only four
/// stages have any.
#[derive(Clone, Copy, Debug)]
pub enum StageProps {
    None,
    Geometry {
        input_primitive: u32,
        max_vertices: u32,
        stream_mask: u32,
        output_topology: u32,
        instances: u32,
    },
    Hull {
        input_points: u32,
        output_points: u32,
        domain: u32,
        partitioning: u32,
        output_primitive: u32,
        max_tess_factor: f32,
    },
    Domain {
        domain: u32,
        input_points: u32,
    },
    Mesh {
        max_vertices: u32,
        max_primitives: u32,
        output_topology: u32,
    },
}

fn domain_number(domain: Option<Domain>) -> u32 {
    domain.map_or(0, |domain| domain as u32 + 1)
}

impl StageProps {
    /// Translates the attributes of an entry point.
    pub fn of(entry: &EntryPoint) -> StageProps {
        match (&entry.geometry, &entry.tessellation, entry.mesh) {
            (Some(geometry), ..) => StageProps::Geometry {
                input_primitive: match geometry.patch {
                    None => [1, 2, 3, 6, 7][geometry.input as usize],
                    Some(0) => 0,
                    Some(points) => 7 + points,
                },
                max_vertices: geometry.max_vertices,
                stream_mask: (1 << geometry.streams.len()) - 1,
                output_topology: [1, 3, 5][geometry.output as usize],
                instances: geometry.instances,
            },
            (
                _,
                Some(Tessellation {
                    domain,
                    input_points,
                    hull: Some(hull),
                }),
                _,
            ) => StageProps::Hull {
                input_points: *input_points,
                output_points: hull.output_points,
                domain: domain_number(*domain),
                partitioning: hull
                    .partitioning
                    .map_or(0, |partitioning| partitioning as u32 + 1),
                output_primitive: hull.topology as u32 + 1,
                max_tess_factor: hull.max_factor.unwrap_or(MOST_FACTOR),
            },
            (_, Some(tessellation), _) => StageProps::Domain {
                domain: domain_number(tessellation.domain),
                input_points: tessellation.input_points,
            },
            (.., Some(mesh)) => StageProps::Mesh {
                max_vertices: mesh.max_vertices,
                max_primitives: mesh.max_primitives,
                output_topology: mesh.topology as u32,
            },
            _ => StageProps::None,
        }
    }
}
