//! The format of a job: one run of one pipeline, with the contents of all its resources.
//!
//! The test harness and the tool `compare` write a job as JSON, and the two runners read it. The
//! packages `direct3d` and `measure` include this file, so it does not depend on ash. A field that
//! holds an enumeration of Vulkan's has its raw value, and the field's comment names the type.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

// The values of Vulkan's enumerations that the defaults below need.
const IMAGE_VIEW_TYPE_2D: i32 = 1;
const FORMAT_R32G32B32A32_SFLOAT: i32 = 109;
const TOPOLOGY_TRIANGLE_LIST: i32 = 3;

/// One run of a pipeline. A job with neither `draw` nor `trace` dispatches a compute shader.
#[derive(Serialize, Deserialize, Default, Clone)]
pub struct Job {
    /// The stages of the pipeline, in the order in which they run.
    pub shaders: Vec<Shader>,
    pub resources: Vec<Resource>,
    pub push_constants: Bytes,
    /// The number of thread groups of a compute, amplification or mesh shader, or the number of
    /// rays, in each dimension.
    pub groups: [u32; 3],
    pub draw: Option<Draw>,
    pub trace: Option<ShaderTables>,
}

/// Bytes, which are a string of hexadecimal digits in JSON.
#[derive(Serialize, Deserialize, Default, Clone)]
pub struct Bytes(#[serde(with = "hex")] pub Vec<u8>);

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

/// One stage of a pipeline.
#[derive(Serialize, Deserialize, Clone)]
pub struct Shader {
    /// The file that holds the SPIR-V module or the DXIL container.
    pub path: String,
    /// A `VkShaderStageFlagBits`.
    pub stage: u32,
    /// The name of the entry point.
    pub entry: String,
    /// The id and the value of each specialization constant.
    pub constants: Vec<(u32, Bytes)>,
}

/// A buffer, a texture, a sampler or an acceleration structure, or an array of one of those.
#[derive(Serialize, Deserialize, Default, Clone)]
pub struct Resource {
    /// The name under which the runner prints the resource's contents.
    pub name: String,
    /// A `VkDescriptorType`.
    pub descriptor: i32,
    pub set: u32,
    pub binding: u32,
    /// The binding of the buffer's counter, in the same set, if the buffer has a counter.
    pub counter_binding: Option<u32>,
    /// Where a DXIL shader finds the resource.
    pub register: Register,
    /// The `VkFormat` of a texture or a typed buffer. Other resources have `VK_FORMAT_UNDEFINED`.
    pub format: i32,
    /// The initial contents of each element of the descriptor array.
    pub elements: Vec<Bytes>,
    /// The shape of a texture.
    pub image: Option<ImageShape>,
    pub sampler: Option<Sampler>,
    /// What an acceleration structure holds.
    #[serde(default)]
    pub instances: Vec<Instance>,
    /// The pointers in a buffer. Each is the offset of a 64-bit number, and the name of the buffer
    /// whose device address the runner adds to that number.
    #[serde(default)]
    pub pointers: Vec<(usize, String)>,
}

/// A register of Direct3D's. In JSON, `register(t3, space1)` may be written `["t", 1, 3]`.
#[derive(Serialize, Deserialize, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Register {
    pub class: RegisterClass,
    pub space: u32,
    pub number: u32,
}

#[derive(Serialize, Deserialize, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RegisterClass {
    /// A constant buffer view.
    #[default]
    #[serde(rename = "b")]
    Cbv,
    /// A shader resource view, which is read-only.
    #[serde(rename = "t")]
    Srv,
    /// An unordered access view, which is writable.
    #[serde(rename = "u")]
    Uav,
    #[serde(rename = "s")]
    Sampler,
}

/// `gpu-run --translate` has no job to tell it the bindings, so it computes them from the
/// registers. All are in set 0. Each space has five blocks of bindings: one for each class of
/// register, and the last for the counters of UAVs.
impl Register {
    /// Returns the binding that `gpu-run --translate` gives to the resource in this register.
    pub fn fixed_binding(self) -> u32 {
        let block = match self.class {
            RegisterClass::Cbv => 0,
            RegisterClass::Srv => 1,
            RegisterClass::Uav => 2,
            RegisterClass::Sampler => 3,
        };
        self.binding_in_block(block)
    }

    /// Returns the binding that `gpu-run --translate` gives to the counter of this register's UAV.
    pub fn fixed_counter_binding(self) -> u32 {
        const COUNTER_BLOCK: u32 = 4;
        self.binding_in_block(COUNTER_BLOCK)
    }

    fn binding_in_block(self, block: u32) -> u32 {
        const BLOCKS_IN_SPACE: u32 = 5;
        const BINDINGS_IN_BLOCK: u32 = 128;
        (self.space * BLOCKS_IN_SPACE + block) * BINDINGS_IN_BLOCK + self.number
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let letter = match self.class {
            RegisterClass::Cbv => 'b',
            RegisterClass::Srv => 't',
            RegisterClass::Uav => 'u',
            RegisterClass::Sampler => 's',
        };
        write!(f, "{letter}{}, space{}", self.number, self.space)
    }
}

/// The dimensions of a texture. Its bytes are packed tightly, one mip level after another, and each
/// level holds all its layers.
#[derive(Serialize, Deserialize, Clone, Copy)]
#[serde(default)]
pub struct ImageShape {
    /// A `VkImageViewType`.
    pub view: i32,
    pub width: u32,
    pub height: u32,
    pub depth: u32,
    /// The number of array layers. Each face of a cube counts as a layer.
    pub layers: u32,
    /// The number of mip levels.
    pub mips: u32,
    /// The size of one texel in bytes.
    pub texel_size: u32,
}

