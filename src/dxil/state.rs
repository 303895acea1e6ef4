//! What a stage tells the fixed hardware round it, in DXIL's numbers, and Direct3D's limits on that.

use super::signature::{Element, Side, Signatures};
use crate::ir::{Domain, EntryPoint, SystemValue, Tessellation};

const MOST_POINTS: u32 = 32;
const MOST_FACTOR: f32 = 64.0;
const MOST_EMITTED_SCALARS: u64 = 1024;
const MOST_MESH_ROWS: u32 = 32;
const MOST_MESH_OUTPUT_BYTES: u64 = 32 << 10;
const MOST_MESH_BYTES: u64 = 47 << 10;

#[derive(Clone, Copy, Debug)]
pub enum State {
    None,
    Geometry {
        primitive: u32,
        vertices: u32,
        streams: u32,
        topology: u32,
        instances: u32,
    },
    Hull {
        inputs: u32,
        outputs: u32,
        domain: u32,
        partitioning: u32,
        primitive: u32,
        most_factor: f32,
    },
    Domain {
        domain: u32,
        inputs: u32,
    },
    Mesh {
        vertices: u32,
        primitives: u32,
        topology: u32,
    },
}

fn domain_number(domain: Option<Domain>) -> u32 {
    domain.map_or(0, |domain| domain as u32 + 1)
}

impl State {
    pub fn of(entry: &EntryPoint) -> State {
        match (&entry.geometry, &entry.tessellation, entry.mesh) {
            (Some(geometry), ..) => State::Geometry {
                primitive: match geometry.patch {
                    None => [1, 2, 3, 6, 7][geometry.input as usize],
                    Some(0) => 0,
                    Some(points) => 7 + points,
                },
                vertices: geometry.max_vertices,
                streams: (1 << geometry.streams.len()) - 1,
                topology: [1, 3, 5][geometry.output as usize],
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
            ) => State::Hull {
                inputs: *input_points,
                outputs: hull.output_points,
                domain: domain_number(*domain),
                partitioning: hull
                    .partitioning
                    .map_or(0, |partitioning| partitioning as u32 + 1),
                primitive: hull.topology as u32 + 1,
                most_factor: hull.max_factor.unwrap_or(MOST_FACTOR),
            },
            (_, Some(tessellation), _) => State::Domain {
                domain: domain_number(tessellation.domain),
                inputs: tessellation.input_points,
            },
            (.., Some(mesh)) => State::Mesh {
                vertices: mesh.max_vertices,
                primitives: mesh.max_primitives,
                topology: mesh.topology as u32,
            },
            _ => State::None,
        }
    }
}

/// The first limit that an entry point breaks, of those that its attributes alone do not show.
pub fn fault(entry: &EntryPoint, signatures: &Signatures, payload_bytes: u32) -> Option<String> {
    let scalars = |side: Side| -> u64 {
        signatures[side]
            .elements
            .iter()
            .map(|element| u64::from(element.rows() * u32::from(element.columns)))
            .sum()
    };
    if let Some(geometry) = &entry.geometry {
        let (vertices, each) = (geometry.max_vertices, scalars(Side::Output));
        Some(if u64::from(vertices) * each > MOST_EMITTED_SCALARS {
            format!(
                "{vertices} vertices of {each} scalars are more than the {MOST_EMITTED_SCALARS} scalars that can be emitted"
            )
        } else if geometry.streams.is_empty() {
            "a geometry shader needs an output stream".into()
        } else {
            return None;
        })
    } else if let Some(mesh) = entry.mesh {
        let rows = signatures[Side::Output].rows(0) + signatures[Side::Patch].rows(0);
        let bytes = |side, count: u32| 4 * scalars(side) * u64::from(count).next_multiple_of(32);
        let output =
            bytes(Side::Output, mesh.max_vertices) + bytes(Side::Patch, mesh.max_primitives);
        Some(if rows > MOST_MESH_ROWS {
            format!(
                "a vertex and a primitive take {rows} rows together, and the most is {MOST_MESH_ROWS}"
            )
        } else if output > MOST_MESH_OUTPUT_BYTES {
            format!("this mesh takes {output} bytes, and the most is {MOST_MESH_OUTPUT_BYTES}")
        } else if output + u64::from(payload_bytes) > MOST_MESH_BYTES {
            format!("this mesh and its payload take more than {MOST_MESH_BYTES} bytes together")
        } else {
            return None;
        })
    } else {
        entry
            .tessellation
            .as_ref()
            .and_then(|it| tessellation_fault(it, &signatures[Side::Patch].elements))
    }
}

fn tessellation_fault(tessellation: &Tessellation, constants: &[Element]) -> Option<String> {
    let Tessellation {
        domain,
        input_points,
        hull,
    } = tessellation;
    let domain = domain.expect("DXIL has a domain");
    let [edges, inside] = [[2, 0], [3, 1], [4, 2]][domain as usize];
    for (system, count) in [
        (SystemValue::TessFactor, edges),
        (SystemValue::InsideTessFactor, inside),
    ] {
        let rows: Vec<u32> = constants
            .iter()
            .filter(|it| it.system == Some(system))
            .map(Element::rows)
            .collect();
        let (name, domain) = (system.name(), domain.name());
        match rows[..] {
            [] if hull.is_none() || count == 0 => {}
            [rows] if rows == count => {}
            _ if count == 0 => return Some(format!("the `{domain}` domain has no `{name}`")),
            _ => {
                return Some(format!(
                    "the `{domain}` domain needs `{name}` on one `float[{count}]`"
                ));
            }
        }
    }
    let is_sized =
        *input_points <= MOST_POINTS && hull.as_ref().is_none_or(|hull| hull.output_points > 0);
    (!is_sized).then(|| format!("a patch has from 1 to {MOST_POINTS} control points"))
}
