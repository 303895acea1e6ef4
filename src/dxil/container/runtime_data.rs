//! A library's `RDAT` part, the runtime data. It lists the resources, functions and subobjects that
//! Direct3D reads to make a state object.
//!
//! ```text
//! part:       version, number of sections, offset of each section, sections...
//! section:    type, size, data padded to a whole word
//! table:      number of records, size of a record, records...
//! ```
//!
//! Three sections are tables of records, which are made of words. The other three are pools of
//! strings, arrays and bytes that the records point into. An empty section is left out. The names
//! of records and fields here are those of DXC's `RDAT_LibraryTypes.inl`. A library with node
//! shaders has five more tables, which `node_tables` writes.
//!
//! The validator writes the part again and compares the bytes, so every pool must be filled in the
//! order in which the validator fills it.

use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::binary::WriteBinary;
use super::node_tables::NodeTables;
use super::{ContainerPart, program_version};
use crate::dxil::abi::mangling;
use crate::dxil::interface::resources::ResourceRecord;
use crate::dxil::interface::{DxilSubobject, FunctionUsage, ProgramInfo, SubobjectField};
use crate::dxil::llvm::Module;
use crate::dxil::shader_kind;
use crate::target::{RegisterClass, Stage};
use crate::types::Coherence;

/// The version of the format, `RDAT_Version_10`.
pub const VERSION: u32 = 0x10;

/// A reference to no array or record.
pub const NULL_REFERENCE: u32 = u32::MAX;

/// The size of every subobject's record: a kind, a name, and a union of up to four words.
const SUBOBJECT_RECORD_WORDS: usize = 6;

/// The flag of a function that is a node with `[NodeIsProgramEntry]`.
const NODE_PROGRAM_ENTRY: u32 = 1;

/// DXC's `RuntimeDataPartType`.
#[derive(Clone, Copy)]
pub enum SectionType {
    StringBuffer = 1,
    IndexArrays = 2,
    ResourceTable = 3,
    FunctionTable = 4,
    RawBytes = 5,
    SubobjectTable = 6,
    NodeIdTable = 7,
    NodeIoAttributeTable = 8,
    NodeFunctionAttributeTable = 9,
    IoNodeTable = 10,
    NodeShaderTable = 11,
}

/// The words of one record in a table.
pub(super) type Record = Vec<u32>;

/// Returns a library's `RDAT` part.
pub fn part(program: &ProgramInfo, module: &Module) -> ContainerPart {
    let mut writer = RecordWriter {
        program,
        module,
        strings: Pool::default(),
        index_arrays: Pool::default(),
        raw_bytes: Pool::default(),
        resource_rows: FxHashMap::default(),
        nodes: NodeTables::default(),
    };
    // The empty string is at offset 0.
    writer.add_string("");

    let mut resources = Vec::new();
    for (index, resource) in program.resources.in_container_order() {
        writer.resource_rows.insert(index, resources.len() as u32);
        resources.push(writer.resource_record(resource));
    }
    writer.add_callee_names();
    let mut functions = Vec::new();
    for usage in &program.function_usages {
        functions.push(writer.function_record(usage));
    }
    let mut subobjects = Vec::new();
    for subobject in &program.subobjects {
        subobjects.push(writer.subobject_record(subobject));
    }

    let mut index_arrays = Vec::new();
    index_arrays.write_words(writer.index_arrays.items());
    let mut sections = vec![
        (SectionType::StringBuffer, writer.strings.items().collect()),
        (SectionType::ResourceTable, table_bytes(resources)),
        (SectionType::FunctionTable, table_bytes(functions)),
        (SectionType::IndexArrays, index_arrays),
        (SectionType::RawBytes, writer.raw_bytes.items().collect()),
        (SectionType::SubobjectTable, table_bytes(subobjects)),
    ];
    for (section, records) in writer.nodes.into_sections() {
        sections.push((section, table_bytes(records)));
    }
    ContainerPart::new(b"RDAT", join_sections(sections))
}

/// Returns the data of a table, whose records must have one size. An empty table has no data.
fn table_bytes(records: Vec<Record>) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Some(first) = records.first() {
        bytes.write_word(records.len() as u32);
        bytes.write_word(4 * first.len() as u32);
    }
    for record in records {
        bytes.write_words(record);
    }
    bytes
}

