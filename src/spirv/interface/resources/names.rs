//! Spells the names of resources and of their types as DXC does. Reflection tools show these names,
//! and applications look resources up by them.

use std::fmt::Write;

use super::source::ResourceView;
use crate::ir::BufferOrigin;
use crate::spirv::types::struct_name;
use crate::types::{Resource, ResourceKind, Scalar, Shape, StructId, Ty, Types};

/// The name of the block type that all counters have.
pub const COUNTER_BLOCK: &str = "type.ACSBuffer.counter";

/// The name of a resource's variable. `element` is its position in a flattened array.
///
/// The IR calls a resource in an array of structs `list.2.image`, and DXC calls it `list[2].image`.
pub fn variable(ir_name: &str, view: ResourceView, element: Option<u32>) -> String {
    let mut name = String::new();
    if view == ResourceView::Counter {
        name.push_str("counter.var.");
    }

    let mut steps = ir_name.split('.');
    name.push_str(steps.next().unwrap_or_default());
    for step in steps {
        match step.parse() {
            Ok(index) => push_index(&mut name, index),
            Err(_) => {
                name.push('.');
                name.push_str(step);
            }
        }
    }
    if let Some(element) = element {
        push_index(&mut name, element);
    }
    name
}

fn push_index(name: &mut String, index: u32) {
    write!(name, "[{index}]").expect("writing to a string cannot fail");
}

/// The name of the block type of a buffer that holds the struct `contents` as constants.
/// `variable_name` is the name of the buffer itself.
pub fn constant_block(
    types: &Types,
    buffer: Resource,
    contents: StructId,
    origin: BufferOrigin,
    variable_name: &str,
) -> String {
    let contents_name = struct_name(types, contents);
    match origin {
        BufferOrigin::Variable => format!("type.{}.{contents_name}", buffer.name()),
        BufferOrigin::PushConstant => format!("type.PushConstant.{contents_name}"),
        // The struct has the buffer's own name when the record is declared as a `cbuffer`.
        BufferOrigin::ShaderRecord if types[contents].name == variable_name => {
            format!("type.ShaderRecordBufferKHR.{variable_name}")
        }
        BufferOrigin::ShaderRecord => format!("type.ConstantBuffer.{contents_name}"),
        BufferOrigin::Block | BufferOrigin::Globals => format!("type.{variable_name}"),
    }
}

/// The name of the block type of a structured or a byte-address buffer.
pub fn array_block(types: &Types, buffer: Resource, view: ResourceView) -> String {
    let kind = buffer.name();
    if buffer.is_structured() {
        return format!("type.{kind}.{}", element_name(types, buffer.element));
    }
    match view {
        ResourceView::Alias(scalar) => format!("type.{kind}.{}", scalar.name()),
        _ => format!("type.{kind}"),
    }
}

/// An element type as it is spelt in the name of a block, such as `v4float` or `mat2v3float`.
fn element_name(types: &Types, ty: Ty) -> String {
    if let Some(id) = types.as_struct(ty) {
        return struct_name(types, id).into();
    }
    let Some((scalar, shape)) = ty.as_numeric() else {
        return types.name(ty);
    };
    let scalar = match scalar {
        Scalar::F16 => "half",
        Scalar::I16 => "short",
        Scalar::U16 => "ushort",
        Scalar::I64 => "int64",
        Scalar::U64 | Scalar::Address => "uint64",
        other => other.name(),
    };
    match shape {
        Shape::Scalar => scalar.into(),
        Shape::Vector(lanes) => format!("v{lanes}{scalar}"),
        Shape::Matrix(rows, columns) => format!("mat{rows}v{columns}{scalar}"),
    }
}

/// The text of the `UserTypeGOOGLE` decoration of `-fspv-reflect`, such as `texture2d:<float4>`.
pub fn user_type(types: &Types, resource: Resource, origin: BufferOrigin) -> String {
    match origin {
        BufferOrigin::Block if resource.kind == ResourceKind::TextureBuffer => "tbuffer".into(),
        BufferOrigin::Block | BufferOrigin::Globals => "cbuffer".into(),
        _ => {
            let kind = resource.name().to_lowercase();
            if resource.element == Ty::VOID {
                return kind;
            }
            format!("{kind}:<{}>", types.name(resource.element))
        }
    }
}
