//! Direct3D's limits on geometry, mesh and tessellation shaders that depend on their packed
//! signatures.

use super::signature::{Signature, SignatureKind, Signatures};
use crate::ir::{Domain, EntryPoint, Geometry, Mesh, SystemValue, Tessellation};
use crate::target::stage_limits::MAX_CONTROL_POINTS;

/// The most scalars that one invocation of a geometry shader can emit, over all its vertices.
const MAX_EMITTED_SCALARS: u64 = 1024;

/// The most rows that a mesh shader's vertex and primitive signatures can take together.
const MAX_MESH_ROWS: u32 = 32;

/// The most bytes that all the vertices and primitives of a mesh can take.
const MAX_MESH_OUTPUT_BYTES: u64 = 32 * 1024;

/// The most bytes that a mesh shader's output and its payload can take together.
const MAX_MESH_TOTAL_BYTES: u64 = 47 * 1024;

/// A mesh's counts of vertices and primitives are rounded up to a multiple of this number when its
/// size is computed.
const MESH_COUNT_GRANULARITY: u64 = 32;

/// Describes the first limit that an entry point breaks, among the limits that its attributes alone
/// do not show.
pub fn first_violation(
    entry: &EntryPoint,
    signatures: &Signatures,
    payload_bytes: u32,
) -> Option<String> {
    if let Some(geometry) = &entry.geometry {
        geometry_violation(geometry, &signatures[SignatureKind::Output])
    } else if let Some(mesh) = &entry.mesh {
        mesh_violation(mesh, signatures, payload_bytes)
    } else if let Some(tessellation) = &entry.tessellation {
        tessellation_violation(tessellation, &signatures[SignatureKind::PatchConstOrPrim])
    } else {
        None
    }
}

fn geometry_violation(geometry: &Geometry, outputs: &Signature) -> Option<String> {
    let vertices = u64::from(geometry.max_vertices);
    let scalars = scalar_count(outputs);
    if vertices * scalars > MAX_EMITTED_SCALARS {
        return Some(format!(
            "{vertices} vertices of {scalars} scalars are more than the {MAX_EMITTED_SCALARS} \
             scalars that can be emitted"
        ));
    }
    if geometry.streams.is_empty() {
        return Some("a geometry shader needs an output stream".into());
    }
    None
}

fn mesh_violation(mesh: &Mesh, signatures: &Signatures, payload_bytes: u32) -> Option<String> {
    let vertex = &signatures[SignatureKind::Output];
    let primitive = &signatures[SignatureKind::PatchConstOrPrim];

    // Only a geometry shader has any stream but the first.
    let stream = 0;
    let rows = vertex.rows(stream) + primitive.rows(stream);
    if rows > MAX_MESH_ROWS {
        return Some(format!(
            "a vertex and a primitive take {rows} rows together, and the most is {MAX_MESH_ROWS}"
        ));
    }

    let output_bytes = mesh_array_bytes(vertex, mesh.max_vertices)
        + mesh_array_bytes(primitive, mesh.max_primitives);
    if output_bytes > MAX_MESH_OUTPUT_BYTES {
        return Some(format!(
            "this mesh takes {output_bytes} bytes, and the most is {MAX_MESH_OUTPUT_BYTES}"
        ));
    }
    if output_bytes + u64::from(payload_bytes) > MAX_MESH_TOTAL_BYTES {
        return Some(format!(
            "this mesh and its payload take more than {MAX_MESH_TOTAL_BYTES} bytes together"
        ));
    }
    None
}

/// Returns the size of `count` vertices or primitives of a mesh, at four bytes for each scalar.
fn mesh_array_bytes(signature: &Signature, count: u32) -> u64 {
    4 * scalar_count(signature) * u64::from(count).next_multiple_of(MESH_COUNT_GRANULARITY)
}

/// Returns how many scalars the elements of a signature hold, without the gaps between them.
fn scalar_count(signature: &Signature) -> u64 {
    signature
        .elements
        .iter()
        .map(|element| u64::from(element.rows() * u32::from(element.columns)))
        .sum()
}

/// Checks that the tessellation factors suit the domain, and then checks the size of the patches.
fn tessellation_violation(
    tessellation: &Tessellation,
    patch_constants: &Signature,
) -> Option<String> {
    let domain = tessellation.domain.expect("DXIL has a domain");
    let (edge_factors, inside_factors) = match domain {
        Domain::Isoline => (2, 0),
        Domain::Triangle => (3, 1),
        Domain::Quad => (4, 2),
    };

    for (factor, count) in [
        (SystemValue::TessFactor, edge_factors),
        (SystemValue::InsideTessFactor, inside_factors),
    ] {
        let declared: Vec<_> = patch_constants.find_all(factor).collect();
        let is_valid = match declared[..] {
            // A hull shader must write the factors, but a domain shader need not read them.
            [] => count == 0 || tessellation.hull.is_none(),
            [element] => element.rows() == count,
            _ => false,
        };
        if is_valid {
            continue;
        }

        let name = factor.name();
        let domain = domain.name();
        if count == 0 {
            return Some(format!("the `{domain}` domain has no `{name}`"));
        }
        return Some(format!(
            "the `{domain}` domain needs `{name}` on one `float[{count}]`"
        ));
    }

    let hull = tessellation.hull.as_ref();
    let has_empty_output = hull.is_some_and(|hull| hull.output_points == 0);
    if tessellation.input_points > MAX_CONTROL_POINTS || has_empty_output {
        let count = if has_empty_output {
            0
        } else {
            tessellation.input_points
        };
        return Some(format!(
            "a patch has from 1 to {MAX_CONTROL_POINTS} control points, not {count}"
        ));
    }
    None
}
