//! The `PSV0` part: what Direct3D checks when it makes a pipeline. It grows with validators 1.1, 1.6 and 1.8.

use super::signature::type_codes;
use super::words::WriteWords;
use crate::dxil::interface::resources::ResourceRecord;
use crate::dxil::interface::signature::{
    MAX_STREAMS, SignatureElement, SignatureKind, semantic_info,
};
use crate::dxil::interface::{EntryInfo, ProgramInfo, ShaderFlags, StageProps, ViewIdState};
use crate::dxil::shader_kind;
use crate::ir::SystemValue;
use crate::target::{RegisterClass, Stage};
use crate::types::ResourceKind;

const ELEMENT_BYTES: u32 = 16;

/// The names and the runs of semantic indices that records point into.
struct Tables {
    text: Vec<u8>,
    indices: Vec<u32>,
}

impl Tables {
    fn name(&mut self, name: &str) -> u32 {
        self.text.extend(name.bytes().chain([0]));
        (self.text.len() - name.len() - 1) as u32
    }

    fn element(&mut self, element: &SignatureElement, validator: u8) -> [u32; 4] {
        let name = if element.system_value.is_none() {
            self.name(&element.name)
        } else {
            0
        };
        let run = &element.semantic_indices[..];
        let indices = self
            .indices
            .windows(run.len())
            .position(|known| known == run)
            .unwrap_or_else(|| {
                self.indices.extend(run);
                self.indices.len() - run.len()
            });
        let (row, column) = element
            .start
            .map_or((0, 0), |(row, column)| (row as u8, 0x40 | column << 4));
        let place = [
            run.len() as u8,
            row,
            element.columns | column,
            semantic_info(element.system_value).semantic_kind,
        ];
        let format = [
            type_codes(element, validator).0,
            element.interpolation_mode(),
            element.dynamic_index_mask | element.stream << 4,
            0,
        ];
        [
            name,
            indices as u32,
            u32::from_le_bytes(place),
            u32::from_le_bytes(format),
        ]
    }
}

fn resource(record: &ResourceRecord) -> [u32; 6] {
    let view = match record.resource.kind {
        ResourceKind::ByteAddress | ResourceKind::AccelerationStructure => 1,
        _ if record.resource.is_structured() => 2 + u32::from(record.has_counter()),
        _ => 0,
    };
    let ty = match record.class() {
        RegisterClass::S => 1,
        RegisterClass::B => 2,
        RegisterClass::T => 3 + view,
        RegisterClass::U => 6 + view,
    };
    [
        ty,
        record.space,
        record.register,
        record.last_register(),
        record.dxil_kind(),
        record.has_64bit_atomics.into(),
    ]
}

/// The four words whose meaning depends on the stage.
fn stage_info(entry: &EntryInfo) -> [u32; 4] {
    let (inputs, outputs) = (
        &entry.signatures[SignatureKind::Input],
        &entry.signatures[SignatureKind::Output],
    );
    let position = outputs.find(SystemValue::Position).is_some().into();
    match (entry.stage_props, entry.source.stage) {
        (
            StageProps::Hull {
                domain,
                input_points,
                output_points,
                output_primitive,
                ..
            },
            _,
        ) => [input_points, output_points, domain, output_primitive],
        (
            StageProps::Domain {
                domain,
                input_points,
            },
            _,
        ) => [input_points, position, domain, 0],
        (
            StageProps::Geometry {
                input_primitive,
                output_topology,
                stream_mask,
                ..
            },
            _,
        ) => [input_primitive, output_topology, stream_mask, position],
        (
            StageProps::Mesh {
                max_vertices,
                max_primitives,
                ..
            },
            _,
        ) => [
            entry.groupshared_bytes,
            0,
            entry.payload_bytes,
            max_vertices | max_primitives << 16,
        ],
        (_, Stage::Amplification) => [entry.payload_bytes, 0, 0, 0],
        (_, Stage::Vertex) => [position, 0, 0, 0],
        (_, Stage::Pixel) => {
            let depth = outputs.elements.iter().any(SignatureElement::is_depth);
            [
                u32::from(depth) | u32::from(inputs.is_per_sample()) << 8,
                0,
                0,
                0,
            ]
        }
        _ => [0; 4],
    }
}

