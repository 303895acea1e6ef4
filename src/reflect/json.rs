//! The interface record as JSON.

use serde_json::{Value, json};

use super::record::{
    Binding, Constant, EntryPoint, Member, Reflection, Resource, Struct, Type, Varying,
};

/// It goes up when a key is removed or changes its meaning, and not when one is added.
const VERSION: u32 = 1;

impl Reflection {
    /// What `--reflect` writes. Each key is the name of a field, and one that has no value is `null`.
    pub fn to_json(&self) -> String {
        let whole = json!({
            "version": VERSION,
            "entry_points": each(&self.entry_points, entry_point),
            "resources": each(&self.resources, resource),
            "structs": each(&self.structs, structure),
            "constants": each(&self.constants, constant),
        });
        format!("{whole:#}\n")
    }
}

fn each<T>(items: &[T], write: fn(&T) -> Value) -> Value {
    items.iter().map(write).collect()
}

fn entry_point(
    EntryPoint {
        name,
        stage,
        threads,
        inputs,
        outputs,
    }: &EntryPoint,
) -> Value {
    let (inputs, outputs) = (each(inputs, varying), each(outputs, varying));
    json!({ "name": name, "stage": stage, "threads": threads, "inputs": inputs, "outputs": outputs })
}

fn varying(
    Varying {
        semantic,
        index,
        type_name,
        location,
        component,
        used,
    }: &Varying,
) -> Value {
    json!({
        "semantic": semantic,
        "index": index,
        "type_name": type_name,
        "location": location,
        "component": component,
        "used": used,
    })
}

fn resource(resource: &Resource) -> Value {
    json!({
        "name": resource.name,
        "kind": resource.kind,
        "count": resource.count,
        "binding": resource.binding.map(binding),
        "counter": resource.counter.map(binding),
        "used": resource.used,
        "element": resource.element.as_ref().map(ty),
        "stride": resource.stride,
        "used_members": resource.used_members,
    })
}

fn binding(binding: Binding) -> Value {
    match binding {
        Binding::Register {
            class,
            register,
            space,
        } => {
            json!({ "kind": "register", "class": class, "register": register, "space": space })
        }
        Binding::Descriptor { set, binding } => {
            json!({ "kind": "descriptor", "set": set, "binding": binding })
        }
        Binding::PushConstant => json!({ "kind": "push_constant" }),
        Binding::ShaderRecord => json!({ "kind": "shader_record" }),
    }
}

fn ty(
    Type {
        name,
        lengths,
        size,
        array_stride,
        matrix_stride,
        row_major,
        structure,
    }: &Type,
) -> Value {
    json!({
        "name": name,
        "lengths": lengths,
        "size": size,
        "array_stride": array_stride,
        "matrix_stride": matrix_stride,
        "row_major": row_major,
        "structure": structure,
    })
}

fn structure(Struct { name, members }: &Struct) -> Value {
    json!({ "name": name, "members": each(members, member) })
}

fn member(member: &Member) -> Value {
    let bits = member
        .bits
        .as_ref()
        .map(|bits| json!({ "start": bits.start, "end": bits.end }));
    json!({ "name": member.name, "offset": member.offset, "type": ty(&member.ty), "bits": bits })
}

fn constant(
    Constant {
        name,
        id,
        type_name,
        default,
    }: &Constant,
) -> Value {
    json!({ "name": name, "id": id, "type_name": type_name, "default": default })
}
