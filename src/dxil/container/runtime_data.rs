//! A library's `RDAT` part: its resources, functions and subobjects, as Direct3D reads them to make a state object.
//!
//! The validator writes the part again and compares the bytes, so every table grows in the order that its does.

use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::words::WriteWords;
use crate::dxil::abi::mangling;
use crate::dxil::interface::resources::ResourceRecord;
use crate::dxil::interface::{DxilSubobject, FunctionUsage, ProgramInfo, SubobjectField};
use crate::dxil::llvm::Module;
use crate::dxil::shader_kind;
use crate::target::Stage;

const VERSION: u32 = 0x10;
const NONE: u32 = u32::MAX;

/// Runs that are each held once, and found by how many items come before them.
#[derive(Default)]
struct Pool<T> {
    runs: IndexMap<Vec<T>, u32, FxBuildHasher>,
    length: u32,
}

impl<T: Copy + Eq + Hash> Pool<T> {
    fn add(&mut self, run: impl IntoIterator<Item = T>) -> u32 {
        let run: Vec<T> = run.into_iter().collect();
        let end = self.length + run.len() as u32;
        *self
            .runs
            .entry(run)
            .or_insert_with(|| std::mem::replace(&mut self.length, end))
    }

    fn items(&self) -> impl Iterator<Item = T> {
        self.runs.keys().flatten().copied()
    }
}

#[derive(Default)]
struct Pools {
    text: Pool<u8>,
    lists: Pool<u32>,
    bytes: Pool<u8>,
}

impl Pools {
    fn text(&mut self, text: &str) -> u32 {
        self.text.add(text.bytes().chain([0]))
    }

    fn list(&mut self, items: Vec<u32>) -> u32 {
        self.lists
            .add([items.len() as u32].into_iter().chain(items))
    }

    fn optional_list(&mut self, items: Vec<u32>) -> u32 {
        if items.is_empty() {
            NONE
        } else {
            self.list(items)
        }
    }

    fn resource(&mut self, record: &ResourceRecord) -> Vec<u32> {
        let flags = [
            record.globally_coherent,
            record.has_counter(),
            record.is_rasterizer_ordered(),
            false,
            record.has_64bit_atomics,
        ];
        let flags = (0..)
            .zip(flags)
            .map(|(bit, set)| u32::from(set) << bit)
            .sum();
        let ResourceRecord {
            id,
            space,
            register,
            ..
        } = *record;
        let name = self.text(&record.name);
        vec![
            record.class() as u32,
            record.dxil_kind(),
            id,
            space,
            register,
            record.last_register(),
            name,
            flags,
        ]
    }

    /// `rows` has the row of each resource record.
    fn function(
        &mut self,
        program: &ProgramInfo,
        module: &Module,
        usage: &FunctionUsage,
        rows: &FxHashMap<u32, u32>,
    ) -> Vec<u32> {
        let (name, entry) = (
            |function: u32| &module.functions[function as usize].name,
            program.entry_of(usage.function),
        );
        let mut record = vec![
            self.text(name(usage.function)),
            self.text(mangling::unmangled_name(name(usage.function))),
        ];
        let mut resources: Vec<u32> = usage
            .resources
            .iter()
            .filter_map(|index| rows.get(index).copied())
            .collect();
        resources.sort();
        let callees = usage
            .callees
            .iter()
            .map(|&callee| self.text(name(callee)))
            .collect();
        record.extend([self.optional_list(resources), self.optional_list(callees)]);

        let (stage, features) = (
            entry.map(|entry| entry.source.stage),
            usage.flags.feature_info(),
        );
        let traced = entry.filter(|_| !matches!(stage, Some(Stage::Mesh | Stage::Amplification)));
        let kind = u32::from(shader_kind::number(stage));
        record.push(kind);
        record.extend(traced.map_or([0; 2], |entry| [entry.payload_bytes, entry.attribute_bytes]));
        record.extend([
            features as u32,
            (features >> 32) as u32,
            usage.shader_kinds.bits().into(),
        ]);
        record.push(kind << 16 | 6 << 4 | u32::from(usage.min_model));
        if program.validator_minor >= 8 {
            let wave_size = entry.and_then(|entry| entry.source.wave_size);
            record.extend([
                wave_size.map_or(0, |size| size.least | size.most.max(size.least) << 8),
                NONE,
            ]);
        }
        record
    }

    fn subobject(&mut self, subobject: &DxilSubobject) -> Vec<u32> {
        let mut record = vec![subobject.kind as u32, self.text(&subobject.name)];
        for setting in &subobject.fields {
            match setting {
                SubobjectField::Number(number) => record.push(*number),
                SubobjectField::Name(name) => record.push(self.text(name)),
                SubobjectField::Names(names) => {
                    let names = names.iter().map(|name| self.text(name)).collect();
                    record.push(self.list(names));
                }
                SubobjectField::Bytes(bytes) => {
                    record.extend([self.bytes.add(bytes.iter().copied()), bytes.len() as u32])
                }
            }
        }
        record.resize(6, 0);
        record
    }
}

/// Records of one length, after their count and their size.
fn table(records: Vec<Vec<u32>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    bytes.write_words(
        records
            .first()
            .into_iter()
            .flat_map(|first| [records.len() as u32, 4 * first.len() as u32]),
    );
    bytes.write_words(records.into_iter().flatten());
    bytes
}

/// Returns the contents of a library's `RDAT` part.
pub fn part(program: &ProgramInfo, module: &Module) -> Vec<u8> {
    let mut pools = Pools::default();
    pools.text("");
    let resources = table(
        program
            .resources
            .in_container_order()
            .map(|(_, record)| pools.resource(record))
            .collect(),
    );
    let rows = program
        .resources
        .in_container_order()
        .map(|(index, _)| index)
        .zip(0..)
        .collect();
    let mut callees: Vec<u32> = program
        .function_usages
        .iter()
        .flat_map(|usage| usage.callees.iter().copied())
        .collect();
    callees.sort();
    callees
        .into_iter()
        .for_each(|callee| _ = pools.text(&module.functions[callee as usize].name));
    let functions = table(
        program
            .function_usages
            .iter()
            .map(|usage| pools.function(program, module, usage, &rows))
            .collect(),
    );
    let subobjects = table(
        program
            .subobjects
            .iter()
            .map(|subobject| pools.subobject(subobject))
            .collect(),
    );
    let mut lists = Vec::new();
    lists.write_words(pools.lists.items());

    let (text, raw) = (pools.text.items().collect(), pools.bytes.items().collect());
    let mut sections = vec![
        (1, text),
        (3, resources),
        (4, functions),
        (2, lists),
        (5, raw),
        (6, subobjects),
    ];
    sections.retain(|(_, contents): &(u32, Vec<u8>)| !contents.is_empty());
    let (mut header, mut body) = (vec![VERSION, sections.len() as u32], Vec::new());
    let start = 4 * (header.len() + sections.len());
    for (tag, mut contents) in sections {
        contents.resize(contents.len().next_multiple_of(4), 0);
        header.push((start + body.len()) as u32);
        body.write_words([tag, contents.len() as u32]);
        body.extend(contents);
    }
    let mut bytes = Vec::new();
    bytes.write_words(header);
    bytes.extend(body);
    bytes
}
