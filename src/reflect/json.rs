//! Writes the reflection record as the JSON document that `--reflect` produces.
//!
//! There is one function for each type in `record.rs`. The document is a public format, so its keys
//! are spelt out here and do not follow from the names of the Rust fields automatically.

use serde_json::{Value, json};

use super::record::{
    Binding, Constant, DispatchGridField, EntryPoint, Member, Node, NodeId, NodeParameter,
    Reflection, Resource, Struct, Type, Varying,
};

/// The version of the format. Raise it when a key is removed or changes its meaning, but not when a
/// key is added.
const VERSION: u32 = 1;

impl Reflection {
    /// Returns the JSON document that `--reflect` writes. The keys are named after the fields, and
    /// a field that has no value is `null`.
    pub fn to_json(&self) -> String {
        let document = json!({
            "version": VERSION,
            "entry_points": array(&self.entry_points, entry_point_json),
            "resources": array(&self.resources, resource_json),
            "structs": array(&self.structs, struct_json),
            "constants": array(&self.constants, constant_json),
        });
        format!("{document:#}\n")
    }
}

fn array<T>(items: &[T], to_json: fn(&T) -> Value) -> Value {
    items.iter().map(to_json).collect()
}

fn entry_point_json(entry: &EntryPoint) -> Value {
    json!({
        "name": entry.name,
        "stage": entry.stage,
        "threads": entry.threads,
        "inputs": array(&entry.inputs, varying_json),
        "outputs": array(&entry.outputs, varying_json),
        "node": entry.node.as_ref().map(node_json),
    })
}

fn node_json(node: &Node) -> Value {
    json!({
        "launch": node.launch,
        "id": node_id_json(&node.id),
        "is_program_entry": node.is_program_entry,
        "local_root_arguments_table_index": node.local_root_arguments_table_index,
        "shares_input_of": node.shares_input_of.as_ref().map(node_id_json),
        "dispatch_grid": node.dispatch_grid,
        "max_dispatch_grid": node.max_dispatch_grid,
        "max_recursion_depth": node.max_recursion_depth,
        "input": node.input.as_ref().map(node_parameter_json),
        "outputs": array(&node.outputs, node_parameter_json),
    })
}

fn node_id_json(id: &NodeId) -> Value {
    json!({ "name": id.name, "index": id.index })
}

fn node_parameter_json(parameter: &NodeParameter) -> Value {
    json!({
        "kind": parameter.kind,
        "record": parameter.record.as_ref().map(type_json),
        "dispatch_grid": parameter.dispatch_grid.map(dispatch_grid_json),
        "tracks_input_sharing": parameter.tracks_input_sharing,
        "globally_coherent": parameter.globally_coherent,
        "max_records": parameter.max_records,
        "target": parameter.target.as_ref().map(node_id_json),
        "shares_max_records_with": parameter.shares_max_records_with,
        "array_size": parameter.array_size,
        "allows_sparse_nodes": parameter.allows_sparse_nodes,
    })
}

fn dispatch_grid_json(field: DispatchGridField) -> Value {
    json!({
        "offset": field.offset,
        "component_size": field.component_size,
        "components": field.components,
    })
}

fn varying_json(varying: &Varying) -> Value {
    json!({
        "semantic": varying.semantic,
        "index": varying.index,
        "type_name": varying.type_name,
        "location": varying.location,
        "component": varying.component,
        "used": varying.used,
    })
}

fn resource_json(resource: &Resource) -> Value {
    json!({
        "name": resource.name,
        "kind": resource.kind,
        "count": resource.count,
        "binding": resource.binding.map(binding_json),
        "counter": resource.counter.map(binding_json),
        "used": resource.used,
        "element": resource.element.as_ref().map(type_json),
        "stride": resource.stride,
        "used_members": resource.used_members,
    })
}

fn binding_json(binding: Binding) -> Value {
    match binding {
        Binding::Register {
            class,
            register,
            space,
        } => json!({ "kind": "register", "class": class, "register": register, "space": space }),
        Binding::Descriptor { set, binding } => {
            json!({ "kind": "descriptor", "set": set, "binding": binding })
        }
        Binding::PushConstant => json!({ "kind": "push_constant" }),
        Binding::ShaderRecord => json!({ "kind": "shader_record" }),
    }
}

fn type_json(ty: &Type) -> Value {
    json!({
        "name": ty.name,
        "lengths": ty.lengths,
        "size": ty.size,
        "array_stride": ty.array_stride,
        "matrix_stride": ty.matrix_stride,
        "row_major": ty.row_major,
        "structure": ty.structure,
    })
}

fn struct_json(definition: &Struct) -> Value {
    json!({
        "name": definition.name,
        "members": array(&definition.members, member_json),
    })
}

fn member_json(member: &Member) -> Value {
    let bits = match &member.bits {
        Some(bits) => json!({ "start": bits.start, "end": bits.end }),
        None => Value::Null,
    };
    json!({
        "name": member.name,
        "offset": member.offset,
        "type": type_json(&member.ty),
        "bits": bits,
    })
}

fn constant_json(constant: &Constant) -> Value {
    json!({
        "name": constant.name,
        "id": constant.id,
        "type_name": constant.type_name,
        "default": constant.default,
    })
}
