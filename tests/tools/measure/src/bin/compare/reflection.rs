//! Finds a shader's [`Interface`] among the global variables of its SPIR-V module.
//!
//! A variable with a descriptor set and a binding is a resource, one with a location is an input or
//! an output, and one in the storage class `PushConstant` holds the push constants.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Result, ensure};
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass, Word as Id};

use crate::interface::{Binding, Interface, Locations, ResourceType};
use crate::spirv_types::TypeReader;

/// A global variable of a module.
struct Variable<'a> {
    id: Id,
    storage_class: StorageClass,
    /// The type of the variable's value, and not of the pointer to it.
    ty: &'a Instruction,
}

/// Adds what a module uses to an interface. A binding that the interface has already stays as it
/// is.
pub fn add_module(interface: &mut Interface, module: &Module) -> Result<()> {
    let types = TypeReader::new(module);
    let compared_ids = find_compared_ids(module);
    let mut own_bindings: BTreeMap<(u32, u32), Binding> = BTreeMap::new();

    for variable in list_variables(module, &types) {
        let id = variable.id;
        let set = types.decoration(id, Decoration::DescriptorSet);
        let number = types.decoration(id, Decoration::Binding);

        if let (Some(set), Some(number)) = (set, number) {
            let (count, element) = types.split_resource_array(variable.ty)?;
            let binding = Binding {
                name: find_name(module, id).unwrap_or_else(|| format!("{set}.{number}")),
                ty: types.resource_type(element, variable.storage_class)?,
                count,
                is_in_comparison: compared_ids.contains(&id),
            };
            let first = own_bindings.entry((set, number)).or_insert(binding.clone());
            ensure!(
                can_share_binding(&first.ty, &binding.ty),
                "resources of different kinds share a binding"
            );
            interface.bindings.entry((set, number)).or_insert(binding);
        } else if let Some(location) = types.decoration(id, Decoration::Location) {
            let locations = match variable.storage_class {
                StorageClass::Input => &mut interface.inputs,
                _ => &mut interface.outputs,
            };
            add_locations(locations, location, &variable, &types)?;
        } else if variable.storage_class == StorageClass::PushConstant
            && interface.push_constants.fixed.is_empty()
        {
            interface.push_constants = types.buffer_layout(variable.ty)?;
        }
    }
    Ok(())
}

fn list_variables<'a>(module: &Module, types: &TypeReader<'a>) -> Vec<Variable<'a>> {
    let mut variables = Vec::new();
    for instruction in &module.types_global_values {
        if instruction.class.opcode == Op::Variable {
            let pointer_type = instruction.result_type.expect("a variable has a type");
            variables.push(Variable {
                id: instruction.result_id.expect("a variable has an id"),
                storage_class: instruction.operands[0].unwrap_storage_class(),
                ty: types.pointee(pointer_type),
            });
        }
    }
    variables
}

/// Returns the name that an `OpName` gives to an id, unless that name is empty.
fn find_name(module: &Module, wanted: Id) -> Option<String> {
    for instruction in &module.debug_names {
        if let [Operand::IdRef(id), Operand::LiteralString(name)] = &instruction.operands[..]
            && *id == wanted
            && !name.is_empty()
        {
            return Some(name.clone());
        }
    }
    None
}

/// Returns whether one descriptor can serve two variables. One buffer may be declared with several
/// layouts, but an image must have one type.
fn can_share_binding(first: &ResourceType, second: &ResourceType) -> bool {
    match (first, second) {
        (ResourceType::ConstantBuffer(_), ResourceType::ConstantBuffer(_))
        | (ResourceType::StorageBuffer(_), ResourceType::StorageBuffer(_)) => true,
        _ => first == second,
    }
}

/// Records the type of an input or an output at each location that it takes.
fn add_locations(
    locations: &mut Locations,
    first_location: u32,
    variable: &Variable,
    types: &TypeReader,
) -> Result<()> {
    let count = types.location_count(variable.ty)?;
    let word_type = types.varying_type(variable.ty)?;
    let component = types.decoration(variable.id, Decoration::Component);

    // Several variables may share a location, each from its own first component.
    for location in first_location..first_location + count {
        let components = locations.entry(location).or_insert([word_type; 4]);
        components[component.unwrap_or(0) as usize] = word_type;
    }
    Ok(())
}

/// Returns the ids from which any comparison takes its texture and its sampler, including their
/// variables. SPIR-V's comparisons have `Dref` in their names. The search goes backwards from each:
///
/// ```text
/// %image   = OpLoad %image_type %shadow_map
/// %sampler = OpLoad %sampler_type %shadow_sampler
/// %both    = OpSampledImage %both_type %image %sampler
/// %result  = OpImageSampleDrefImplicitLod %float %both %uv %depth
/// ```
fn find_compared_ids(module: &Module) -> BTreeSet<Id> {
    let mut definitions: HashMap<Id, &Instruction> = HashMap::new();
    let mut pending = Vec::new();
    for instruction in module.all_inst_iter() {
        if let Some(id) = instruction.result_id {
            definitions.insert(id, instruction);
        }
        if instruction.class.opname.contains("Dref") {
            pending.push(instruction.operands[0].unwrap_id_ref());
        }
    }

    let mut found = BTreeSet::new();
    while let Some(id) = pending.pop() {
        if !found.insert(id) {
            continue;
        }
        // A load, a copy and an access chain each take their resource from their first operand.
        let definition = definitions[&id];
        let source_count = match definition.class.opcode {
            Op::SampledImage => 2,
            _ => 1,
        };
        let sources = definition.operands.iter().take(source_count);
        pending.extend(sources.filter_map(Operand::id_ref_any));
    }
    found
}
