//! Direct3D's limits on geometry, mesh and tessellation shaders that depend on their packed
//! signatures.

use super::signature::{SignatureElement, SignatureKind, Signatures};
use crate::ir::{EntryPoint, SystemValue, Tessellation};

const MOST_POINTS: u32 = 32;

const MOST_EMITTED_SCALARS: u64 = 1024;

const MOST_MESH_ROWS: u32 = 32;

const MOST_MESH_OUTPUT_BYTES: u64 = 32 << 10;

const MOST_MESH_BYTES: u64 = 47 << 10;

/// Describes the first limit that an entry point breaks, among the limits that its attributes alone
/// do not show.
pub fn first_violation(
    entry: &EntryPoint,
    signatures: &Signatures,
    payload_bytes: u32,
) -> Option<String> {
    let scalars = |signature_kind: SignatureKind| -> u64 {
        signatures[signature_kind]
            .elements
            .iter()
            .map(|element| u64::from(element.rows() * u32::from(element.columns)))
            .sum()
    };
    if let Some(geometry) = &entry.geometry {
        let (vertices, each) = (geometry.max_vertices, scalars(SignatureKind::Output));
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
        let rows = signatures[SignatureKind::Output].rows(0)
            + signatures[SignatureKind::PatchConstOrPrim].rows(0);
        let bytes = |signature_kind, count: u32| {
            4 * scalars(signature_kind) * u64::from(count).next_multiple_of(32)
        };
        let output = bytes(SignatureKind::Output, mesh.max_vertices)
            + bytes(SignatureKind::PatchConstOrPrim, mesh.max_primitives);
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
        entry.tessellation.as_ref().and_then(|it| {
            tessellation_violation(it, &signatures[SignatureKind::PatchConstOrPrim].elements)
        })
    }
}

fn tessellation_violation(
    tessellation: &Tessellation,
    constants: &[SignatureElement],
) -> Option<String> {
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
            .filter(|it| it.system_value == Some(system))
            .map(SignatureElement::rows)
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
