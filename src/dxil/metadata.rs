//! The named metadata that describes a shader: its versions, resources, signatures and properties.

use super::dependence::Dependence;
use super::flags::Flags;
use super::llvm::types::{F32, I1, I8, I32, I64};
use super::llvm::{AddressSpace, Kind, Module, Node};
use super::mirror::TypeMirror;
use super::resources::{self, Record};
use super::signature::{self, Element, Side};
use super::state::State;
use super::{Entry, Program, kind};
use crate::ir::{PayloadAccess, WaveSize};
use crate::target::{RegisterClass, Stage};
use crate::types::{ResourceKind, Scalar};

/// The tags in lists of optional properties.
mod tag {
    pub const ELEMENT_TYPE: u32 = 0;
    pub const STRIDE: u32 = 1;
    pub const FEEDBACK_TYPE: u32 = 2;
    pub const ATOMICS_64: u32 = 3;
    pub const STREAM: u32 = 0;
    pub const INDEXED_COLUMNS: u32 = 2;
    pub const USED_COLUMNS: u32 = 3;
    pub const SHADER_FLAGS: u32 = 0;
    pub const GEOMETRY: u32 = 1;
    pub const DOMAIN: u32 = 2;
    pub const HULL: u32 = 3;
    pub const THREADS: u32 = 4;
    pub const DEFAULT_SPACE: u32 = 5;
    pub const PAYLOAD_BYTES: u32 = 6;
    pub const ATTRIBUTE_BYTES: u32 = 7;
    pub const KIND: u32 = 8;
    pub const MESH: u32 = 9;
    pub const AMPLIFICATION: u32 = 10;
    pub const WAVE_SIZE: u32 = 11;
    pub const WAVE_SIZE_RANGE: u32 = 23;
    pub const PAYLOADS: u32 = 0;
    pub const ACCESS: u32 = 0;
}

/// `types` must be the mirror that has made this module's types so far.
pub fn describe(module: &mut Module, program: &Program, types: &mut TypeMirror) {
    let model = u32::from(program.model.0);
    let compiler = module.text(crate::reflect::PRODUCER);
    let shader_model = [
        module.text(program.stage().map_or("lib", Stage::prefix)),
        module.number(6),
        module.number(model),
    ];
    let (major, minor) = program
        .options
        .dxil
        .validator_version
        .unwrap_or((1, program.validator.into()));
    let resources = resource_lists(module, program, types);
    let named = [
        ("llvm.ident", Some(module.tuple([compiler]))),
        ("dx.version", Some(module.numbers([1, model]))),
        ("dx.valver", Some(module.numbers([major, minor]))),
        ("dx.shaderModel", Some(module.tuple(shader_model))),
        ("dx.resources", resources),
        ("dx.viewIdState", view_state(module, program)),
        ("dx.dxrPayloadAnnotations", payloads(module, program, types)),
    ];
    module.named_metadata = named
        .into_iter()
        .filter_map(|(name, node)| Some((name, node?)))
        .collect();

    let mut entries: Vec<&Entry> = program.entries.iter().collect();
    entries.sort_by_key(|entry| &module.functions[entry.function as usize].name);
    let library = program.stage().is_none().then(|| {
        let space = program
            .options
            .default_space
            .map(|space| module.numbers([space]));
        let properties = [
            flag_property(module, program.flags),
            (tag::DEFAULT_SPACE, space),
        ];
        let fields = [
            None,
            Some(module.text("")),
            None,
            resources,
            tagged(module, &properties),
        ];
        module.tuple(fields)
    });
    let entries: Vec<Node> = entries
        .into_iter()
        .map(|entry| entry_point(module, program, entry, resources))
        .collect();
    module.named_metadata.extend(
        library
            .into_iter()
            .chain(entries)
            .map(|entry| ("dx.entryPoints", entry)),
    );
}

/// A tuple, or nothing if all its operands are nothing.
fn optional(module: &mut Module, operands: impl IntoIterator<Item = Option<Node>>) -> Option<Node> {
    let operands: Vec<_> = operands.into_iter().collect();
    operands
        .iter()
        .any(Option::is_some)
        .then(|| module.tuple(operands))
}

/// Each tag that has a value, followed by that value.
fn tagged(module: &mut Module, pairs: &[(u32, Option<Node>)]) -> Option<Node> {
    let present = pairs.iter().filter(|(_, value)| value.is_some());
    let operands: Vec<_> = present
        .flat_map(|&(tag, value)| [Some(module.number(tag)), value])
        .collect();
    optional(module, operands)
}

fn flag_property(module: &mut Module, flags: Flags) -> (u32, Option<Node>) {
    (
        tag::SHADER_FLAGS,
        (!flags.is_empty()).then(|| module.scalar_node(I64, flags.bits())),
    )
}

