//! Describes one run of an execution test as the JSON that the runners read.
//!
//! `tests/tools/gpu/src/job.rs` defines the format. Its enumerations are Vulkan's raw values, and
//! its bytes are hexadecimal strings.

use serde_json::{Value as Json, json};

use super::Case;
use super::resource::{RegisterClass, Resource, ResourceKind, Sampler, Texture};
use super::values::{Contents, to_hex};
use crate::support::Compiled;

// The values of `VkDescriptorType`.
const SAMPLER: i32 = 0;
const COMBINED_IMAGE_SAMPLER: i32 = 1;
const SAMPLED_IMAGE: i32 = 2;
const STORAGE_IMAGE: i32 = 3;
const UNIFORM_TEXEL_BUFFER: i32 = 4;
const STORAGE_TEXEL_BUFFER: i32 = 5;
const UNIFORM_BUFFER: i32 = 6;
const STORAGE_BUFFER: i32 = 7;
const ACCELERATION_STRUCTURE: i32 = 1_000_150_000;

// The values of the enumerations that describe a sampler.
const FILTER_NEAREST: i32 = 0;
const FILTER_LINEAR: i32 = 1;
const ADDRESS_MODE_CLAMP_TO_EDGE: i32 = 2;
const COMPARE_OP_NEVER: i32 = 0;
const COMPARE_OP_LESS: i32 = 1;

/// The byte that fills an output with no initial values, so that a missing store of 0 shows.
const UNWRITTEN_BYTE: u8 = 0xcd;

/// Describes a case whose stages have been compiled. `modules` has one module for each stage, or
/// one library for all the stages of ray tracing.
pub fn describe(case: &Case, modules: &[Compiled]) -> Json {
    let mut shaders = Vec::new();
    for (index, stage) in case.pipeline.stages().into_iter().enumerate() {
        let module = if case.pipeline.is_ray_tracing() {
            &modules[0]
        } else {
            &modules[index]
        };
        shaders.push(json!({
            "path": module.path(),
            "stage": stage.vk_stage,
            "entry": stage.entry,
            "constants": case.specialization_constants,
        }));
    }

    let mut resources = Vec::new();
    let mut next_counter_binding = 0;
    for resource in &case.resources {
        let mut description = describe_resource(resource);
        if resource.counter.is_some() {
            description["counter_binding"] = json!(next_counter_binding);
            next_counter_binding += 1;
        }
        resources.push(description);
    }

    json!({
        "shaders": shaders,
        "resources": resources,
        "push_constants": case.push_constants,
        "groups": case.groups,
        "draw": case.pipeline.draw,
        "trace": case.pipeline.shader_tables,
    })
}

fn describe_resource(resource: &Resource) -> Json {
    let register = resource.register;
    let space = 0;
    let mut description = json!({
        "name": register.to_string(),
        "descriptor": descriptor_type(resource),
        "set": space,
        "binding": register.number + register.class.binding_shift(),
        "register": [register.class.letter(), space, register.number],
        "format": 0,
        "elements": initial_elements(&resource.contents),
        "instances": resource.instances,
    });

    if let Some(first_element) = resource.contents.initial.first() {
        description["pointers"] = json!(first_element.pointers);
    }
    if let ResourceKind::TypedBuffer(format) = resource.kind {
        description["format"] = json!(format.vk_format);
    }
    if let ResourceKind::Texture(texture) | ResourceKind::Combined(texture, _) = resource.kind {
        description["format"] = json!(texture.format.vk_format);
        description["image"] = describe_texture(texture);
    }
    if let ResourceKind::Sampler(sampler) | ResourceKind::Combined(_, sampler) = resource.kind {
        description["sampler"] = describe_sampler(sampler);
    }
    description
}

fn descriptor_type(resource: &Resource) -> i32 {
    match (resource.kind, resource.register.class) {
        (ResourceKind::Buffer, RegisterClass::Cbv) => UNIFORM_BUFFER,
        (ResourceKind::Buffer, _) => STORAGE_BUFFER,
        (ResourceKind::TypedBuffer(_), RegisterClass::Uav) => STORAGE_TEXEL_BUFFER,
        (ResourceKind::TypedBuffer(_), _) => UNIFORM_TEXEL_BUFFER,
        (ResourceKind::Texture(_), RegisterClass::Uav) => STORAGE_IMAGE,
        (ResourceKind::Texture(_), _) => SAMPLED_IMAGE,
        (ResourceKind::Sampler(_), _) => SAMPLER,
        (ResourceKind::Combined(..), _) => COMBINED_IMAGE_SAMPLER,
        (ResourceKind::Scene, _) => ACCELERATION_STRUCTURE,
    }
}

/// Returns the bytes that each element of a resource's array starts with.
fn initial_elements(contents: &Contents) -> Vec<String> {
    let mut elements = Vec::new();
    if !contents.initial.is_empty() {
        for values in &contents.initial {
            elements.push(to_hex(&values.bytes()));
        }
    } else if !contents.expected.is_empty() {
        for values in &contents.expected {
            elements.push(to_hex(&vec![UNWRITTEN_BYTE; values.size()]));
        }
    } else {
        // A sampler or a scene is one descriptor with no bytes.
        elements.push(String::new());
    }
    elements
}

fn describe_texture(texture: Texture) -> Json {
    json!({
        "width": texture.width,
        "height": texture.height,
        "mips": texture.mip_levels,
        "texel_size": texture.format.size,
    })
}

fn describe_sampler(sampler: Sampler) -> Json {
    let filter = if sampler.is_linear {
        FILTER_LINEAR
    } else {
        FILTER_NEAREST
    };
    let compare = if sampler.compares {
        COMPARE_OP_LESS
    } else {
        COMPARE_OP_NEVER
    };
    json!({
        "min_filter": filter,
        "mag_filter": filter,
        "address": ADDRESS_MODE_CLAMP_TO_EDGE,
        "compare": compare,
        "min_lod": 0,
        "max_lod": 1000,
        "lod_bias": 0,
    })
}
