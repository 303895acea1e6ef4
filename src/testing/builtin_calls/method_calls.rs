//! Generates calls of every resource method, on each type of resource that has it, and with each
//! number of its optional arguments.

use super::{Arguments, ShaderBuilder, TestShader, type_name};
use crate::builtins::methods::{self, Action, Method, Role};
use crate::ir::Image;
use crate::target::{ShaderModel, Target};
use crate::types::{Dimension, Resource, ResourceKind, Scalar, Ty};

/// Generates one shader for each row of the table of methods.
pub fn resource_methods() -> Vec<TestShader> {
    let mut shaders = Vec::new();
    for row in methods::TABLE {
        let mut builder = ShaderBuilder::new(row.model);
        builder.only_target = row.only;

        for resource_name in Resource::names() {
            let resource = Resource::named(&resource_name).expect("the name is a resource's");
            if methods::of(resource).any(|method| std::ptr::eq(method, row)) {
                declare_receiver(&mut builder, row, &resource_name, resource);
                add_calls(&mut builder, row, &resource_name, resource);
            }
        }
        assert!(!builder.body.is_empty(), "no resource has `{}`", row.name);
        shaders.push(builder.into_pixel_shader());
    }
    shaders
}

/// Declares a resource to call a method on, such as `Texture2D<float4> theTexture2D`. Also narrows
/// the shader's targets and raises its shader model as the resource requires.
fn declare_receiver(
    builder: &mut ShaderBuilder,
    row: &Method,
    resource_name: &str,
    resource: Resource,
) {
    let is_subpass_input = matches!(
        resource.kind,
        ResourceKind::SubpassInput | ResourceKind::SubpassInputMs
    );
    if is_subpass_input {
        builder.globals += "[[vk::input_attachment_index(0)]] ";
        builder.only_target.get_or_insert(Target::Spirv);
    }

    let is_multisampled = resource.dimension().is_some_and(Dimension::is_multisampled);
    // Shader model 6.7 introduced writable multisampled textures.
    if is_multisampled && resource.is_writable() {
        builder.model = builder.model.max(ShaderModel(7));
    }

    let template_arguments = match resource.kind {
        ResourceKind::ByteAddress => "",
        ResourceKind::Feedback(_) => "<SAMPLER_FEEDBACK_MIN_MIP>",
        _ if is_subpass_input => "",
        _ if row.action == Action::Image(Image::GatherRaw) => "<uint>",
        _ if row.required.contains(&Role::Compare) => "<float>",
        _ => "<float4>",
    };
    builder.globals += &format!("{resource_name}{template_arguments} the{resource_name};\n");
}

/// Calls a method with its required arguments, and again after adding each optional argument.
fn add_calls(builder: &mut ShaderBuilder, row: &Method, resource_name: &str, resource: Resource) {
    let (roles, required_count) = row.roles(resource);
    let roles: Vec<Role> = roles.collect();
    let callee = format!("the{resource_name}.{}", row.name);

    // These two globals are the arguments for a status and for a feedback texture's partner.
    if roles.contains(&Role::Status) {
        builder.globals += &format!("static uint status{resource_name};\n");
    }
    if roles.contains(&Role::Texture) {
        let texture = resource_name.trim_start_matches("Feedback");
        builder.globals += &format!("{texture} paired{resource_name};\n");
    }

    for count in required_count..=roles.len() {
        let given = &roles[..count];
        let arguments = arguments_for(given, row, resource_name, resource);
        builder.call(&callee, &arguments, has_result(row));
        if given.contains(&Role::Status) {
            builder.body += &format!("keep(CheckAccessFullyMapped(status{resource_name}));\n");
        }
    }
}

/// Makes an argument for each of `roles`.
fn arguments_for(
    roles: &[Role],
    row: &Method,
    resource_name: &str,
    resource: Resource,
) -> Arguments {
    let dimension = resource.addressing().unwrap_or(Dimension::Buffer);
    let mut arguments = Arguments::default();
    for (index, &role) in roles.iter().enumerate() {
        let ty = match role {
            Role::Value | Role::Original => type_name(value_type(row)),
            _ => type_name(role.ty(dimension)),
        };
        match role {
            Role::Sampler | Role::AnySampler => arguments.push("plain"),
            Role::ComparisonSampler => arguments.push("comparing"),
            // An offset is a small constant, and a gather's four offsets all differ.
            Role::Offset => arguments.push(format!("({ty}){}", index % 4)),
            Role::Texture => arguments.push(format!("paired{resource_name}")),
            Role::Status => arguments.push(format!("status{resource_name}")),
            _ if role.is_out() => arguments.push_output(&ty),
            _ => arguments.push_unknown(&ty),
        }
    }
    arguments
}

/// Returns the type of the value that a method stores or exchanges.
fn value_type(row: &Method) -> Ty {
    match row.action {
        Action::StoreBytes(words) => Ty::vector(Scalar::U32, words.unwrap_or(1)),
        Action::Atomic(_, scalar) => Ty::scalar(scalar),
        _ => Ty::vector(Scalar::F32, 4),
    }
}

fn has_result(row: &Method) -> bool {
    !matches!(
        row.action,
        Action::Dimensions
            | Action::StoreBytes(_)
            | Action::Atomic(..)
            | Action::Append
            | Action::Image(Image::Feedback)
    )
}
