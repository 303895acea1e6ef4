//! The pipeline description that the test harness writes. Enumerations are raw Vulkan values.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Job {
    pub shaders: Vec<Shader>,
    pub resources: Vec<Resource>,
    pub push_constants: Bytes,
    pub groups: [u32; 3],
    pub draw: Option<Draw>,
}

#[derive(Deserialize)]
pub struct Bytes(#[serde(with = "hex")] pub Vec<u8>);

#[derive(Deserialize)]
pub struct Shader {
    pub path: String,
    pub stage: u32,
    pub entry: String,
    pub constants: Vec<(u32, Bytes)>,
}

#[derive(Deserialize)]
pub struct Resource {
    pub name: String,
    pub descriptor: i32,
    pub set: u32,
    pub binding: u32,
    pub counter_binding: Option<u32>,
    /// Register class (`t`, `u`, `b` or `s`), space and number.
    pub register: (char, u32, u32),
    pub format: i32,
    /// One entry per element of the descriptor array.
    pub elements: Vec<Bytes>,
    pub image: Option<Image>,
    pub sampler: Option<Sampler>,
}

#[derive(Deserialize, Clone, Copy)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub mips: u32,
    pub texel_size: u32,
}

#[derive(Deserialize)]
pub struct Sampler {
    pub min_filter: i32,
    pub mag_filter: i32,
    pub address: i32,
    pub compare: i32,
    pub min_lod: f32,
    pub max_lod: f32,
    pub lod_bias: f32,
}

#[derive(Deserialize)]
pub struct Draw {
    pub target: String,
    pub target_format: i32,
    pub target_image: Image,
    pub vertices: Bytes,
    pub stride: u32,
    pub count: u32,
    /// Semantic, format and offset, in location order.
    pub attributes: Vec<(String, i32, u32)>,
    pub topology: i32,
    pub control_points: u32,
}