/// The newest form of the record that opens the part. Each older one is a prefix of it.
fn info(entry: &EntryInfo, uses_view: bool, name: u32) -> Vec<u8> {
    let (signatures, mut bytes) = (&entry.signatures, Vec::new());
    let patch_rows = signatures[SignatureKind::PatchConstOrPrim].rows(0) as u8;
    bytes.write_words(stage_info(entry));
    bytes.write_words(entry.source.wave_size.map_or([0, u32::MAX], |size| {
        [size.least, size.most.max(size.least)]
    }));
    bytes.extend([shader_kind::number(entry.source.stage), uses_view.into()]);
    bytes.extend(match entry.stage_props {
        StageProps::Geometry { max_vertices, .. } => (max_vertices as u16).to_le_bytes(),
        StageProps::Mesh {
            output_topology, ..
        } => [patch_rows, output_topology as u8],
        _ => [patch_rows, 0],
    });
    bytes.extend(
        SignatureKind::ALL.map(|signature_kind| signatures[signature_kind].elements.len() as u8),
    );
    bytes.push(signatures[SignatureKind::Input].rows(0) as u8);
    bytes.extend(
        (0..MAX_STREAMS).map(|stream| signatures[SignatureKind::Output].rows(stream) as u8),
    );
    bytes.write_words(
        entry
            .num_threads()
            .unwrap_or_default()
            .into_iter()
            .chain([name]),
    );
    bytes
}

/// Returns the contents of a shader's `PSV0` part.
pub fn part(program: &ProgramInfo, entry: &EntryInfo, view_id_state: &ViewIdState) -> Vec<u8> {
    let (validator, uses_view) = (
        program.validator_minor,
        program.flags.contains(ShaderFlags::VIEW_ID),
    );
    let mut tables = Tables {
        text: vec![0],
        indices: Vec::new(),
    };
    let elements = SignatureKind::ALL
        .iter()
        .flat_map(|&signature_kind| &entry.signatures[signature_kind].elements);
    let elements: Vec<_> = elements
        .map(|element| tables.element(element, validator))
        .collect();
    let name = if validator >= 8 {
        tables.name(&entry.source.name)
    } else {
        0
    };
    tables.text.resize(tables.text.len().next_multiple_of(4), 0);
    let (info_bytes, resource_words) = match validator {
        0 => (24, 4),
        1..6 => (36, 4),
        6..8 => (48, 6),
        _ => (52, 6),
    };

    let mut bytes = Vec::new();
    bytes.write_words([info_bytes as u32]);
    bytes.extend(&info(entry, uses_view, name)[..info_bytes]);
    let count = program.resources.bound().count() as u32;
    bytes.write_words(
        [count]
            .into_iter()
            .chain((count > 0).then_some(4 * resource_words as u32)),
    );
    bytes.write_words(
        program
            .resources
            .in_container_order()
            .flat_map(|(_, record)| resource(record).into_iter().take(resource_words)),
    );
    if validator == 0 {
        return bytes;
    }

    bytes.write_words([tables.text.len() as u32]);
    bytes.extend(tables.text);
    bytes.write_words(
        [tables.indices.len() as u32]
            .into_iter()
            .chain(tables.indices),
    );
    bytes.write_words(
        (!elements.is_empty())
            .then_some(ELEMENT_BYTES)
            .into_iter()
            .chain(elements.into_iter().flatten()),
    );
    bytes.write_words(
        view_id_state
            .output_sets()
            .filter(|_| uses_view)
            .flat_map(|table| table.on_view_id()),
    );
    bytes.write_words(
        view_id_state
            .output_sets()
            .flat_map(|table| table.on_signature(SignatureKind::Input, 4)),
    );
    if entry.source.stage == Stage::Domain {
        bytes
            .write_words(view_id_state.streams[0].on_signature(SignatureKind::PatchConstOrPrim, 4));
    }
    bytes
}
