//! The `PSV0` part, for pipeline state validation. With it, Direct3D can check that the shaders of
//! a pipeline fit each other and the root signature without reading their bitcode.
//!
//! ```text
//! size of the runtime info, PSVRuntimeInfo
//! number of resources; if there are any, the size of a record and a PSVResourceBindInfo for each
//! from validator 1.1 on:
//!     size of the string table, the strings
//!     length of the semantic index table, the indices
//!     if there are signature elements, the size of a record and a PSVSignatureElement0 for each
//!     if SV_ViewID is read, the masks of the outputs that depend on it
//!     for each input component, the masks of the outputs that depend on it
//! ```
//!
//! The records grow with validators 1.1, 1.6 and 1.8, and each older form is a prefix of the newer
//! one. The names of records and fields here are those of DXC's `DxilPipelineStateValidation.h`.

use super::ContainerPart;
use super::binary::WriteBinary;
use super::signature::register_component_type;
use crate::dxil::interface::resources::ResourceRecord;
use crate::dxil::interface::signature::{
    MAX_STREAMS, SignatureElement, SignatureKind, semantic_info,
};
use crate::dxil::interface::{EntryInfo, ProgramInfo, ShaderFlags, StageProps};
use crate::dxil::shader_kind;
use crate::ir::SystemValue;
use crate::target::{RegisterClass, Stage};
use crate::types::ResourceKind;

/// The size of a `PSVSignatureElement0`.
const ELEMENT_RECORD_BYTES: u32 = 16;

/// The offset of the empty string, with which the string table starts.
const EMPTY_STRING: u32 = 0;

/// Returns a shader's `PSV0` part.
pub fn part(program: &ProgramInfo, entry: &EntryInfo) -> ContainerPart {
    // The runtime info points into the string table, so the tables are filled first.
    let mut tables = SignatureTables::new();
    for kind in SignatureKind::ALL {
        for element in &entry.signatures[kind].elements {
            tables.add_element(element, program.validator_minor);
        }
    }
    let entry_name = if program.validator_minor >= 8 {
        tables.add_string(&entry.source.name)
    } else {
        EMPTY_STRING
    };

    let mut bytes = Vec::with_capacity(512);
    let info = runtime_info(program, entry, entry_name);
    bytes.write_word(info.len() as u32);
    bytes.extend(info);
    write_resources(&mut bytes, program);
    if program.validator_minor >= 1 {
        tables.write_to(&mut bytes);
        write_dependencies(&mut bytes, program, entry);
    }
    ContainerPart::new(b"PSV0", bytes)
}

/// Returns the version of `PSVRuntimeInfo` that the module's validator expects. `entry_name` is an
/// offset into the string table.
fn runtime_info(program: &ProgramInfo, entry: &EntryInfo, entry_name: u32) -> Vec<u8> {
    let mut info = Vec::with_capacity(64);

    // PSVRuntimeInfo0.
    let (min_wave_lanes, max_wave_lanes) = match entry.source.wave_size {
        // `most` is 0 if `[WaveSize]` gives only one size.
        Some(size) => (size.least, size.most.max(size.least)),
        None => (0, u32::MAX),
    };
    info.write_words(stage_info(entry));
    info.write_words([min_wave_lanes, max_wave_lanes]);

    // PSVRuntimeInfo1.
    if program.validator_minor >= 1 {
        let uses_view_id = program.flags.contains(ShaderFlags::VIEW_ID);
        info.push(shader_kind::number(entry.source.stage));
        info.push(uses_view_id.into());
        write_signature_sizes(&mut info, entry);
    }
    // PSVRuntimeInfo2.
    if program.validator_minor >= 6 {
        info.write_words(entry.num_threads().unwrap_or([0; 3]));
    }
    // PSVRuntimeInfo3.
    if program.validator_minor >= 8 {
        info.write_word(entry_name);
    }
    info
}

