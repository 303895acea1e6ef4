//! The metadata that Direct3D's reflection reads: resources with their names and types, and counts of instructions.
//!
//! It replaces the code's own in the `STAT` part, which is the module without its code, and in the debug module.

use super::counters::count_instructions;
use super::type_annotations::TypeAnnotator;
use crate::dxil::interface::ProgramInfo;
use crate::dxil::interface::resources::ResourceRecord;
use crate::dxil::llvm::types::AddressSpace;
use crate::dxil::llvm::{MdNode, Module};
use crate::reflect::Usage;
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

/// Returns a copy of the module's named metadata, in which every resource is named and every
/// buffer's contents are described.
pub fn reflection_metadata(
    module: &mut Module,
    program: &ProgramInfo,
    usage: &Usage,
) -> Vec<(&'static str, MdNode)> {
    let mut named = module.named_metadata.clone();
    let Some(position) = named.iter().position(|list| list.0 == "dx.resources") else {
        return named;
    };
    let (plain, mut annotator) = (
        named[position].1,
        TypeAnnotator::new(module, program.cx, usage),
    );
    let lists = annotator
        .module
        .md_tuple_operands(plain)
        .to_vec()
        .into_iter()
        .zip(CLASSES)
        .map(|(list, class)| {
            let records = annotator
                .module
                .md_tuple_operands(list?)
                .to_vec()
                .into_iter()
                .zip(program.resources.of_class(class));
            let records: Vec<_> = records
                .map(|(node, record)| Some(resource(&mut annotator, node?, record)))
                .collect();
            Some(annotator.module.md_tuple(records))
        });
    let lists: Vec<_> = lists.collect();
    let annotations = annotator.finish();
    named[position].1 = module.md_tuple(lists);

    let described = named[position].1;
    for (_, entry) in named.iter_mut().filter(|list| list.0 == "dx.entryPoints") {
        let mut operands = module.md_tuple_operands(*entry).to_vec();
        operands[RESOURCES] = operands[RESOURCES].and(Some(described));
        *entry = module.md_tuple(operands);
    }
    named.extend(annotations.map(|node| ("dx.typeAnnotations", node)));
    named
}

fn resource(annotator: &mut TypeAnnotator, plain: MdNode, record: &ResourceRecord) -> MdNode {
    let ty = annotator.resource_type(record.global.expect("a bound resource is a global"));
    let module = &mut *annotator.module;
    let (mut operands, pointer) = (
        module.md_tuple_operands(plain).to_vec(),
        module.types.pointer(ty, AddressSpace::Private),
    );
    let symbol = module.undef(pointer);
    (operands[SYMBOL], operands[NAME]) = (
        Some(module.md_value(symbol)),
        Some(module.md_string(&record.name)),
    );
    module.md_tuple(operands)
}

/// Returns the bitcode of the `STAT` part: the module without its code, with the reflection
/// metadata and the instruction counts.
pub fn statistics_bitcode(module: &mut Module, described: &[(&'static str, MdNode)]) -> Vec<u8> {
    // Version 0.0 says that no validator is to see it, and that it has all that the newest reader knows.
    let unvalidated = module.md_i32_tuple([0, 0]);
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
    let named: Vec<_> = named
        .chain([("dx.counters", count_instructions(module))])
        .collect();
    module.declarations_bitcode(&named)
}