/// In a library, the resources and most flags belong to a record that stands for no function.
fn entry_point(
    module: &mut Module,
    program: &Program,
    entry: &Entry,
    resources: Option<Node>,
) -> Node {
    let (function, in_library) = (
        module.functions[entry.function as usize].clone(),
        program.stage().is_none(),
    );
    let flags = flag_property(
        module,
        if in_library {
            Flags::of_attributes(entry)
        } else {
            program.flags
        },
    );
    let kind = in_library.then(|| module.number(kind::number(entry.point.stage).into()));
    let mut properties = vec![flags, (tag::KIND, kind)];
    properties.extend(stage_properties(module, program, entry));
    properties.push((tag::DEFAULT_SPACE, in_library.then(|| module.numbers([0]))));
    let fields = [
        Some(module.value_node(function.value)),
        Some(module.text(&function.name)),
        signature_lists(module, program, entry),
        resources.filter(|_| !in_library),
        tagged(module, &properties),
    ];
    module.tuple(fields)
}

fn stage_properties(
    module: &mut Module,
    program: &Program,
    entry: &Entry,
) -> Vec<(u32, Option<Node>)> {
    let threads = entry.threads().map(|threads| module.numbers(threads));
    let [payload, attributes] =
        [entry.payload_bytes, entry.attribute_bytes].map(|bytes| Some(module.number(bytes)));
    let (tag, node) = match (entry.state, entry.point.stage) {
        (
            State::Geometry {
                primitive,
                vertices,
                streams,
                topology,
                instances,
            },
            _,
        ) => (
            tag::GEOMETRY,
            module.numbers([primitive, vertices, streams, topology, instances]),
        ),
        (State::Domain { domain, inputs }, _) => (tag::DOMAIN, module.numbers([domain, inputs])),
        (
            State::Hull {
                inputs,
                outputs,
                domain,
                partitioning,
                primitive,
                most_factor,
            },
            _,
        ) => {
            let function = entry
                .patch_function
                .map(|index| module.value_node(module.functions[index as usize].value));
            let numbers =
                [inputs, outputs, domain, partitioning, primitive].map(|word| module.number(word));
            let most_factor = module.scalar_node(F32, most_factor.to_bits().into());
            (
                tag::HULL,
                module.tuple(function.into_iter().chain(numbers).chain([most_factor])),
            )
        }
        (
            State::Mesh {
                vertices,
                primitives,
                topology,
            },
            _,
        ) => {
            let numbers = [vertices, primitives, topology].map(|word| module.number(word));
            (
                tag::MESH,
                module.tuple(threads.into_iter().chain(numbers).chain(payload)),
            )
        }
        (_, Stage::Amplification) => (tag::AMPLIFICATION, module.tuple([threads, payload])),
        (_, Stage::AnyHit | Stage::ClosestHit) => {
            return vec![
                (tag::PAYLOAD_BYTES, payload),
                (tag::ATTRIBUTE_BYTES, attributes),
            ];
        }
        (_, Stage::Miss | Stage::Callable) => return vec![(tag::PAYLOAD_BYTES, payload)],
        _ => {
            return vec![
                (tag::THREADS, threads),
                wave_size(module, program, entry.point.wave_size),
            ];
        }
    };
    vec![(tag, Some(node))]
}

fn wave_size(
    module: &mut Module,
    program: &Program,
    size: Option<WaveSize>,
) -> (u32, Option<Node>) {
    match size {
        Some(WaveSize {
            least,
            most,
            preferred,
        }) if program.model.0 >= 8 => (
            tag::WAVE_SIZE_RANGE,
            Some(module.numbers(if most > least {
                [least, most, preferred]
            } else {
                [least, 0, 0]
            })),
        ),
        size => (
            tag::WAVE_SIZE,
            size.map(|size| module.numbers([size.least])),
        ),
    }
}

/// Each `[raypayload]` struct, and four bits for each stage's access to each of its fields.
fn payloads(module: &mut Module, program: &Program, types: &mut TypeMirror) -> Option<Node> {
    let mask = |&PayloadAccess { read, write }: &PayloadAccess| {
        let stages = (0..).zip([
            Stage::RayGeneration,
            Stage::ClosestHit,
            Stage::Miss,
            Stage::AnyHit,
        ]);
        stages
            .map(|(at, stage)| {
                (u32::from(read.has(stage)) | u32::from(write.has(stage)) << 1) << (4 * at)
            })
            .sum()
    };
    let mut operands = vec![module.number(tag::PAYLOADS)];
    for (ty, fields) in &program.library.payloads {
        let ty = types.mirror(module, *ty);
        let (ty, fields): (_, Vec<_>) = (
            module.undef(ty),
            fields
                .iter()
                .map(|it| module.numbers([tag::ACCESS, mask(it)]))
                .collect(),
        );
        operands.extend([module.value_node(ty), module.tuple(fields)]);
    }
    (operands.len() > 1 && program.model.0 >= 6 && program.stage().is_none())
        .then(|| module.tuple(operands))
}