impl Default for ImageShape {
    /// Returns the shape of a 2D texture of one `float4`.
    fn default() -> Self {
        ImageShape {
            view: IMAGE_VIEW_TYPE_2D,
            width: 1,
            height: 1,
            depth: 1,
            layers: 1,
            mips: 1,
            texel_size: 16,
        }
    }
}

impl ImageShape {
    /// Returns the width, the height and the depth of a mip level.
    pub fn mip_extent(&self, mip: u32) -> [u32; 3] {
        [self.width, self.height, self.depth].map(|extent| (extent >> mip).max(1))
    }

    /// Returns the size in bytes of a mip level, with all its layers.
    pub fn mip_size(&self, mip: u32) -> usize {
        let [width, height, depth] = self.mip_extent(mip);
        (width * height * depth * self.layers * self.texel_size) as usize
    }

    /// Returns the number of bytes that come before a mip level.
    pub fn mip_offset(&self, mip: u32) -> usize {
        (0..mip).map(|earlier| self.mip_size(earlier)).sum()
    }

    /// Returns the size in bytes of the whole texture.
    pub fn size(&self) -> usize {
        self.mip_offset(self.mips)
    }
}

/// The state of a sampler. It always takes the nearest mip level.
#[derive(Serialize, Deserialize, Default, Clone)]
pub struct Sampler {
    /// A `VkFilter`.
    pub min_filter: i32,
    /// A `VkFilter`.
    pub mag_filter: i32,
    /// The `VkSamplerAddressMode` of all three axes.
    pub address: i32,
    /// A `VkCompareOp`. With `VK_COMPARE_OP_NEVER`, which is 0, the sampler does not compare.
    pub compare: i32,
    pub min_lod: f32,
    pub max_lod: f32,
    pub lod_bias: f32,
}

/// One instance in a top-level acceleration structure.
#[derive(Serialize, Deserialize, Clone)]
pub struct Instance {
    /// The matrix from object space to world space, as three rows of four floats.
    pub transform: Bytes,
    /// What `InstanceID()` returns. It has 24 bits.
    pub id: u32,
    /// A ray misses the instance unless the ray's mask shares a bit with this one.
    pub mask: u8,
    /// What the instance adds to the index into the table of hit groups. It has 24 bits.
    pub hit_group: u32,
    /// A `VkGeometryInstanceFlagsKHR`.
    pub flags: u8,
    pub geometries: Vec<Geometry>,
}

/// The triangles or the axis-aligned boxes of one geometry of an instance.
#[derive(Serialize, Deserialize, Clone)]
pub struct Geometry {
    /// Whether `data` holds boxes of six floats. Otherwise it holds triangles of nine floats.
    pub is_procedural: bool,
    /// Whether hits are accepted without running an any-hit shader.
    pub is_opaque: bool,
    pub data: Bytes,
}

/// The attachments, the vertices and the fixed-function state of a draw.
#[derive(Serialize, Deserialize, Clone)]
#[serde(default)]
pub struct Draw {
    /// The name under which the runner prints the colour targets, which start as zeros.
    pub target: String,
    /// The `VkFormat` of each colour target.
    pub target_formats: Vec<i32>,
    pub target_image: ImageShape,
    /// The number of samples in a pixel. The runner prints the mean of each pixel's samples.
    pub samples: u32,
    /// The initial contents of the depth buffer, if there is one. A pixel passes the depth test if
    /// its depth is less than the buffer's.
    pub depth: Option<Bytes>,
    /// Whether there is a stencil buffer. It starts as zeros, and takes the reference value of each
    /// pixel that is drawn.
    pub has_stencil: bool,
    /// The number of viewports, which cut the target into columns of equal width.
    pub viewports: u32,
    /// Whether the draw uses multiview, with one view for each layer of the target.
    pub has_views: bool,
    /// The contents of the vertex buffer.
    pub vertices: Bytes,
    /// The size of one vertex in bytes.
    pub stride: u32,
    /// The number of vertices to draw.
    pub count: u32,
    /// The number of instances to draw.
    pub instances: u32,
    /// The attributes of a vertex. The index of each is its location.
    pub attributes: Vec<VertexAttribute>,
    /// A `VkPrimitiveTopology`.
    pub topology: i32,
    /// The number of control points in a patch, for tessellation.
    pub control_points: u32,
}

impl Default for Draw {
    /// Returns a draw of one triangle on one `float4` target.
    fn default() -> Self {
        Draw {
            target: "target".into(),
            target_formats: vec![FORMAT_R32G32B32A32_SFLOAT],
            target_image: ImageShape::default(),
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
            topology: TOPOLOGY_TRIANGLE_LIST,
            control_points: 3,
        }
    }
}

/// One input of a vertex shader. In JSON it may be written as a list: `["COLOR", 109, 16]`.
#[derive(Serialize, Deserialize, Clone)]
pub struct VertexAttribute {
    /// The semantic by which a DXIL shader finds the attribute.
    pub semantic: String,
    /// A `VkFormat`.
    pub format: i32,
    /// The attribute's offset in a vertex, in bytes.
    pub offset: u32,
}

/// The shader tables of a ray tracing pipeline: ray generation, miss, hit and callable.
#[derive(Serialize, Deserialize, Clone)]
pub struct ShaderTables(pub [Vec<ShaderRecord>; 4]);

/// One entry of a shader table.
#[derive(Serialize, Deserialize, Clone)]
pub struct ShaderRecord {
    /// Indices into the job's shaders. Only a hit group has more than one.
    pub shaders: Vec<u32>,
    /// The record's own data. A DXIL shader reads it as the constant buffer in `b0, space1`.
    pub data: Bytes,
}
