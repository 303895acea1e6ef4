//! A signature part: one record for each row of each element, then their names.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::introsort;
use super::words::WriteWords;
use crate::dxil::interface::signature::{Signature, SignatureElement, semantic_info};
use crate::ir::{Domain, SystemValue};
use crate::types::Scalar;

const HEADER_BYTES: u32 = 8;
const RECORD_BYTES: u32 = 32;

/// Returns Direct3D's `D3D_REGISTER_COMPONENT_TYPE` and `D3D_MIN_PRECISION` for an element.
pub fn type_codes(element: &SignatureElement, validator: u8) -> (u8, u32) {
    match element.scalar {
        _ if element.norm.is_some() => (0, 0),
        Scalar::Bool if validator < 5 => (0, 0),
        Scalar::I32 => (2, 0),
        Scalar::F32 => (3, 0),
        Scalar::U16 => (4, 0),
        Scalar::I16 => (5, 0),
        Scalar::F16 => (6, 0),
        Scalar::MinU16 => (4, 5),
        Scalar::MinI16 => (5, 4),
        Scalar::MinF16 => (6, 1),
        _ => (1, 0),
    }
}

/// Direct3D's `D3D_NAME` for one row of an element.
fn system_name(element: &SignatureElement, row: u32, domain: Option<Domain>) -> u32 {
    match (element.system_value, domain) {
        (Some(SystemValue::TessFactor), Some(Domain::Quad)) => 11,
        (Some(SystemValue::InsideTessFactor), Some(Domain::Quad)) => 12,
        (Some(SystemValue::TessFactor), Some(Domain::Triangle)) => 13,
        (Some(SystemValue::InsideTessFactor), Some(Domain::Triangle)) => 14,
        (Some(SystemValue::TessFactor), Some(Domain::Isoline)) => 16 - row,
        (system, _) => semantic_info(system).d3d_name,
    }
}

/// An input lists the components that are read, and an output those that are never written.
fn usage(element: &SignatureElement, is_read: bool, validator: u8) -> u8 {
    match (is_read, validator) {
        (true, ..5) => 0,
        (false, ..5) => !element.mask(),
        (true, _) => element.shift_to_start_column(element.usage_mask),
        (false, _) => element.shift_to_start_column(element.usage_mask) ^ 0xf,
    }
}

/// Returns the contents of an `ISG1`, `OSG1` or `PSG1` part. `is_read` says that the signature is
/// an input of its shader.
pub fn part(
    signature: &Signature,
    is_read: bool,
    domain: Option<Domain>,
    validator: u8,
) -> Vec<u8> {
    let count: u32 = signature.elements.iter().map(SignatureElement::rows).sum();
    let mut next_name = HEADER_BYTES + RECORD_BYTES * count;
    let mut names: IndexMap<(&str, usize), u32, FxBuildHasher> = IndexMap::default();
    let mut records = Vec::new();
    for (id, element) in signature.elements.iter().enumerate() {
        // Before validator 1.7 only system values share their names.
        let copy = if validator < 7 && element.system_value.is_none() {
            id
        } else {
            0
        };
        let end = next_name + element.name.len() as u32 + 1;
        let name = *names
            .entry((&element.name, copy))
            .or_insert_with(|| std::mem::replace(&mut next_name, end));
        let masks = u32::from_le_bytes([element.mask(), usage(element, is_read, validator), 0, 0]);
        let (component, precision) = type_codes(element, validator);
        records.extend((0..).zip(&element.semantic_indices).map(|(row, &index)| {
            let register = element.start.map_or(u32::MAX, |(first, _)| first + row);
            let system = system_name(element, row, domain);
            [
                element.stream.into(),
                name,
                index,
                system,
                component.into(),
                register,
                masks,
                precision,
            ]
        }));
    }
    introsort::sort(&mut records, |&[stream, name, _, _, _, register, ..]| {
        (stream, register, name)
    });
    let mut bytes = Vec::new();
    bytes.write_words(
        [count, HEADER_BYTES]
            .into_iter()
            .chain(records.into_iter().flatten()),
    );
    names
        .keys()
        .for_each(|(name, _)| bytes.extend(name.bytes().chain([0])));
    if validator >= 7 {
        bytes.resize(bytes.len().next_multiple_of(4), 0);
    }
    bytes
}
