//! Sets up the draw that runs a pixel shader: one triangle that covers a small target.
//!
//! Each input location of the pixel shader becomes a vertex attribute of four random words. A
//! generated vertex shader passes each attribute on to the same location.

use std::collections::BTreeMap;

use measure::job::{Bytes, Draw, ImageShape, VertexAttribute};

use crate::inputs::WritableData;
use crate::interface::{Interface, Locations, WordType};
use crate::values::ValueGenerator;
use crate::vulkan;

/// The width and the height of the render targets.
const TARGET_SIZE: u32 = 16;
const PIXEL_COUNT: usize = (TARGET_SIZE * TARGET_SIZE) as usize;

/// The size of a vertex attribute, which has four components of four bytes.
const ATTRIBUTE_SIZE: u32 = 16;

const VERTEX_COUNT: usize = 3;

/// The depth that the depth buffer starts with, which is that of the far plane.
const FAR_DEPTH: f32 = 1.0;

/// The HLSL for the position of vertex `id`. The corners are (-1, -1), (-1, 3) and (3, -1). Each
/// has its own depth and its own w, so that interpolation is in perspective.
const POSITION: &str =
    "float4(float2(id >> 1, id & 1) * 4 - 1, 0.3 + 0.2 * id, 1) * (1 + 0.25 * id)";

/// Describes the draw, and adds its render targets and its depth buffer to `writable`.
pub fn make_draw(
    interface: &Interface,
    values: &mut ValueGenerator,
    writable: &mut BTreeMap<String, WritableData>,
) -> Draw {
    let mut draw = Draw {
        target_image: ImageShape {
            width: TARGET_SIZE,
            height: TARGET_SIZE,
            ..ImageShape::default()
        },
        ..Draw::default()
    };

    // Each output gets a render target of four channels, which starts as zeros.
    draw.target_formats.clear();
    let mut target_words = Vec::new();
    for [channel_type, ..] in fill_gaps(&interface.outputs) {
        draw.target_formats.push(vulkan::format(channel_type, 4));
        target_words.extend([channel_type; 4 * PIXEL_COUNT]);
    }
    let targets = WritableData {
        initial_bytes: vec![0; 4 * target_words.len()],
        word_types: target_words,
    };
    writable.insert(draw.target.clone(), targets);

    let depths = WritableData {
        initial_bytes: FAR_DEPTH.to_le_bytes().repeat(PIXEL_COUNT),
        word_types: vec![WordType::Float; PIXEL_COUNT],
    };
    draw.depth = Some(Bytes(depths.initial_bytes.clone()));
    writable.insert("depth".into(), depths);

    let inputs = fill_gaps(&interface.inputs);
    for (location, &components) in inputs.iter().enumerate() {
        draw.attributes.push(VertexAttribute {
            // Only a DXIL vertex shader needs a semantic, and this one is SPIR-V.
            semantic: String::new(),
            format: vulkan::format(attribute_type(components), 4),
            offset: ATTRIBUTE_SIZE * location as u32,
        });
    }
    draw.stride = ATTRIBUTE_SIZE * inputs.len() as u32;
    draw.vertices = values.fill(&inputs.concat().repeat(VERTEX_COUNT));
    draw
}

/// Returns the HLSL of the vertex shader.
pub fn vertex_shader_source(interface: &Interface) -> String {
    let mut parameters = String::from("uint id : SV_VertexID");
    let mut copies = String::new();
    for (index, components) in fill_gaps(&interface.inputs).into_iter().enumerate() {
        let ty = match attribute_type(components) {
            WordType::Float => "float4",
            _ => "uint4",
        };
        parameters += &format!(", {ty} in{index} : IN{index}, out {ty} out{index} : OUT{index}");
        copies += &format!("out{index} = in{index}; ");
    }
    format!("float4 main({parameters}) : SV_Position {{ {copies}return {POSITION}; }}")
}

/// Lists every location up to the last that is used. An unused location holds floats.
fn fill_gaps(locations: &Locations) -> Vec<[WordType; 4]> {
    let mut filled = Vec::new();
    for (&location, &components) in locations {
        filled.resize(location as usize, [WordType::Float; 4]);
        filled.push(components);
    }
    filled
}

/// Returns the type of the attribute for a location. A location that holds any integer is not
/// interpolated, so all its components can pass through as bits.
fn attribute_type(components: [WordType; 4]) -> WordType {
    if components == [WordType::Float; 4] {
        WordType::Float
    } else {
        WordType::Unsigned
    }
}
