//! Creates the resources of a job, and binds them for its pipeline.
//!
//! A Vulkan shader finds a resource through a descriptor, at a binding of a descriptor set. The
//! steps are:
//!
//! 1. Describe the bindings of each set, and make a pipeline layout of those set layouts.
//! 2. Allocate the sets from a pool.
//! 3. Create each element of each resource, and write its descriptor into its set.
//! 4. Record the commands that bind the sets and the push constants.

use anyhow::{Context, Result};
use ash::vk::{self, DescriptorType};

use crate::acceleration_structure;
use crate::gpu::{Buffer, Gpu};
use crate::job::{Job, Resource, Sampler};
use crate::outputs::Outputs;
use crate::texture::{IMAGE_LAYOUT, Texture};

/// The room for push constants in every pipeline layout, in bytes.
const PUSH_CONSTANTS_SIZE: u32 = 256;

/// Direct3D rounds the size of a constant buffer up to a multiple of this many bytes.
const CONSTANT_BUFFER_GRANULARITY: usize = 256;

// The size of the descriptor pool, which is more than any job needs.
const POOL_SETS: u32 = 32;
const POOL_DESCRIPTORS_OF_EACH_TYPE: u32 = 1024;

const DESCRIPTOR_TYPES: [DescriptorType; 9] = [
    DescriptorType::SAMPLER,
    DescriptorType::COMBINED_IMAGE_SAMPLER,
    DescriptorType::SAMPLED_IMAGE,
    DescriptorType::STORAGE_IMAGE,
    DescriptorType::UNIFORM_TEXEL_BUFFER,
    DescriptorType::STORAGE_TEXEL_BUFFER,
    DescriptorType::UNIFORM_BUFFER,
    DescriptorType::STORAGE_BUFFER,
    DescriptorType::ACCELERATION_STRUCTURE_KHR,
];

/// Records the commands that fill and bind a job's resources and push constants. Adds each buffer
/// and texture to `outputs`, and returns the layout that the pipeline must have.
pub fn bind_resources(
    gpu: &Gpu,
    job: &Job,
    bind_point: vk::PipelineBindPoint,
    outputs: &mut Outputs,
) -> Result<vk::PipelineLayout> {
    let device = &gpu.device;
    let set_layouts = create_set_layouts(gpu, job)?;
    let layout = create_pipeline_layout(gpu, &set_layouts)?;

    if !set_layouts.is_empty() {
        let sets = allocate_sets(gpu, &set_layouts)?;
        for resource in &job.resources {
            for index in 0..resource.elements.len() {
                let element = Element {
                    gpu,
                    resource,
                    index,
                    set: sets[resource.set as usize],
                };
                element.create(outputs)?;
            }
        }
        relocate_pointers(job, outputs)?;
        unsafe { device.cmd_bind_descriptor_sets(gpu.commands, bind_point, layout, 0, &sets, &[]) };
    }

    if !job.push_constants.is_empty() {
        let stages = vk::ShaderStageFlags::ALL;
        unsafe { device.cmd_push_constants(gpu.commands, layout, stages, 0, &job.push_constants) };
    }
    Ok(layout)
}

/// Creates a layout for each set from 0 to the last that the job uses. An unused set is empty.
fn create_set_layouts(gpu: &Gpu, job: &Job) -> Result<Vec<vk::DescriptorSetLayout>> {
    let Some(last_set) = job.resources.iter().map(|resource| resource.set).max() else {
        return Ok(Vec::new());
    };

    let mut layouts = Vec::new();
    for set in 0..=last_set {
        let mut bindings = Vec::new();
        for resource in job.resources.iter().filter(|resource| resource.set == set) {
            let binding = vk::DescriptorSetLayoutBinding::default()
                .binding(resource.binding)
                .descriptor_type(DescriptorType::from_raw(resource.descriptor))
                .descriptor_count(resource.elements.len() as u32)
                .stage_flags(vk::ShaderStageFlags::ALL);
            bindings.push(binding);

            // Vulkan has no counters, so the counter of a buffer is a buffer of its own.
            if let Some(counter_binding) = resource.counter_binding {
                let counter = binding
                    .binding(counter_binding)
                    .descriptor_type(DescriptorType::STORAGE_BUFFER);
                bindings.push(counter);
            }
        }
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        layouts.push(unsafe { gpu.device.create_descriptor_set_layout(&info, None)? });
    }
    Ok(layouts)
}

