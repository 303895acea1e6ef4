//! The `PSV0` part: what Direct3D checks when it makes a pipeline. It grows with validators 1.1, 1.6 and 1.8.

use super::Words;
use super::signature::type_codes;
use crate::dxil::dependence::Dependence;
use crate::dxil::flags::Flags;
use crate::dxil::resources::Record;
use crate::dxil::signature::{Element, STREAMS, Side, facts};
use crate::dxil::state::State;
use crate::dxil::{Entry, Program, kind};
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

    fn element(&mut self, element: &Element, validator: u8) -> [u32; 4] {
        let name = if element.system.is_none() {
            self.name(&element.name)
        } else {
            0
        };
        let run = &element.indices[..];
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
            facts(element.system).kind,
        ];
        let format = [
            type_codes(element, validator).0,
            element.interpolation_code(),
            element.indexed | element.stream << 4,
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

fn resource(record: &Record) -> [u32; 6] {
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
        record.kind(),
        record.has_64bit_atomics.into(),
    ]
}

/// The four words whose meaning depends on the stage.
fn stage_info(entry: &Entry) -> [u32; 4] {
    let (inputs, outputs) = (
        &entry.signatures[Side::Input],
        &entry.signatures[Side::Output],
    );
    let position = outputs.find(SystemValue::Position).is_some().into();
    match (entry.state, entry.point.stage) {
        (
            State::Hull {
                domain,
                inputs,
                outputs,
                primitive,
                ..
            },
            _,
        ) => [inputs, outputs, domain, primitive],
        (State::Domain { domain, inputs }, _) => [inputs, position, domain, 0],
        (
            State::Geometry {
                primitive,
                topology,
                streams,
                ..
            },
            _,
        ) => [primitive, topology, streams, position],
        (
            State::Mesh {
                vertices,
                primitives,
                ..
            },
            _,
        ) => [
            entry.group_bytes,
            0,
            entry.payload_bytes,
            vertices | primitives << 16,
        ],
        (_, Stage::Amplification) => [entry.payload_bytes, 0, 0, 0],
        (_, Stage::Vertex) => [position, 0, 0, 0],
        (_, Stage::Pixel) => {
            let depth = outputs.elements.iter().any(Element::is_depth);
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
fn info(entry: &Entry, uses_view: bool, name: u32) -> Vec<u8> {
    let (signatures, mut bytes) = (&entry.signatures, Vec::new());
    let patch_rows = signatures[Side::Patch].rows(0) as u8;
    bytes.words(stage_info(entry));
    bytes.words(entry.point.wave_size.map_or([0, u32::MAX], |size| {
        [size.least, size.most.max(size.least)]
    }));
    bytes.extend([kind::number(entry.point.stage), uses_view.into()]);
    bytes.extend(match entry.state {
        State::Geometry { vertices, .. } => (vertices as u16).to_le_bytes(),
        State::Mesh { topology, .. } => [patch_rows, topology as u8],
        _ => [patch_rows, 0],
    });
    bytes.extend(Side::ALL.map(|side| signatures[side].elements.len() as u8));
    bytes.push(signatures[Side::Input].rows(0) as u8);
    bytes.extend((0..STREAMS).map(|stream| signatures[Side::Output].rows(stream) as u8));
    bytes.words(
        entry
            .threads()
            .unwrap_or_default()
            .into_iter()
            .chain([name]),
    );
    bytes
}

pub fn part(program: &Program, entry: &Entry, dependence: &Dependence) -> Vec<u8> {
    let (validator, uses_view) = (program.validator, program.flags.contains(Flags::VIEW_ID));
    let mut tables = Tables {
        text: vec![0],
        indices: Vec::new(),
    };
    let elements = Side::ALL
        .iter()
        .flat_map(|&side| &entry.signatures[side].elements);
    let elements: Vec<_> = elements
        .map(|element| tables.element(element, validator))
        .collect();
    let name = if validator >= 8 {
        tables.name(&entry.point.name)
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
    bytes.words([info_bytes as u32]);
    bytes.extend(&info(entry, uses_view, name)[..info_bytes]);
    let count = program.resources.bound().count() as u32;
    bytes.words(
        [count]
            .into_iter()
            .chain((count > 0).then_some(4 * resource_words as u32)),
    );
    bytes.words(
        program
            .resources
            .listed()
            .flat_map(|(_, record)| resource(record).into_iter().take(resource_words)),
    );
    if validator == 0 {
        return bytes;
    }

    bytes.words([tables.text.len() as u32]);
    bytes.extend(tables.text);
    bytes.words(
        [tables.indices.len() as u32]
            .into_iter()
            .chain(tables.indices),
    );
    bytes.words(
        (!elements.is_empty())
            .then_some(ELEMENT_BYTES)
            .into_iter()
            .chain(elements.into_iter().flatten()),
    );
    bytes.words(
        dependence
            .tables()
            .filter(|_| uses_view)
            .flat_map(|table| table.on_view()),
    );
    bytes.words(
        dependence
            .tables()
            .flat_map(|table| table.on(Side::Input, 4)),
    );
    if entry.point.stage == Stage::Domain {
        bytes.words(dependence.streams[0].on(Side::Patch, 4));
    }
    bytes
}