fn view_state(module: &mut Module, program: &Program) -> Option<Node> {
    let (entry, dependence): (_, &Dependence) = (program.shader()?, program.dependence.as_ref()?);
    let mut words = vec![entry.signatures[Side::Input].scalars(0)];
    for table in dependence.tables() {
        words.push(table.outputs);
        words.extend(
            table
                .on_view()
                .filter(|_| program.flags.contains(Flags::VIEW_ID))
                .chain(table.on(Side::Input, 1)),
        );
    }
    if entry.point.stage == Stage::Domain {
        words.push(entry.signatures[Side::Patch].scalars(0));
        words.extend(dependence.streams[0].on(Side::Patch, 1));
    }
    if program.validator == 0 || words.iter().all(|&word| word == 0) {
        return None;
    }
    let words: Vec<_> = words.into_iter().map(|word| module.int(word)).collect();
    let ty = module.types.array(I32, words.len() as u32);
    let state = module.constant(Kind::Aggregate, ty, &words);
    let state = module.value_node(state);
    Some(module.tuple([state]))
}

fn signature_lists(module: &mut Module, program: &Program, entry: &Entry) -> Option<Node> {
    let lists = Side::ALL.map(|side| {
        let elements = (0..).zip(&entry.signatures[side].elements);
        let elements: Vec<_> = elements
            .map(|(id, it)| Some(signature_element(module, program, id, it)))
            .collect();
        optional(module, elements)
    });
    optional(module, lists)
}

fn signature_element(module: &mut Module, program: &Program, id: u32, element: &Element) -> Node {
    let (row, column) = element.start.unwrap_or((u32::MAX, u8::MAX));
    let used = if program.validator >= 5 {
        element.used
    } else {
        0
    };
    let extra = [
        (tag::STREAM, element.stream),
        (tag::INDEXED_COLUMNS, element.indexed),
        (tag::USED_COLUMNS, used),
    ];
    let extra = extra.map(|(tag, value)| (tag, (value != 0).then(|| module.number(value.into()))));
    let fields = [
        module.number(id),
        module.text(&element.name),
        module.scalar_node(
            I8,
            resources::component_type(element.scalar, element.norm).into(),
        ),
        module.scalar_node(I8, signature::facts(element.system).kind.into()),
        module.numbers(element.indices.iter().copied()),
        module.scalar_node(I8, element.interpolation_code().into()),
        module.number(element.rows()),
        module.scalar_node(I8, element.columns.into()),
        module.number(row),
        module.scalar_node(I8, column.into()),
    ];
    let extra = tagged(module, &extra);
    module.tuple(fields.map(Some).into_iter().chain([extra]))
}

fn resource_lists(module: &mut Module, program: &Program, types: &mut TypeMirror) -> Option<Node> {
    let lists = [
        RegisterClass::T,
        RegisterClass::U,
        RegisterClass::B,
        RegisterClass::S,
    ]
    .map(|class| {
        let records = program.resources.of_class(class);
        let records: Vec<_> = records
            .map(|record| Some(resource(module, types, program, record)))
            .collect();
        optional(module, records)
    });
    optional(module, lists)
}

fn resource(
    module: &mut Module,
    types: &mut TypeMirror,
    program: &Program,
    record: &Record,
) -> Node {
    let ty = record.declared_type(program.cx, module, types);
    let pointer = module.types.pointer(ty, AddressSpace::Private);
    let symbol = match record.symbol {
        Some(symbol) if module[symbol].ty == pointer => symbol,
        Some(symbol) => module.constant(Kind::ConstantCast, pointer, &[symbol]),
        None => module.undef(pointer),
    };
    let name = if program.stage().is_some() {
        ""
    } else {
        &record.name
    };
    let mut fields = vec![
        module.number(record.id),
        module.value_node(symbol),
        module.text(name),
    ];
    fields.extend(
        [
            record.space,
            record.register,
            record.count.unwrap_or(u32::MAX),
        ]
        .map(|word| module.number(word)),
    );
    match record.class() {
        RegisterClass::T => fields.extend(
            [record.kind(), record.resource.samples.into()].map(|word| module.number(word)),
        ),
        RegisterClass::U => {
            fields.push(module.number(record.kind()));
            let flags = [record.coherent, record.has_counter(), record.is_ordered()];
            fields.extend(flags.map(|flag| module.scalar_node(I1, flag.into())));
        }
        RegisterClass::B => fields.push(module.number(record.bytes)),
        RegisterClass::S => fields
            .push(module.number((record.resource.kind == ResourceKind::ComparisonSampler).into())),
    }
    let is_scene = record.resource.kind == ResourceKind::AccelerationStructure;
    let extra = [
        (
            tag::ELEMENT_TYPE,
            record
                .component_type()
                .or(is_scene.then(|| resources::component_type(Scalar::I32, None))),
        ),
        (
            tag::STRIDE,
            record.resource.is_structured().then_some(record.bytes),
        ),
        (tag::FEEDBACK_TYPE, record.feedback_type()),
        (tag::ATOMICS_64, record.has_64bit_atomics.then_some(1)),
    ];
    let extra = extra.map(|(tag, value)| (tag, value.map(|value| module.number(value))));
    let extra = tagged(module, &extra);
    module.tuple(fields.into_iter().map(Some).chain([extra]))
}