/// Returns the union that opens the runtime info: `VSInfo`, `HSInfo`, `DSInfo`, `GSInfo`, `PSInfo`,
/// `MSInfo` or `ASInfo`.
fn stage_info(entry: &EntryInfo) -> [u32; 4] {
    let inputs = &entry.signatures[SignatureKind::Input];
    let outputs = &entry.signatures[SignatureKind::Output];
    let outputs_position = u32::from(outputs.find(SystemValue::Position).is_some());

    match entry.stage_props {
        StageProps::Hull {
            input_points,
            output_points,
            domain,
            output_primitive,
            ..
        } => [input_points, output_points, domain, output_primitive],
        StageProps::Domain {
            domain,
            input_points,
        } => [input_points, outputs_position, domain, 0],
        StageProps::Geometry {
            input_primitive,
            output_topology,
            stream_mask,
            ..
        } => [
            input_primitive,
            output_topology,
            stream_mask,
            outputs_position,
        ],
        StageProps::Mesh {
            max_vertices,
            max_primitives,
            ..
        } => [
            entry.groupshared_bytes,
            0, // GroupSharedBytesDependentOnViewID
            entry.payload_bytes,
            max_vertices | (max_primitives << 16),
        ],
        // The other stages have no settings for fixed-function hardware.
        StageProps::None => match entry.source.stage {
            Stage::Vertex => [outputs_position, 0, 0, 0],
            Stage::Amplification => [entry.payload_bytes, 0, 0, 0],
            Stage::Pixel => {
                let outputs_depth = outputs.elements.iter().any(SignatureElement::is_depth);
                let sample_frequency = inputs.is_per_sample();
                let flag_bytes = [outputs_depth.into(), sample_frequency.into(), 0, 0];
                [u32::from_le_bytes(flag_bytes), 0, 0, 0]
            }
            _ => [0; 4],
        },
    }
}

/// Writes the rest of `PSVRuntimeInfo1`, which counts the elements and the rows of the signatures.
fn write_signature_sizes(info: &mut Vec<u8>, entry: &EntryInfo) {
    let signatures = &entry.signatures;

    // Only a geometry shader's outputs have any stream but the first.
    let first_stream = 0;

    // A union of two bytes.
    let patch_or_primitive = &signatures[SignatureKind::PatchConstOrPrim];
    let patch_or_primitive_rows = patch_or_primitive.rows(first_stream) as u8;
    match entry.stage_props {
        StageProps::Geometry { max_vertices, .. } => info.write_u16(max_vertices as u16),
        StageProps::Mesh {
            output_topology, ..
        } => info.extend([patch_or_primitive_rows, output_topology as u8]),
        _ => info.extend([patch_or_primitive_rows, 0]),
    }

    for kind in SignatureKind::ALL {
        info.push(signatures[kind].elements.len() as u8);
    }
    info.push(signatures[SignatureKind::Input].rows(first_stream) as u8);
    for stream in 0..MAX_STREAMS {
        info.push(signatures[SignatureKind::Output].rows(stream) as u8);
    }
}

fn write_resources(bytes: &mut Vec<u8>, program: &ProgramInfo) {
    const BIND_INFO_0_BYTES: u32 = 16;
    const BIND_INFO_1_BYTES: u32 = 24;

    let count = program.resources.bound().count() as u32;
    bytes.write_word(count);
    if count == 0 {
        return;
    }
    let has_bind_info_1 = program.validator_minor >= 6;
    bytes.write_word(if has_bind_info_1 {
        BIND_INFO_1_BYTES
    } else {
        BIND_INFO_0_BYTES
    });

    for (_, record) in program.resources.in_container_order() {
        bytes.write_word(PsvResourceType::of(record) as u32);
        bytes.write_word(record.space);
        bytes.write_word(record.register); // LowerBound
        bytes.write_word(record.last_register()); // UpperBound
        if has_bind_info_1 {
            bytes.write_word(record.dxil_kind());
            bytes.write_word(record.has_64bit_atomics.into()); // ResFlags, with only one flag
        }
    }
}

/// DXC's `PSVResourceType`.
#[derive(Clone, Copy)]
enum PsvResourceType {
    Sampler = 1,
    Cbv = 2,
    SrvTyped = 3,
    SrvRaw = 4,
    SrvStructured = 5,
    UavTyped = 6,
    UavRaw = 7,
    UavStructured = 8,
    UavStructuredWithCounter = 9,
}

