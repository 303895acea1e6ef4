//! The pipeline description that the test harness and the comparison tool write. Enumerations are raw Vulkan values.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, Default, Clone)]
pub struct Job {
    pub shaders: Vec<Shader>,
    pub resources: Vec<Resource>,
    pub push_constants: Bytes,
    /// Thread groups of a compute, amplification or mesh shader, or rays.
    pub groups: [u32; 3],
    pub draw: Option<Draw>,
    pub trace: Option<Trace>,
}

#[derive(Serialize, Deserialize, Default, Clone)]
pub struct Bytes(#[serde(with = "hex")] pub Vec<u8>);

#[derive(Serialize, Deserialize, Clone)]
pub struct Shader {
    pub path: String,
    pub stage: u32,
    pub entry: String,
    pub constants: Vec<(u32, Bytes)>,
}

#[derive(Serialize, Deserialize, Default, Clone)]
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
    /// What an acceleration structure holds.
    #[serde(default)]
    pub instances: Vec<Instance>,
    /// The offsets of 64-bit numbers in the buffer, and the buffer whose address is added to each.
    #[serde(default)]
    pub pointers: Vec<(usize, String)>,
}

#[derive(Serialize, Deserialize, Clone, Copy)]
#[serde(default)]
pub struct Image {
    pub view: i32,
    pub width: u32,
    pub height: u32,
    pub depth: u32,
    pub layers: u32,
    pub mips: u32,
    pub texel_size: u32,
}

impl Default for Image {
    fn default() -> Self {
        Image {
            view: 1,
            width: 1,
            height: 1,
            depth: 1,
            layers: 1,
            mips: 1,
            texel_size: 16,
        }
    }
}

impl Image {
    pub fn extent(&self, mip: u32) -> [u32; 3] {
        [self.width, self.height, self.depth].map(|extent| (extent >> mip).max(1))
    }

    /// The bytes before that mip level. Each level holds all its layers.
    pub fn offset(&self, mip: u32) -> usize {
        (0..mip)
            .map(|mip| {
                (self.extent(mip).iter().product::<u32>() * self.layers * self.texel_size) as usize
            })
            .sum()
    }
}

#[derive(Serialize, Deserialize, Default, Clone)]
pub struct Sampler {
    pub min_filter: i32,
    pub mag_filter: i32,
    pub address: i32,
    pub compare: i32,
    pub min_lod: f32,
    pub max_lod: f32,
    pub lod_bias: f32,
}

#[derive(Serialize, Deserialize, Clone)]
pub struct Instance {
    /// Three rows of four floats, from object to world.
    pub transform: Bytes,
    pub id: u32,
    pub mask: u8,
    pub hit_group: u32,
    pub flags: u8,
    pub geometries: Vec<Geometry>,
}

#[derive(Serialize, Deserialize, Clone)]
pub struct Geometry {
    /// Boxes of six floats, and not triangles of nine.
    pub is_procedural: bool,
    pub is_opaque: bool,
    pub data: Bytes,
}

#[derive(Serialize, Deserialize, Clone)]
#[serde(default)]
pub struct Draw {
    /// The name under which the colour targets are printed.
    pub target: String,
    pub target_formats: Vec<i32>,
    pub target_image: Image,
    /// With more than one, each pixel ends as the mean of its samples.
    pub samples: u32,
    /// What the depth buffer starts with. A pixel passes if it is less.
    pub depth: Option<Bytes>,
    /// Whether there is a stencil buffer, which starts as zeros and takes each pixel's reference value.
    pub has_stencil: bool,
    /// They cut the target into columns.
    pub viewports: u32,
    /// Whether each layer is a view.
    pub has_views: bool,
    pub vertices: Bytes,
    pub stride: u32,
    pub count: u32,
    pub instances: u32,
    /// Semantic, format and offset, in location order.
    pub attributes: Vec<(String, i32, u32)>,
    pub topology: i32,
    pub control_points: u32,
}

impl Default for Draw {
    /// One triangle on one `float4` target.
    fn default() -> Self {
        Draw {
            target: "target".into(),
            target_formats: vec![109],
            target_image: Image::default(),
            samples: 1,
            depth: None,
            has_stencil: false,
            viewports: 1,
            has_views: false,
            vertices: Bytes::default(),
            stride: 4,
            count: 3,
            instances: 1,
            attributes: Vec::new(),
            topology: 3,
            control_points: 3,
        }
    }
}

/// The shader tables of a ray tracing pipeline: ray generation, miss, hit and callable.
#[derive(Serialize, Deserialize, Clone)]
pub struct Trace(pub [Vec<Record>; 4]);

#[derive(Serialize, Deserialize, Clone)]
pub struct Record {
    /// Indices of the job's shaders. Only a hit group has more than one.
    pub shaders: Vec<u32>,
    /// DXIL reads it as the constant buffer in `b0, space1`.
    pub data: Bytes,
}

/// The binding in set 0 that `gpu-run --translate` gives to a register. The class `c` is for counters.
pub fn fixed_binding(class: char, space: u32, number: u32) -> u32 {
    (space * 5 + "btusc".find(class).expect("a register class") as u32) * 128 + number
}
