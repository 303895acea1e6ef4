//! Makes the job for one run of a shader, in which every resource is filled with random values.

use std::collections::BTreeMap;

use measure::job::{ImageShape, Job, Resource, Sampler};
use rspirv::spirv::Dim;

use crate::interface::{
    Binding, BufferLayout, ImageType, Interface, ResourceType, Stage, WordType,
};
use crate::values::{UNBOUNDED_ARRAY_LENGTH, ValueGenerator};
use crate::{raster, vulkan};

/// The thread groups of a dispatch.
const GROUPS: [u32; 3] = [2, 2, 1];

/// The runner has room for this many bytes of push constants.
const MAX_PUSH_CONSTANTS_SIZE: usize = 256;

/// The number of words in a buffer whose size the shader does not fix.
const BUFFER_WORDS: usize = 4096;

/// The number of mip levels of a read-only texture.
const MIP_LEVELS: u32 = 3;

/// Everything that one run starts from.
pub struct Inputs {
    /// The job for the runner, which still lacks its shaders.
    pub job: Job,
    /// Each resource or attachment that the shader may write, by the name that the runner prints.
    pub writable: BTreeMap<String, WritableData>,
}

/// The words of something that a shader may write. An array's elements follow one another.
pub struct WritableData {
    pub word_types: Vec<WordType>,
    pub initial_bytes: Vec<u8>,
}

impl Inputs {
    pub fn new(interface: &Interface, stage: Stage, mut values: ValueGenerator) -> Inputs {
        let mut inputs = Inputs {
            job: Job {
                groups: GROUPS,
                ..Job::default()
            },
            writable: BTreeMap::new(),
        };
        for (&(set, number), binding) in &interface.bindings {
            inputs.add_resource(set, number, binding, &mut values);
        }

        let mut push_constants = values.fill(&interface.push_constants.fixed);
        push_constants.0.truncate(MAX_PUSH_CONSTANTS_SIZE);
        inputs.job.push_constants = push_constants;

        if stage == Stage::Pixel {
            let draw = raster::make_draw(interface, &mut values, &mut inputs.writable);
            inputs.job.draw = Some(draw);
        }
        inputs
    }

    /// Adds the resource for a descriptor set and a binding number to the job, and fills it.
    fn add_resource(
        &mut self,
        set: u32,
        number: u32,
        binding: &Binding,
        values: &mut ValueGenerator,
    ) {
        let mut resource = Resource {
            name: format!("{} ({set}.{number})", binding.name),
            descriptor: descriptor_type(&binding.ty),
            set,
            binding: number,
            // The runner ignores this for a type of descriptor that has no sampler.
            sampler: Some(sampler_state(binding)),
            ..Resource::default()
        };

        // Find the words of one element of the descriptor array.
        let word_types = match &binding.ty {
            ResourceType::Sampler => Vec::new(),
            ResourceType::ConstantBuffer(layout) => layout.fixed.clone(),
            ResourceType::StorageBuffer(layout) => storage_buffer_words(layout),
            ResourceType::Image(image) => {
                let (format, channels) = image_format(image, binding);
                resource.format = format;
                resource.image = texture_shape(image, channels);
                let word_count = match resource.image {
                    Some(shape) => shape.size() / 4,
                    None => BUFFER_WORDS,
                };
                vec![image.channel_type; word_count]
            }
        };

        let value_types = if values.puts_floats_in_raw_data && holds_raw_data(&binding.ty) {
            &vec![WordType::Float; word_types.len()]
        } else {
            &word_types
        };
        for _ in 0..binding.count.unwrap_or(UNBOUNDED_ARRAY_LENGTH) {
            resource.elements.push(values.fill(value_types));
        }

        if may_be_written(&binding.ty) {
            let mut initial_bytes = Vec::new();
            for element in &resource.elements {
                initial_bytes.extend_from_slice(element);
            }
            let data = WritableData {
                word_types: word_types.repeat(resource.elements.len()),
                initial_bytes,
            };
            self.writable.insert(resource.name.clone(), data);
        }
        self.job.resources.push(resource);
    }
}

