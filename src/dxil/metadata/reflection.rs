//! Makes the metadata that Direct3D's reflection reads.
//!
//! The module that a driver compiles does not describe the contents of its buffers, and a shader's
//! resources have no names there. Reflection gets a copy of that module's named metadata, in which:
//!
//! - each resource has its name, and a type that has the layout of its contents;
//! - `dx.typeAnnotations` gives the names and offsets of the fields of those types.
//!
//! The copy replaces the code's own metadata in the debug module, and in the container's `STAT`
//! part, which is the module without its code.

use super::counters::count_instructions;
use super::entry_points::RESOURCES_OPERAND;
use super::named::{ENTRY_POINTS, RESOURCES, VALIDATOR_VERSION};
use super::resources::{LIST_CLASSES, NAME_OPERAND, SYMBOL_OPERAND};
use super::type_annotations::TypeAnnotator;
use crate::dxil::interface::ProgramInfo;
use crate::dxil::interface::resources::ResourceRecord;
use crate::dxil::llvm::types::AddressSpace;
use crate::dxil::llvm::{MdNode, Module};
use crate::reflect::Usage;

/// Returns a copy of the module's named metadata, in which every resource is named and every
/// buffer's contents are described.
pub fn reflection_metadata(
    module: &mut Module,
    program: &ProgramInfo,
    usage: &Usage,
) -> Vec<(&'static str, MdNode)> {
    let mut named = module.named_metadata.clone();
    let Some(&(_, code_resources)) = named.iter().find(|(name, _)| *name == RESOURCES) else {
        return named;
    };

    let mut annotator = TypeAnnotator::new(module, program.cx, usage);
    let lists = reflect_resource_lists(&mut annotator, program, code_resources);
    let annotations = annotator.finish();
    let resources = module.md_tuple(lists);

    for (name, node) in &mut named {
        match *name {
            RESOURCES => *node = resources,
            ENTRY_POINTS => *node = replace_resources(module, *node, resources),
            _ => {}
        }
    }
    if let Some(annotations) = annotations {
        named.push(("dx.typeAnnotations", annotations));
    }
    named
}

/// Copies the four lists of `dx.resources`, with reflection's form of each record.
fn reflect_resource_lists(
    annotator: &mut TypeAnnotator,
    program: &ProgramInfo,
    code_resources: MdNode,
) -> Vec<Option<MdNode>> {
    let mut lists = annotator.module.md_tuple_operands(code_resources).to_vec();
    for (list, class) in lists.iter_mut().zip(LIST_CLASSES) {
        let Some(list) = list else {
            continue;
        };
        let mut nodes = annotator.module.md_tuple_operands(*list).to_vec();
        for (node, record) in nodes
            .iter_mut()
            .flatten()
            .zip(program.resources.of_class(class))
        {
            *node = reflect_resource(annotator, *node, record);
        }
        *list = annotator.module.md_tuple(nodes);
    }
    lists
}

/// Copies a resource's metadata record, and gives the copy the resource's name and annotated type.
fn reflect_resource(
    annotator: &mut TypeAnnotator,
    node: MdNode,
    record: &ResourceRecord,
) -> MdNode {
    let ty = annotator.resource_type(record.global.expect("a bound resource is a global"));
    let module = &mut *annotator.module;
    let pointer = module.types.pointer(ty, AddressSpace::Private);
    let symbol = module.undef(pointer);

    let mut operands = module.md_tuple_operands(node).to_vec();
    operands[SYMBOL_OPERAND] = Some(module.md_value(symbol));
    operands[NAME_OPERAND] = Some(module.md_string(&record.name));
    module.md_tuple(operands)
}

/// Copies an entry point's record. If the record refers to resources, the copy has `resources`.
fn replace_resources(module: &mut Module, entry_point: MdNode, resources: MdNode) -> MdNode {
    let mut operands = module.md_tuple_operands(entry_point).to_vec();
    if let Some(operand) = &mut operands[RESOURCES_OPERAND] {
        *operand = resources;
    }
    module.md_tuple(operands)
}

/// Returns the bitcode of the `STAT` part: the module without its code, with the result of
/// [`reflection_metadata`] and the instruction counts.
pub fn statistics_bitcode(module: &mut Module, reflection: &[(&'static str, MdNode)]) -> Vec<u8> {
    // Version 0.0 says that no validator is to see this module, and that the module has all that
    // the newest reader knows.
    let no_validator = module.md_i32_tuple([0, 0]);

    let mut named = Vec::with_capacity(reflection.len() + 1);
    for &(name, node) in reflection {
        match name {
            VALIDATOR_VERSION => named.push((name, no_validator)),
            _ => named.push((name, node)),
        }
    }
    named.push(("dx.counters", count_instructions(module)));
    module.declarations_bitcode(&named)
}