fn create_pipeline_layout(
    gpu: &Gpu,
    set_layouts: &[vk::DescriptorSetLayout],
) -> Result<vk::PipelineLayout> {
    let push_constants = [vk::PushConstantRange::default()
        .stage_flags(vk::ShaderStageFlags::ALL)
        .size(PUSH_CONSTANTS_SIZE)];
    let info = vk::PipelineLayoutCreateInfo::default()
        .set_layouts(set_layouts)
        .push_constant_ranges(&push_constants);
    Ok(unsafe { gpu.device.create_pipeline_layout(&info, None)? })
}

fn allocate_sets(
    gpu: &Gpu,
    set_layouts: &[vk::DescriptorSetLayout],
) -> Result<Vec<vk::DescriptorSet>> {
    let pool_sizes = DESCRIPTOR_TYPES.map(|ty| vk::DescriptorPoolSize {
        ty,
        descriptor_count: POOL_DESCRIPTORS_OF_EACH_TYPE,
    });
    let pool_info = vk::DescriptorPoolCreateInfo::default()
        .max_sets(POOL_SETS)
        .pool_sizes(&pool_sizes);
    let pool = unsafe { gpu.device.create_descriptor_pool(&pool_info, None)? };

    let info = vk::DescriptorSetAllocateInfo::default()
        .descriptor_pool(pool)
        .set_layouts(set_layouts);
    Ok(unsafe { gpu.device.allocate_descriptor_sets(&info)? })
}

/// Fills in the pointers from one buffer to another, once every buffer has an address.
fn relocate_pointers(job: &Job, outputs: &Outputs) -> Result<()> {
    for resource in &job.resources {
        for (offset, target) in &resource.pointers {
            let buffer = outputs.find_buffer(&resource.name)?;
            buffer.relocate(*offset, outputs.find_buffer(target)?);
        }
    }
    Ok(())
}

/// One element of a resource's descriptor array. A resource that is no array has one element.
struct Element<'a> {
    gpu: &'a Gpu,
    resource: &'a Resource,
    index: usize,
    /// The set that receives the element's descriptor.
    set: vk::DescriptorSet,
}

