//! Fills everything that a shader reads with values from a seed.

use std::collections::BTreeMap;
use std::ops::Range;

use half::f16;
use measure::job::{Bytes, Draw, Image, Job, Resource, Sampler};
use rspirv::spirv::Dim;

use crate::interface::{Binding, Interface, Kind, Layout, Picture, Shape};

/// The ranges of each seed's floats and integers. Integers are small, because most are counts, sizes and indices.
pub const SEEDS: [(Range<f32>, Range<u32>); 4] = [
    (0.0..1.0, 0..4),
    (0.0..1.0, 8..32),
    (-1.0..2.0, 0..2),
    (0.0..4.0, 1..64),
];

/// The descriptors that an unbounded array gets. No integer is then larger.
const UNBOUNDED: u32 = 4;
const TEXTURE: u32 = 32;
const TARGET: u32 = 16;
const BUFFER_WORDS: usize = 4096;

/// The words of something that the shader may write, and what they start as.
pub struct Writable {
    pub kinds: Vec<Kind>,
    pub before: Vec<u8>,
}

pub struct Inputs {
    /// It lacks its shaders.
    pub job: Job,
    /// By the runner's names, with all of an array's elements in a row.
    pub writable: BTreeMap<String, Writable>,
    values: fastrand::Rng,
    /// If there is one, each float is moved by up to two parts in a million.
    nudges: Option<fastrand::Rng>,
    floats: Range<f32>,
    integers: Range<u32>,
    /// Whether buffers and textures of plain words, which often hold packed values, get the bits of floats.
    has_raw_floats: bool,
}

impl Inputs {
    pub fn new(interface: &Interface, is_pixel: bool, seed: usize, nudge: Option<u64>) -> Inputs {
        let (floats, mut integers) = SEEDS[seed].clone();
        if interface
            .bindings
            .values()
            .any(|binding| binding.count.is_none())
        {
            integers = integers.start.min(1)..integers.end.min(UNBOUNDED);
        }
        let mut inputs = Inputs {
            job: Job {
                groups: [2, 2, 1],
                ..Job::default()
            },
            writable: BTreeMap::new(),
            values: fastrand::Rng::with_seed(seed as u64),
            nudges: nudge.map(fastrand::Rng::with_seed),
            floats,
            integers,
            has_raw_floats: seed % 2 == 1,
        };
        for (&(set, number), binding) in &interface.bindings {
            let resource = inputs.resource(binding, format!("{} ({set}.{number})", binding.name));
            inputs.job.resources.push(Resource {
                set,
                binding: number,
                ..resource
            });
        }
        inputs.job.push_constants = inputs.fill(&interface.push_constants.head);
        inputs.job.push_constants.0.truncate(256);
        inputs.job.draw = is_pixel.then(|| inputs.draw(interface));
        inputs
    }

    fn float(&mut self) -> f32 {
        let value = self.floats.start + self.values.f32() * (self.floats.end - self.floats.start);
        value
            * (1.0
                + self
                    .nudges
                    .as_mut()
                    .map_or(0.0, |nudges| (nudges.f32() - 0.5) * 4e-6))
    }

    fn fill(&mut self, kinds: &[Kind]) -> Bytes {
        let word = |kind: &Kind| match kind {
            Kind::Float => self.float().to_bits(),
            Kind::Halves => [0, 16]
                .map(|shift| u32::from(f16::from_f32(self.float()).to_bits()) << shift)
                .iter()
                .sum(),
            Kind::Signed | Kind::Unsigned => self.values.u32(self.integers.clone()),
        };
        Bytes(kinds.iter().map(word).flat_map(u32::to_le_bytes).collect())
    }

    fn resource(&mut self, binding: &Binding, name: String) -> Resource {
        let (linear, repeat, less) = (1, 0, 1);
        let compare = if binding.compares { less } else { 0 };
        let sampler = Sampler {
            min_filter: linear,
            mag_filter: linear,
            address: repeat,
            compare,
            max_lod: 16.0,
            ..Sampler::default()
        };
        let mut resource = Resource {
            name,
            sampler: Some(sampler),
            ..Resource::default()
        };
        // The `VkDescriptorType`, and the words of one element.
        let (descriptor, kinds, is_writable) = match &binding.shape {
            Shape::Sampler => (0, Vec::new(), false),
            Shape::Constants(layout) => (6, layout.head.clone(), false),
            Shape::Storage(Layout { head, element }) => {
                let repeated = element
                    .iter()
                    .cycle()
                    .take(BUFFER_WORDS.next_multiple_of(element.len().max(1)));
                (7, head.iter().chain(repeated).copied().collect(), true)
            }
            &Shape::Picture(picture) => {
                let channels = if binding.compares {
                    1
                } else {
                    picture.channels
                };
                let depth = 126;
                resource.format = if binding.compares {
                    depth
                } else {
                    format(picture.kind, channels)
                };
                resource.image = image(picture, channels);
                let words = resource
                    .image
                    .map_or(BUFFER_WORDS, |image| image.offset(image.mips) / 4);
                let first = if picture.dim == Dim::DimBuffer { 4 } else { 2 };
                let descriptor = if picture.has_sampler {
                    1
                } else {
                    first + i32::from(picture.is_writable)
                };
                (descriptor, vec![picture.kind; words], picture.is_writable)
            }
        };
        let is_raw = match &binding.shape {
            Shape::Storage(layout) => layout.element == [Kind::Unsigned],
            Shape::Picture(picture) => picture.kind == Kind::Unsigned,
            _ => false,
        };
        let contents = if is_raw && self.has_raw_floats {
            vec![Kind::Float; kinds.len()]
        } else {
            kinds.clone()
        };
        resource.descriptor = descriptor;
        resource.elements = (0..binding.count.unwrap_or(UNBOUNDED))
            .map(|_| self.fill(&contents))
            .collect();
        if is_writable {
            let before = resource
                .elements
                .iter()
                .flat_map(|element| element.0.clone())
                .collect();
            self.writable.insert(
                resource.name.clone(),
                Writable {
                    kinds: kinds.repeat(resource.elements.len()),
                    before,
                },
            );
        }
        resource
    }