impl PsvResourceType {
    fn of(record: &ResourceRecord) -> PsvResourceType {
        let is_structured = record.resource.is_structured();
        let is_raw = matches!(
            record.resource.kind,
            ResourceKind::ByteAddress | ResourceKind::AccelerationStructure
        );
        match record.class() {
            RegisterClass::S => Self::Sampler,
            RegisterClass::B => Self::Cbv,
            RegisterClass::T if is_raw => Self::SrvRaw,
            RegisterClass::T if is_structured => Self::SrvStructured,
            RegisterClass::T => Self::SrvTyped,
            RegisterClass::U if is_raw => Self::UavRaw,
            RegisterClass::U if is_structured && record.has_counter() => {
                Self::UavStructuredWithCounter
            }
            RegisterClass::U if is_structured => Self::UavStructured,
            RegisterClass::U => Self::UavTyped,
        }
    }
}

/// The records of the signature elements, and the two tables that they point into.
struct SignatureTables {
    /// The strings, each followed by a zero.
    strings: Vec<u8>,
    /// The semantic indices. Each element points to a run with an index for each of its rows.
    semantic_indices: Vec<u32>,
    element_records: Vec<u8>,
}

impl SignatureTables {
    fn new() -> SignatureTables {
        SignatureTables {
            strings: vec![0],
            semantic_indices: Vec::new(),
            element_records: Vec::new(),
        }
    }

    /// Appends a string, and returns its offset. Equal strings are not shared.
    fn add_string(&mut self, text: &str) -> u32 {
        let offset = self.strings.len() as u32;
        self.strings.write_c_string(text);
        offset
    }

    /// Returns the position of a run of indices, which is appended if the table lacks it.
    fn add_semantic_indices(&mut self, run: &[u32]) -> u32 {
        let mut existing_runs = self.semantic_indices.windows(run.len());
        if let Some(position) = existing_runs.position(|existing| existing == run) {
            return position as u32;
        }
        let position = self.semantic_indices.len() as u32;
        self.semantic_indices.extend(run);
        position
    }

    /// Appends an element's `PSVSignatureElement0`.
    fn add_element(&mut self, element: &SignatureElement, validator_minor: u8) {
        /// The bit of `ColsAndStart` that says that the element has a position.
        const ALLOCATED: u8 = 1 << 6;

        // A system value is known by its semantic kind, and has no name here.
        let name = match element.system_value {
            Some(_) => EMPTY_STRING,
            None => self.add_string(&element.name),
        };
        let semantic_indices = self.add_semantic_indices(&element.semantic_indices);

        let mut start_row = 0;
        let mut cols_and_start = element.columns;
        if let Some((row, column)) = element.start {
            start_row = row as u8;
            cols_and_start |= (column << 4) | ALLOCATED;
        }
        let dynamic_mask_and_stream = element.dynamic_index_mask | (element.stream << 4);

        self.element_records.write_words([name, semantic_indices]);
        self.element_records.extend([
            element.rows() as u8,
            start_row,
            cols_and_start,
            semantic_info(element.system_value).semantic_kind,
            register_component_type(element, validator_minor) as u8,
            element.interpolation_mode() as u8,
            dynamic_mask_and_stream,
            0, // Reserved
        ]);
    }

    fn write_to(mut self, bytes: &mut Vec<u8>) {
        self.strings.pad_to_word();
        bytes.write_word(self.strings.len() as u32);
        bytes.extend(self.strings);

        bytes.write_word(self.semantic_indices.len() as u32);
        bytes.write_words(self.semantic_indices);

        if !self.element_records.is_empty() {
            bytes.write_word(ELEMENT_RECORD_BYTES);
            bytes.extend(self.element_records);
        }
    }
}

/// Writes which outputs depend on `SV_ViewID`, on each input, and on each patch constant that a
/// domain shader reads.
fn write_dependencies(bytes: &mut Vec<u8>, program: &ProgramInfo, entry: &EntryInfo) {
    let state = program
        .view_id_state
        .as_ref()
        .expect("a shader has a view ID state");

    if program.flags.contains(ShaderFlags::VIEW_ID) {
        for outputs in state.output_groups() {
            bytes.write_words(outputs.view_id_mask());
        }
    }
    for outputs in state.output_groups() {
        bytes.write_words(outputs.table_in_whole_rows(SignatureKind::Input));
    }
    if entry.source.stage == Stage::Domain {
        bytes.write_words(state.streams[0].table_in_whole_rows(SignatureKind::PatchConstOrPrim));
    }
}