/// Returns a resource's `VkDescriptorType`.
fn descriptor_type(ty: &ResourceType) -> i32 {
    match ty {
        ResourceType::Sampler => vulkan::SAMPLER,
        ResourceType::ConstantBuffer(_) => vulkan::UNIFORM_BUFFER,
        ResourceType::StorageBuffer(_) => vulkan::STORAGE_BUFFER,
        ResourceType::Image(image) if image.has_sampler => vulkan::COMBINED_IMAGE_SAMPLER,
        ResourceType::Image(image) => match (image.dim, image.is_writable) {
            (Dim::DimBuffer, false) => vulkan::UNIFORM_TEXEL_BUFFER,
            (Dim::DimBuffer, true) => vulkan::STORAGE_TEXEL_BUFFER,
            (_, false) => vulkan::SAMPLED_IMAGE,
            (_, true) => vulkan::STORAGE_IMAGE,
        },
    }
}

/// Every storage buffer counts as writable, even one that the shader only reads.
fn may_be_written(ty: &ResourceType) -> bool {
    match ty {
        ResourceType::StorageBuffer(_) => true,
        ResourceType::Image(image) => image.is_writable,
        ResourceType::ConstantBuffer(_) | ResourceType::Sampler => false,
    }
}

/// Returns whether a resource holds only `uint`s, as a byte address buffer does.
fn holds_raw_data(ty: &ResourceType) -> bool {
    match ty {
        ResourceType::StorageBuffer(layout) => layout.element == [WordType::Unsigned],
        ResourceType::Image(image) => image.channel_type == WordType::Unsigned,
        ResourceType::ConstantBuffer(_) | ResourceType::Sampler => false,
    }
}

/// Returns the words of a buffer that has enough whole elements to fill [`BUFFER_WORDS`].
fn storage_buffer_words(layout: &BufferLayout) -> Vec<WordType> {
    let mut words = layout.fixed.clone();
    if !layout.element.is_empty() {
        let element_count = BUFFER_WORDS.div_ceil(layout.element.len());
        words.extend(layout.element.repeat(element_count));
    }
    words
}

fn sampler_state(binding: &Binding) -> Sampler {
    let compare = if binding.is_in_comparison {
        vulkan::COMPARE_OP_LESS
    } else {
        vulkan::COMPARE_OP_NEVER
    };
    Sampler {
        min_filter: vulkan::FILTER_LINEAR,
        mag_filter: vulkan::FILTER_LINEAR,
        address: vulkan::ADDRESS_MODE_REPEAT,
        compare,
        max_lod: 16.0,
        ..Sampler::default()
    }
}

/// Returns an image's `VkFormat` and its number of channels. A comparison needs a depth format.
fn image_format(image: &ImageType, binding: &Binding) -> (i32, u32) {
    if binding.is_in_comparison {
        return (vulkan::FORMAT_D32_SFLOAT, 1);
    }
    (
        vulkan::format(image.channel_type, image.channels),
        image.channels,
    )
}

/// Chooses the size of a texture. Returns `None` for a typed buffer.
fn texture_shape(image: &ImageType, channels: u32) -> Option<ImageShape> {
    let (view, [width, height, depth], layers) = match (image.dim, image.is_arrayed) {
        (Dim::DimBuffer, _) => return None,
        (Dim::Dim1D, false) => (vulkan::VIEW_1D, [32, 1, 1], 1),
        (Dim::Dim1D, true) => (vulkan::VIEW_1D_ARRAY, [32, 1, 1], 4),
        (Dim::Dim3D, _) => (vulkan::VIEW_3D, [8, 8, 8], 1),
        (Dim::DimCube, false) => (vulkan::VIEW_CUBE, [8, 8, 1], 6),
        (Dim::DimCube, true) => (vulkan::VIEW_CUBE_ARRAY, [8, 8, 1], 12),
        (_, false) => (vulkan::VIEW_2D, [32, 32, 1], 1),
        (_, true) => (vulkan::VIEW_2D_ARRAY, [16, 16, 1], 4),
    };
    Some(ImageShape {
        view,
        width,
        height,
        depth,
        layers,
        mips: if image.is_writable { 1 } else { MIP_LEVELS },
        texel_size: 4 * channels,
    })
}