    fn draw(&mut self, interface: &Interface) -> Draw {
        let (rows, pixels) = (dense(&interface.inputs), (TARGET * TARGET) as usize);
        let targets: Vec<Kind> = dense(&interface.outputs).iter().map(|row| row[0]).collect();
        let kinds: Vec<Kind> = targets
            .iter()
            .flat_map(|&kind| vec![kind; 4 * pixels])
            .collect();
        let far = 1f32.to_le_bytes().repeat(pixels);
        self.writable.insert(
            "target".into(),
            Writable {
                before: vec![0; 4 * kinds.len()],
                kinds,
            },
        );
        self.writable.insert(
            "depth".into(),
            Writable {
                before: far.clone(),
                kinds: vec![Kind::Float; pixels],
            },
        );
        Draw {
            target_formats: targets.iter().map(|&kind| format(kind, 4)).collect(),
            target_image: Image {
                width: TARGET,
                height: TARGET,
                ..Image::default()
            },
            depth: Some(Bytes(far)),
            vertices: self.fill(&rows.concat().repeat(3)),
            stride: 16 * rows.len() as u32,
            attributes: (0..)
                .zip(rows)
                .map(|(at, row)| (String::new(), format(row_kind(row), 4), 16 * at))
                .collect(),
            ..Draw::default()
        }
    }
}

/// A vertex shader that covers the target, in perspective, and passes each attribute to the same location.
pub fn vertex_shader(interface: &Interface) -> String {
    let (mut parameters, mut body) = (String::new(), String::new());
    for (at, row) in dense(&interface.inputs).into_iter().enumerate() {
        let name = if row_kind(row) == Kind::Float {
            "float4"
        } else {
            "uint4"
        };
        parameters += &format!(", {name} in{at} : IN{at}, out {name} out{at} : OUT{at}");
        body += &format!("out{at} = in{at}; ");
    }
    let position = "float4(float2(id >> 1, id & 1) * 4 - 1, 0.3 + 0.2 * id, 1) * (1 + 0.25 * id)";
    format!(
        "float4 main(uint id : SV_VertexID{parameters}) : SV_Position {{ {body}return {position}; }}"
    )
}

/// Each location up to the last that is used.
fn dense(rows: &BTreeMap<u32, [Kind; 4]>) -> Vec<[Kind; 4]> {
    let count = rows.keys().last().map_or(0, |last| last + 1);
    (0..count)
        .map(|location| rows.get(&location).copied().unwrap_or([Kind::Float; 4]))
        .collect()
}

/// A location that holds an integer is not interpolated, so it can pass as bits.
fn row_kind(row: [Kind; 4]) -> Kind {
    if row == [Kind::Float; 4] {
        Kind::Float
    } else {
        Kind::Unsigned
    }
}

/// The `VkFormat` with 32 bits in each channel.
fn format(kind: Kind, channels: u32) -> i32 {
    let first = match kind {
        Kind::Unsigned => 98,
        Kind::Signed => 99,
        Kind::Float | Kind::Halves => 100,
    };
    first + 3 * (channels as i32 - 1)
}

fn image(picture: Picture, channels: u32) -> Option<Image> {
    // The `VkImageViewType`, the size and the layers.
    let (view, [width, height, depth], layers) = match (picture.dim, picture.is_arrayed) {
        (Dim::DimBuffer, _) => return None,
        (Dim::Dim1D, false) => (0, [TEXTURE, 1, 1], 1),
        (Dim::Dim1D, true) => (4, [TEXTURE, 1, 1], 4),
        (Dim::Dim3D, _) => (2, [8; 3], 1),
        (Dim::DimCube, false) => (3, [8, 8, 1], 6),
        (Dim::DimCube, true) => (6, [8, 8, 1], 12),
        (_, false) => (1, [TEXTURE, TEXTURE, 1], 1),
        (_, true) => (5, [TEXTURE / 2, TEXTURE / 2, 1], 4),
    };
    let mips = if picture.is_writable { 1 } else { 3 };
    Some(Image {
        view,
        width,
        height,
        depth,
        layers,
        mips,
        texel_size: 4 * channels,
    })
}
