//! The `PSV0` part, in its version for validator 1.8: what Direct3D checks when it makes a pipeline.

use super::signature::type_codes;
use super::{Words, stage_code};
use crate::dxil::Program;
use crate::dxil::dependence::{self, Dependence};
use crate::dxil::resources::Record;
use crate::dxil::signature::{Element, Side, facts};
use crate::ir::SystemValue;
use crate::target::{RegisterClass, Stage};
use crate::types::ResourceKind;

const INFO_BYTES: u32 = 52;
const RESOURCE_BYTES: u32 = 24;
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

    fn element(&mut self, element: &Element) -> [u32; 4] {
        let name = if element.system.is_none() { self.name(&element.name) } else { 0 };
        let run: Vec<u32> = (0..element.rows).map(|row| element.index + row).collect();
        let indices = self.indices.windows(run.len()).position(|known| known == run).unwrap_or_else(|| {
            self.indices.extend(&run);
            self.indices.len() - run.len()
        });
        let (row, column) = element.start.map_or((0, 0), |(row, column)| (row as u8, 0x40 | column << 4));
        let place = [element.rows as u8, row, element.columns | column, facts(element.system).kind];
        let format = [type_codes(element.scalar).0, element.interpolation_code(), element.indexed, 0];
        [name, indices as u32, u32::from_le_bytes(place), u32::from_le_bytes(format)]
    }
}

fn resource(record: &Record) -> [u32; 6] {
    let view = match record.resource.kind {
        ResourceKind::ByteAddress => 1,
        _ if record.resource.is_structured() => 2 + u32::from(record.has_counter()),
        _ => 0,
    };
    let ty = match record.class() {
        RegisterClass::S => 1,
        RegisterClass::B => 2,
        RegisterClass::T => 3 + view,
        RegisterClass::U => 6 + view,
    };
    [ty, record.space, record.register, record.last_register(), record.kind(), record.has_64bit_atomics.into()]
}

/// The four words whose meaning depends on the stage.
fn stage_info(program: &Program) -> [u32; 4] {
    let (inputs, outputs) = (&program.signatures[Side::Input], &program.signatures[Side::Output]);
    match program.entry.stage {
        Stage::Vertex => [outputs.find(SystemValue::Position).is_some().into(), 0, 0, 0],
        Stage::Pixel => [
            u32::from(outputs.elements.iter().any(Element::is_depth)) | u32::from(inputs.is_per_sample()) << 8,
            0,
            0,
            0,
        ],
        _ => [0; 4],
    }
}

pub fn part(program: &Program, dependence: &Dependence) -> Vec<u8> {
    let (entry, inputs, outputs) = (program.entry, &program.signatures[Side::Input], &program.signatures[Side::Output]);
    let mut tables = Tables { text: vec![0], indices: Vec::new() };
    let elements: Vec<_> =
        inputs.elements.iter().chain(&outputs.elements).map(|element| tables.element(element)).collect();
    let entry_name = tables.name(&entry.name);
    tables.text.resize(tables.text.len().next_multiple_of(4), 0);

    let mut bytes = Vec::new();
    bytes.words([INFO_BYTES].into_iter().chain(stage_info(program)));
    bytes.words(entry.wave_size.map_or([0, u32::MAX], |size| [size.least, size.most.max(size.least)]));
    bytes.extend([stage_code(entry.stage), dependence.on_view.is_some().into(), 0, 0]);
    bytes.extend([inputs.elements.len() as u8, outputs.elements.len() as u8, 0, inputs.rows() as u8]);
    bytes.extend([outputs.rows() as u8, 0, 0, 0]);
    bytes.words(program.threads().unwrap_or_default().into_iter().chain([entry_name]));

    let count = program.resources.bound().count() as u32;
    bytes.words([count].into_iter().chain((count > 0).then_some(RESOURCE_BYTES)));
    for class in [RegisterClass::B, RegisterClass::S, RegisterClass::T, RegisterClass::U] {
        bytes.words(program.resources.of_class(class).flat_map(resource));
    }

    bytes.words([tables.text.len() as u32]);
    bytes.extend(tables.text);
    bytes.words([tables.indices.len() as u32].into_iter().chain(tables.indices));
    bytes.words((!elements.is_empty()).then_some(ELEMENT_BYTES).into_iter().chain(elements.into_iter().flatten()));

    let by_input = dependence.on_inputs.iter().copied().chain(std::iter::repeat(0)).take(4 * inputs.rows() as usize);
    bytes.words(
        dependence.on_view.into_iter().chain(by_input).flat_map(|set| dependence::words(set, outputs.scalars())),
    );
    bytes
}
