//! The parts that hold a shader's signatures: `ISG1` for the inputs, `OSG1` for the outputs, and
//! `PSG1` for the patch constants or primitives.
//!
//! ```text
//! number of records, offset of the first record
//! a record for each row of each element, sorted by stream, register and name
//! the semantics' names, each followed by a zero
//! ```
//!
//! The validator writes each part again and compares the bytes, so the part follows the version of
//! the validator that the module is written for.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::binary::WriteBinary;
use super::{ContainerPart, introsort};
use crate::dxil::interface::EntryInfo;
use crate::dxil::interface::signature::{SignatureElement, SignatureKind, semantic_info};
use crate::ir::{Domain, SystemValue};
use crate::target::Stage;
use crate::types::Scalar;

const HEADER_BYTES: u32 = 8;
const RECORD_BYTES: u32 = 32;

/// The register of an element that is not packed.
const NO_REGISTER: u32 = u32::MAX;

/// Returns the part for one of a shader's signatures.
pub fn part(entry: &EntryInfo, kind: SignatureKind, validator_minor: u8) -> ContainerPart {
    let (fourcc, is_input) = match kind {
        SignatureKind::Input => (b"ISG1", true),
        SignatureKind::Output => (b"OSG1", false),
        SignatureKind::PatchConstOrPrim => (b"PSG1", entry.source.stage == Stage::Domain),
    };
    let tessellation = entry.source.tessellation.as_ref();
    let domain = tessellation.and_then(|tessellation| tessellation.domain);
    let elements = &entry.signatures[kind].elements;
    let record_count: u32 = elements.iter().map(SignatureElement::rows).sum();

    let mut names = NameTable {
        offsets: IndexMap::default(),
        next_offset: HEADER_BYTES + RECORD_BYTES * record_count,
    };
    let mut records = Vec::with_capacity(record_count as usize);
    for (id, element) in elements.iter().enumerate() {
        // Before validator 1.7 only system values share their names.
        let shares_name = validator_minor >= 7 || element.system_value.is_some();
        let copy = if shares_name { 0 } else { id };
        let name_offset = names.add(&element.name, copy);
        let usage_mask = if is_input {
            always_reads_mask(element, validator_minor)
        } else {
            never_writes_mask(element, validator_minor)
        };

        for (row, &semantic_index) in (0..).zip(&element.semantic_indices) {
            records.push(RowRecord {
                stream: element.stream.into(),
                name_offset,
                semantic_index,
                system_value: d3d_name(element, row, domain),
                component_type: register_component_type(element, validator_minor),
                register: match element.start {
                    Some((start_row, _)) => start_row + row,
                    None => NO_REGISTER,
                },
                mask: element.mask(),
                usage_mask,
                min_precision: min_precision(element),
            });
        }
    }
    // This sort leaves equal keys in the order that the validator's `std::sort` does.
    introsort::sort(&mut records, |record| {
        (record.stream, record.register, record.name_offset)
    });

    let mut bytes = Vec::with_capacity(names.next_offset.next_multiple_of(4) as usize);
    bytes.write_words([record_count, HEADER_BYTES]);
    for record in &records {
        record.write_to(&mut bytes);
    }
    for (name, _) in names.offsets.keys() {
        bytes.write_c_string(name);
    }
    if validator_minor >= 7 {
        bytes.pad_to_word();
    }
    ContainerPart::new(fourcc, bytes)
}

/// The record for one row of an element, which is DXC's `DxilProgramSignatureElement`.
struct RowRecord {
    stream: u32,
    /// The offset of the semantic's name from the start of the part.
    name_offset: u32,
    semantic_index: u32,
    /// Direct3D's `D3D_NAME`.
    system_value: u32,
    component_type: RegisterComponentType,
    /// The row in the signature.
    register: u32,
    /// The components of the row that the element covers.
    mask: u8,
    /// The components that an input always reads, or that an output never writes.
    usage_mask: u8,
    min_precision: MinPrecision,
}

impl RowRecord {
    fn write_to(&self, bytes: &mut Vec<u8>) {
        bytes.write_words([
            self.stream,
            self.name_offset,
            self.semantic_index,
            self.system_value,
            self.component_type as u32,
            self.register,
        ]);
        bytes.extend([self.mask, self.usage_mask]);
        bytes.write_u16(0); // Padding
        bytes.write_word(self.min_precision as u32);
    }
}