/// Returns the part's header, followed by the sections that are not empty.
fn join_sections(mut sections: Vec<(SectionType, Vec<u8>)>) -> Vec<u8> {
    sections.retain(|(_, data)| !data.is_empty());
    let header_bytes = 4 * (2 + sections.len());

    let mut bytes = Vec::new();
    bytes.write_word(VERSION);
    bytes.write_word(sections.len() as u32);

    let mut body = Vec::new();
    for (section_type, mut data) in sections {
        bytes.write_word((header_bytes + body.len()) as u32);
        data.pad_to_word();
        body.write_word(section_type as u32);
        body.write_word(data.len() as u32);
        body.extend(data);
    }
    bytes.extend(body);
    bytes
}

/// Sequences of items that are stored end to end. Equal sequences are stored once.
#[derive(Default)]
struct Pool<T> {
    /// The offset of each sequence, counted in items. The map keeps the order of insertion.
    offsets: IndexMap<Vec<T>, u32, FxBuildHasher>,
    item_count: u32,
}

impl<T: Copy + Eq + Hash> Pool<T> {
    /// Returns the offset of a sequence, and appends the sequence if it is new.
    fn add(&mut self, sequence: Vec<T>) -> u32 {
        let length = sequence.len() as u32;
        *self.offsets.entry(sequence).or_insert_with(|| {
            let offset = self.item_count;
            self.item_count += length;
            offset
        })
    }

    fn items(&self) -> impl Iterator<Item = T> {
        self.offsets.keys().flatten().copied()
    }
}

/// Makes the records of the tables, and fills the pools with what they point to.
pub(super) struct RecordWriter<'a> {
    program: &'a ProgramInfo<'a>,
    module: &'a Module,
    /// The strings, each followed by a zero.
    strings: Pool<u8>,
    /// The arrays of words, each after its length.
    index_arrays: Pool<u32>,
    /// The serialized root signatures.
    raw_bytes: Pool<u8>,
    /// The row that each bound resource has in this part's table, by its index in the program.
    resource_rows: FxHashMap<u32, u32>,
    pub nodes: NodeTables,
}

