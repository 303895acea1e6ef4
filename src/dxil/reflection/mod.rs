//! The metadata that Direct3D's reflection reads: resources with their names and types, and counts of instructions.
//!
//! It replaces the code's own in the `STAT` part, which is the module without its code, and in the debug module.

mod annotations;
mod counters;

use self::annotations::Annotator;
use self::counters::counters;
use super::llvm::{AddressSpace, Module, Node};
use super::program::{Entry, Program};
use super::resources::Record;
use super::signature::{Port, Side};
use crate::ir::GlobalId;

use crate::reflect::record::Binding;
use crate::reflect::{Placements, Usage};
use crate::target::RegisterClass;

/// Where a resource's record has its symbol and its name, and an entry point's its resources.
const SYMBOL: usize = 1;
const NAME: usize = 2;
const RESOURCES: usize = 3;

/// The lists of `dx.resources`.
const CLASSES: [RegisterClass; 4] = [
    RegisterClass::T,
    RegisterClass::U,
    RegisterClass::B,
    RegisterClass::S,
];

/// The module's named metadata, with every resource named and every buffer's contents described.
pub fn named_metadata(
    module: &mut Module,
    program: &Program,
    usage: &Usage,
) -> Vec<(&'static str, Node)> {
    let mut named = module.named_metadata.clone();
    let Some(position) = named.iter().position(|list| list.0 == "dx.resources") else {
        return named;
    };
    let (plain, mut annotator) = (named[position].1, Annotator::new(module, program.cx, usage));
    let lists = annotator
        .module
        .tuple_operands(plain)
        .to_vec()
        .into_iter()
        .zip(CLASSES)
        .map(|(list, class)| {
            let records = annotator
                .module
                .tuple_operands(list?)
                .to_vec()
                .into_iter()
                .zip(program.resources.of_class(class));
            let records: Vec<_> = records
                .map(|(node, record)| Some(resource(&mut annotator, node?, record)))
                .collect();
            Some(annotator.module.tuple(records))
        });
    let lists: Vec<_> = lists.collect();
    let annotations = annotator.finish();
    named[position].1 = module.tuple(lists);

    let described = named[position].1;
    for (_, entry) in named.iter_mut().filter(|list| list.0 == "dx.entryPoints") {
        let mut operands = module.tuple_operands(*entry).to_vec();
        operands[RESOURCES] = operands[RESOURCES].and(Some(described));
        *entry = module.tuple(operands);
    }
    named.extend(annotations.map(|node| ("dx.typeAnnotations", node)));
    named
}

fn resource(annotator: &mut Annotator, plain: Node, record: &Record) -> Node {
    let ty = annotator.resource(record.global.expect("a bound resource is a global"));
    let module = &mut *annotator.module;
    let (mut operands, pointer) = (
        module.tuple_operands(plain).to_vec(),
        module.types.pointer(ty, AddressSpace::Private),
    );
    let symbol = module.undef(pointer);
    (operands[SYMBOL], operands[NAME]) = (
        Some(module.value_node(symbol)),
        Some(module.text(&record.name)),
    );
    module.tuple(operands)
}

/// The bitcode of the `STAT` part.
pub fn statistics(module: &mut Module, described: &[(&'static str, Node)]) -> Vec<u8> {
    // Version 0.0 says that no validator is to see it, and that it has all that the newest reader knows.
    let unvalidated = module.numbers([0, 0]);
    let named = described.iter().map(|&(name, node)| {
        (
            name,
            if name == "dx.valver" {
                unvalidated
            } else {
                node
            },
        )
    });
    let named: Vec<_> = named.chain([("dx.counters", counters(module))]).collect();
    module.declarations_bitcode(&named)
}

pub fn placements(program: &Program) -> Placements {
    let mut placements = Placements::default();
    for record in program.resources.bound() {
        let binding = Binding::Register {
            class: record.class().letter(),
            register: record.register,
            space: record.space,
        };
        placements
            .resources
            .extend(record.global.map(|id| (id, binding)));
        placements.counters.extend(
            record
                .global
                .filter(|_| record.has_counter())
                .map(|id| (id, binding)),
        );
    }

    for Entry {
        point, signatures, ..
    } in &program.entries
    {
        let start = |&id: &GlobalId| {
            let (side, index) = match signatures.port(id) {
                Port::Element { side, index, .. } => (side, index),
                Port::Targets { first, .. } => (Side::Output, first),
                _ => return None,
            };
            signatures[side].elements[index as usize]
                .start
                .map(|(row, column)| (id, (row, column.into())))
        };
        placements
            .varyings
            .extend(point.inputs.iter().chain(&point.outputs).filter_map(start));
    }
    placements
}