/// The names that follow the records.
struct NameTable<'a> {
    /// The offset of each copy of each name, in the order in which they are written.
    offsets: IndexMap<(&'a str, usize), u32, FxBuildHasher>,
    next_offset: u32,
}

impl<'a> NameTable<'a> {
    /// Returns the offset of a name, and appends the name if it is new. Equal names are shared only
    /// if they have the same `copy` number.
    fn add(&mut self, name: &'a str, copy: usize) -> u32 {
        *self.offsets.entry((name, copy)).or_insert_with(|| {
            let offset = self.next_offset;
            self.next_offset += name.len() as u32 + 1;
            offset
        })
    }
}

/// Direct3D's `D3D_REGISTER_COMPONENT_TYPE`.
#[derive(Clone, Copy)]
pub enum RegisterComponentType {
    Unknown = 0,
    UInt32 = 1,
    SInt32 = 2,
    Float32 = 3,
    UInt16 = 4,
    SInt16 = 5,
    Float16 = 6,
}

/// Returns the type of an element's components, as the signature parts and `PSV0` give it.
pub fn register_component_type(
    element: &SignatureElement,
    validator_minor: u8,
) -> RegisterComponentType {
    // As in DXC, an `snorm` or `unorm` element has no known type.
    if element.norm.is_some() {
        return RegisterComponentType::Unknown;
    }
    match element.scalar {
        Scalar::Bool if validator_minor < 5 => RegisterComponentType::Unknown,
        Scalar::I32 => RegisterComponentType::SInt32,
        Scalar::F32 => RegisterComponentType::Float32,
        Scalar::U16 | Scalar::MinU16 => RegisterComponentType::UInt16,
        Scalar::I16 | Scalar::MinI16 => RegisterComponentType::SInt16,
        Scalar::F16 | Scalar::MinF16 => RegisterComponentType::Float16,
        _ => RegisterComponentType::UInt32,
    }
}

/// Direct3D's `D3D_MIN_PRECISION`.
#[derive(Clone, Copy)]
enum MinPrecision {
    Default = 0,
    Float16 = 1,
    SInt16 = 4,
    UInt16 = 5,
}

fn min_precision(element: &SignatureElement) -> MinPrecision {
    match element.scalar {
        _ if element.norm.is_some() => MinPrecision::Default,
        Scalar::MinF16 => MinPrecision::Float16,
        Scalar::MinI16 => MinPrecision::SInt16,
        Scalar::MinU16 => MinPrecision::UInt16,
        _ => MinPrecision::Default,
    }
}

/// Returns Direct3D's `D3D_NAME` for one row of an element. The names of tessellation factors
/// depend on the domain.
fn d3d_name(element: &SignatureElement, row: u32, domain: Option<Domain>) -> u32 {
    const QUAD_EDGE: u32 = 11;
    const QUAD_INSIDE: u32 = 12;
    const TRIANGLE_EDGE: u32 = 13;
    const TRIANGLE_INSIDE: u32 = 14;
    const LINE_DETAIL: u32 = 15;
    const LINE_DENSITY: u32 = 16;

    match (element.system_value, domain) {
        (Some(SystemValue::TessFactor), Some(Domain::Quad)) => QUAD_EDGE,
        (Some(SystemValue::InsideTessFactor), Some(Domain::Quad)) => QUAD_INSIDE,
        (Some(SystemValue::TessFactor), Some(Domain::Triangle)) => TRIANGLE_EDGE,
        (Some(SystemValue::InsideTessFactor), Some(Domain::Triangle)) => TRIANGLE_INSIDE,
        (Some(SystemValue::TessFactor), Some(Domain::Isoline)) if row == 0 => LINE_DENSITY,
        (Some(SystemValue::TessFactor), Some(Domain::Isoline)) => LINE_DETAIL,
        (system_value, _) => semantic_info(system_value).d3d_name,
    }
}

/// Returns the components of an input's row that the code reads. Before validator 1.5, usage is not
/// recorded and the mask is empty.
fn always_reads_mask(element: &SignatureElement, validator_minor: u8) -> u8 {
    if validator_minor < 5 {
        return 0;
    }
    element.shift_to_start_column(element.usage_mask)
}

/// Returns the components of an output's row that the element never writes. Before validator 1.5,
/// usage is not recorded, and the mask is the complement of the element's own in all eight bits.
fn never_writes_mask(element: &SignatureElement, validator_minor: u8) -> u8 {
    if validator_minor < 5 {
        return !element.mask();
    }
    element.shift_to_start_column(element.usage_mask) ^ 0b1111
}