impl RecordWriter<'_> {
    pub fn add_string(&mut self, text: &str) -> u32 {
        self.strings.add([text.as_bytes(), &[0]].concat())
    }

    fn add_function_name(&mut self, function: u32) -> u32 {
        self.add_string(&self.module.functions[function as usize].name)
    }

    pub fn add_array(&mut self, words: &[u32]) -> u32 {
        let length = words.len() as u32;
        self.index_arrays.add([&[length], words].concat())
    }

    fn add_array_unless_empty(&mut self, words: &[u32]) -> u32 {
        if words.is_empty() {
            NULL_REFERENCE
        } else {
            self.add_array(words)
        }
    }

    /// Adds the names of all called functions, in the order of the module. They come before the
    /// names in the function table.
    fn add_callee_names(&mut self) {
        let mut callees: Vec<u32> = Vec::new();
        for usage in &self.program.function_usages {
            callees.extend(&usage.callees);
        }
        callees.sort();
        for callee in callees {
            self.add_function_name(callee);
        }
    }

    /// Returns a `RuntimeDataResourceInfo`.
    fn resource_record(&mut self, resource: &ResourceRecord) -> Record {
        vec![
            resource_class(resource.class()),
            resource.dxil_kind(),
            resource.id,
            resource.space,
            resource.register,        // LowerBound
            resource.last_register(), // UpperBound
            self.add_string(&resource.name),
            resource_flags(resource),
        ]
    }

    /// Returns a `RuntimeDataFunctionInfo`, or from validator 1.8 on a `RuntimeDataFunctionInfo2`.
    fn function_record(&mut self, usage: &FunctionUsage) -> Record {
        let entry = self.program.entry_of(usage.function);
        let stage = entry.map(|entry| entry.source.stage);

        let function_name = &self.module.functions[usage.function as usize].name;
        let name = self.add_string(function_name);
        let unmangled_name = self.add_string(mangling::unmangled_name(function_name));
        let resources = self.add_resource_array(usage);
        let dependencies = self.add_callee_array(usage);

        // The sizes are for ray tracing, so the payload of a mesh pipeline is left out.
        let is_mesh_pipeline = matches!(stage, Some(Stage::Mesh | Stage::Amplification));
        let (payload_bytes, attribute_bytes) = match entry {
            Some(entry) if !is_mesh_pipeline => (entry.payload_bytes, entry.attribute_bytes),
            _ => (0, 0),
        };
        let feature_info = usage.flags.feature_info();

        let mut record = vec![
            name,
            unmangled_name,
            resources,
            dependencies,
            shader_kind::number(stage).into(),
            payload_bytes,
            attribute_bytes,
            feature_info as u32,                     // FeatureInfo1
            (feature_info >> 32) as u32,             // FeatureInfo2
            usage.shader_kinds.bits().into(),        // ShaderStageFlag
            program_version(stage, usage.min_model), // MinShaderTarget
        ];
        if self.program.validator_minor >= 8 {
            // A byte each for the least and the most lanes in a wave, and then 16 bits of flags.
            // `most` is 0 if `[WaveSize]` gives only one size.
            let wave_lane_counts = match entry.and_then(|entry| entry.source.wave_size) {
                Some(size) => size.least | (size.most.max(size.least) << 8),
                None => 0,
            };
            let mut flags = 0;
            let mut stage_record = NULL_REFERENCE;
            if let Some(entry) = entry
                && let Some(node) = &entry.source.node
            {
                if node.is_program_entry {
                    flags |= NODE_PROGRAM_ENTRY;
                }
                stage_record = self.add_node_shader(entry, node);
            }
            record.push(wave_lane_counts | (flags << 16));
            record.push(stage_record);
        }
        record
    }

    /// Adds the array of the rows of the resources that a function uses. A resource from a
    /// descriptor heap has no row.
    fn add_resource_array(&mut self, usage: &FunctionUsage) -> u32 {
        let mut rows: Vec<u32> = usage
            .resources
            .iter()
            .filter_map(|index| self.resource_rows.get(index).copied())
            .collect();
        rows.sort();
        self.add_array_unless_empty(&rows)
    }

    /// Adds the array of the names of the functions that a function calls.
    fn add_callee_array(&mut self, usage: &FunctionUsage) -> u32 {
        let names: Vec<u32> = usage
            .callees
            .iter()
            .map(|&callee| self.add_function_name(callee))
            .collect();
        self.add_array_unless_empty(&names)
    }

    /// Returns a `RuntimeDataSubobjectInfo`.
    fn subobject_record(&mut self, subobject: &DxilSubobject) -> Record {
        let mut record = vec![subobject.kind as u32, self.add_string(&subobject.name)];
        for field in &subobject.fields {
            match field {
                SubobjectField::Number(number) => record.push(*number),
                SubobjectField::Name(name) => record.push(self.add_string(name)),
                SubobjectField::Names(names) => {
                    let offsets: Vec<u32> =
                        names.iter().map(|name| self.add_string(name)).collect();
                    record.push(self.add_array(&offsets));
                }
                SubobjectField::Bytes(bytes) => {
                    record.push(self.raw_bytes.add(bytes.clone()));
                    record.push(bytes.len() as u32);
                }
            }
        }
        record.resize(SUBOBJECT_RECORD_WORDS, 0);
        record
    }
}

/// Returns DXIL's `ResourceClass`.
fn resource_class(class: RegisterClass) -> u32 {
    match class {
        RegisterClass::T => 0, // SRV
        RegisterClass::U => 1, // UAV
        RegisterClass::B => 2, // CBuffer
        RegisterClass::S => 3, // Sampler
    }
}

/// Returns a resource's set of `DxilResourceFlag`s.
fn resource_flags(resource: &ResourceRecord) -> u32 {
    const UAV_GLOBALLY_COHERENT: u32 = 1;
    const UAV_COUNTER: u32 = 1 << 1;
    const UAV_RASTERIZER_ORDERED_VIEW: u32 = 1 << 2;
    const ATOMICS_64_USE: u32 = 1 << 4;
    const UAV_REORDER_COHERENT: u32 = 1 << 5;

    let mut flags = match resource.coherence {
        Coherence::Plain => 0,
        Coherence::Reorder => UAV_REORDER_COHERENT,
        Coherence::Global => UAV_GLOBALLY_COHERENT,
    };
    if resource.has_counter() {
        flags |= UAV_COUNTER;
    }
    if resource.is_rasterizer_ordered() {
        flags |= UAV_RASTERIZER_ORDERED_VIEW;
    }
    if resource.has_64bit_atomics {
        flags |= ATOMICS_64_USE;
    }
    flags
}
