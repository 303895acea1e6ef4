//! A signature part: one record for each row of each element, then their names.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Words, order};
use crate::dxil::signature::{Side, Signature, facts};
use crate::types::Scalar;

const HEADER_BYTES: u32 = 8;
const RECORD_BYTES: u32 = 32;

/// Direct3D's `D3D_REGISTER_COMPONENT_TYPE` and `D3D_MIN_PRECISION`.
pub fn type_codes(scalar: Scalar) -> (u8, u32) {
    match scalar {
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

pub fn part(signature: &Signature, side: Side) -> Vec<u8> {
    let count: u32 = signature.elements.iter().map(|element| element.rows).sum();
    let mut next_name = HEADER_BYTES + RECORD_BYTES * count;
    let mut names: IndexMap<&str, u32, FxBuildHasher> = IndexMap::default();
    let mut records = Vec::new();
    for element in &signature.elements {
        let end = next_name + element.name.len() as u32 + 1;
        let name = *names.entry(&element.name).or_insert_with(|| std::mem::replace(&mut next_name, end));
        // An input lists the components that are read, and an output those that are never written.
        let usage = element.in_row(element.used) ^ if side == Side::Input { 0 } else { 0xf };
        let (masks, (component, precision)) =
            (u32::from_le_bytes([element.mask(), usage, 0, 0]), type_codes(element.scalar));
        records.extend((0..element.rows).map(|row| {
            let register = element.start.map_or(u32::MAX, |(first, _)| first + row);
            [0, name, element.index + row, facts(element.system).name, component.into(), register, masks, precision]
        }));
    }
    order::sort(&mut records, |&[stream, name, _, _, _, register, ..]| (stream, register, name));
    let mut bytes = Vec::new();
    bytes.words([count, HEADER_BYTES].into_iter().chain(records.into_iter().flatten()));
    names.keys().for_each(|name| bytes.extend(name.bytes().chain([0])));
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    bytes
}