impl Element<'_> {
    /// Creates the element and its counter, if it has one, and writes their descriptors.
    fn create(&self, outputs: &mut Outputs) -> Result<()> {
        match self.descriptor_type() {
            DescriptorType::SAMPLER
            | DescriptorType::COMBINED_IMAGE_SAMPLER
            | DescriptorType::SAMPLED_IMAGE
            | DescriptorType::STORAGE_IMAGE => self.create_image_or_sampler(outputs)?,
            DescriptorType::ACCELERATION_STRUCTURE_KHR => self.create_acceleration_structure()?,
            DescriptorType::UNIFORM_TEXEL_BUFFER | DescriptorType::STORAGE_TEXEL_BUFFER => {
                self.create_texel_buffer(outputs)?
            }
            _ => self.create_buffer(outputs)?,
        }
        if let Some(binding) = self.resource.counter_binding {
            self.create_counter(binding, outputs)?;
        }
        Ok(())
    }

    /// Creates a texture, a sampler, or both for a combined image sampler.
    fn create_image_or_sampler(&self, outputs: &mut Outputs) -> Result<()> {
        let mut info = vk::DescriptorImageInfo::default().image_layout(IMAGE_LAYOUT);
        if let Some(state) = &self.resource.sampler {
            info = info.sampler(create_sampler(self.gpu, state)?);
        }

        if self.descriptor_type() != DescriptorType::SAMPLER {
            let usage = match self.descriptor_type() {
                DescriptorType::STORAGE_IMAGE => vk::ImageUsageFlags::STORAGE,
                _ => vk::ImageUsageFlags::SAMPLED,
            };
            let shape = self.resource.image.context("a texture without a size")?;
            let texture = Texture::new(self.gpu, self.data(), shape, self.format(), usage)?;
            info = info.image_view(outputs.add_texture(&self.resource.name, texture));
        }
        self.apply(self.descriptor_write().image_info(&[info]));
        Ok(())
    }

    fn create_acceleration_structure(&self) -> Result<()> {
        let structure = acceleration_structure::build(self.gpu, &self.resource.instances)?;
        let structures = [structure];
        let mut extension = vk::WriteDescriptorSetAccelerationStructureKHR::default()
            .acceleration_structures(&structures);
        // The other kinds of write get their count from the slice that they are given.
        let write = self.descriptor_write().descriptor_count(1);
        self.apply(write.push_next(&mut extension));
        Ok(())
    }

    /// Creates a `Buffer` or an `RWBuffer`, which shaders read through a view that has a format.
    fn create_texel_buffer(&self, outputs: &mut Outputs) -> Result<()> {
        let buffer = self.gpu.create_buffer(self.data())?;
        outputs.add_buffer(&self.resource.name, buffer);

        let info = vk::BufferViewCreateInfo::default()
            .buffer(buffer.handle)
            .format(self.format())
            .range(vk::WHOLE_SIZE);
        let view = unsafe { self.gpu.device.create_buffer_view(&info, None)? };
        self.apply(self.descriptor_write().texel_buffer_view(&[view]));
        Ok(())
    }

    /// Creates a constant, structured or byte address buffer.
    fn create_buffer(&self, outputs: &mut Outputs) -> Result<()> {
        let data = self.data();
        let buffer = if self.descriptor_type() == DescriptorType::UNIFORM_BUFFER {
            let size = data.len().next_multiple_of(CONSTANT_BUFFER_GRANULARITY);
            self.gpu.create_padded_buffer(data, size)?
        } else {
            self.gpu.create_buffer(data)?
        };
        outputs.add_buffer(&self.resource.name, buffer);
        self.apply(self.descriptor_write().buffer_info(&[whole_range(buffer)]));
        Ok(())
    }

    /// Creates the counter of a structured buffer, which starts at 0.
    fn create_counter(&self, binding: u32, outputs: &mut Outputs) -> Result<()> {
        let counter = self.gpu.create_buffer(&0_u32.to_le_bytes())?;
        outputs.add_buffer(&format!("{}.counter", self.resource.name), counter);

        let write = self
            .descriptor_write()
            .dst_binding(binding)
            .descriptor_type(DescriptorType::STORAGE_BUFFER);
        self.apply(write.buffer_info(&[whole_range(counter)]));
        Ok(())
    }

    /// Returns a write to the element's descriptor, which does not yet say what to write.
    fn descriptor_write(&self) -> vk::WriteDescriptorSet<'static> {
        vk::WriteDescriptorSet::default()
            .dst_set(self.set)
            .dst_binding(self.resource.binding)
            .dst_array_element(self.index as u32)
            .descriptor_type(self.descriptor_type())
    }

    fn apply(&self, write: vk::WriteDescriptorSet) {
        unsafe { self.gpu.device.update_descriptor_sets(&[write], &[]) }
    }

    fn descriptor_type(&self) -> DescriptorType {
        DescriptorType::from_raw(self.resource.descriptor)
    }

    fn format(&self) -> vk::Format {
        vk::Format::from_raw(self.resource.format)
    }

    fn data(&self) -> &[u8] {
        &self.resource.elements[self.index]
    }
}

fn whole_range(buffer: Buffer) -> vk::DescriptorBufferInfo {
    vk::DescriptorBufferInfo::default()
        .buffer(buffer.handle)
        .range(vk::WHOLE_SIZE)
}

fn create_sampler(gpu: &Gpu, state: &Sampler) -> Result<vk::Sampler> {
    let address_mode = vk::SamplerAddressMode::from_raw(state.address);
    let compare_op = vk::CompareOp::from_raw(state.compare);
    let info = vk::SamplerCreateInfo::default()
        .min_filter(vk::Filter::from_raw(state.min_filter))
        .mag_filter(vk::Filter::from_raw(state.mag_filter))
        .address_mode_u(address_mode)
        .address_mode_v(address_mode)
        .address_mode_w(address_mode)
        .compare_enable(compare_op != vk::CompareOp::NEVER)
        .compare_op(compare_op)
        .min_lod(state.min_lod)
        .max_lod(state.max_lod)
        .mip_lod_bias(state.lod_bias);
    Ok(unsafe { gpu.device.create_sampler(&info, None)? })
}
