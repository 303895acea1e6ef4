//! Creates a job's resources and their descriptor sets.

use crate::gpu::{Buffer, Gpu};
use crate::job::{Job, Resource, Sampler};
use crate::scene;
use crate::texture::Texture;
use anyhow::{Context, Result};
use ash::vk::{self, DescriptorType as Type};

/// What the pipeline may write, to be read back afterwards.
#[derive(Default)]
pub struct Outputs {
    pub buffers: Vec<(String, Buffer)>,
    pub textures: Vec<Texture>,
}

impl Outputs {
    fn buffer(&self, name: &str) -> Result<Buffer> {
        Ok(self
            .buffers
            .iter()
            .find(|each| each.0 == name)
            .with_context(|| format!("no buffer is `{name}`"))?
            .1)
    }

    pub fn keep(&mut self, name: &str, texture: Texture) -> vk::ImageView {
        let view = texture.view;
        self.buffers.push((name.into(), texture.staging));
        self.textures.push(texture);
        view
    }
}

pub fn all(
    gpu: &Gpu,
    job: &Job,
    point: vk::PipelineBindPoint,
    outputs: &mut Outputs,
) -> Result<vk::PipelineLayout> {
    let device = &gpu.device;
    let mut layouts = Vec::new();
    for set in 0..job.resources.iter().map(|r| r.set + 1).max().unwrap_or(0) {
        let mut bindings = Vec::new();
        for r in job.resources.iter().filter(|r| r.set == set) {
            let binding = vk::DescriptorSetLayoutBinding::default()
                .descriptor_count(r.elements.len() as u32)
                .stage_flags(vk::ShaderStageFlags::ALL);
            bindings.push(
                binding
                    .binding(r.binding)
                    .descriptor_type(Type::from_raw(r.descriptor)),
            );
            bindings.extend(
                r.counter_binding
                    .map(|c| binding.binding(c).descriptor_type(Type::STORAGE_BUFFER)),
            );
        }
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        layouts.push(unsafe { device.create_descriptor_set_layout(&info, None)? });
    }
    let push = [vk::PushConstantRange::default()
        .stage_flags(vk::ShaderStageFlags::ALL)
        .size(256)];
    let info = vk::PipelineLayoutCreateInfo::default()
        .set_layouts(&layouts)
        .push_constant_ranges(&push);
    let layout = unsafe { device.create_pipeline_layout(&info, None)? };

    if !layouts.is_empty() {
        let kinds = (0..8)
            .map(Type::from_raw)
            .chain([Type::ACCELERATION_STRUCTURE_KHR]);
        let sizes: Vec<_> = kinds
            .map(|ty| vk::DescriptorPoolSize {
                ty,
                descriptor_count: 1024,
            })
            .collect();
        let info = vk::DescriptorPoolCreateInfo::default()
            .max_sets(32)
            .pool_sizes(&sizes);
        let pool = unsafe { device.create_descriptor_pool(&info, None)? };
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(pool)
            .set_layouts(&layouts);
        let sets = unsafe { device.allocate_descriptor_sets(&info)? };
        for resource in &job.resources {
            for index in 0..resource.elements.len() {
                element(gpu, resource, index, sets[resource.set as usize], outputs)?;
            }
        }
        for resource in &job.resources {
            for (offset, target) in &resource.pointers {
                outputs
                    .buffer(&resource.name)?
                    .add(*offset, outputs.buffer(target)?.address);
            }
        }
        unsafe { device.cmd_bind_descriptor_sets(gpu.commands, point, layout, 0, &sets, &[]) };
    }
    if !job.push_constants.0.is_empty() {
        unsafe {
            device.cmd_push_constants(
                gpu.commands,
                layout,
                vk::ShaderStageFlags::ALL,
                0,
                &job.push_constants.0,
            )
        };
    }
    Ok(layout)
}

fn element(
    gpu: &Gpu,
    r: &Resource,
    index: usize,
    set: vk::DescriptorSet,
    outputs: &mut Outputs,
) -> Result<()> {
    let (kind, format, data) = (
        Type::from_raw(r.descriptor),
        vk::Format::from_raw(r.format),
        &r.elements[index].0,
    );
    let write = vk::WriteDescriptorSet::default()
        .dst_set(set)
        .dst_binding(r.binding)
        .dst_array_element(index as u32)
        .descriptor_type(kind);
    let update =
        |write: vk::WriteDescriptorSet| unsafe { gpu.device.update_descriptor_sets(&[write], &[]) };
    let whole = |buffer: Buffer| {
        [vk::DescriptorBufferInfo::default()
            .buffer(buffer.handle)
            .range(vk::WHOLE_SIZE)]
    };

    match kind {
        Type::SAMPLER
        | Type::COMBINED_IMAGE_SAMPLER
        | Type::SAMPLED_IMAGE
        | Type::STORAGE_IMAGE => {
            let mut info =
                vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL);
            if let Some(state) = &r.sampler {
                info = info.sampler(sampler(gpu, state)?);
            }
            if kind != Type::SAMPLER {
                let usage = if kind == Type::STORAGE_IMAGE {
                    vk::ImageUsageFlags::STORAGE
                } else {
                    vk::ImageUsageFlags::SAMPLED
                };
                let texture = Texture::new(
                    gpu,
                    data,
                    r.image.context("a texture without a size")?,
                    format,
                    usage,
                )?;
                info = info.image_view(outputs.keep(&r.name, texture));
            }
            update(write.image_info(&[info]));
        }
        Type::ACCELERATION_STRUCTURE_KHR => {
            let scene = [scene::build(gpu, &r.instances)?];
            let mut info = vk::WriteDescriptorSetAccelerationStructureKHR::default()
                .acceleration_structures(&scene);
            update(write.descriptor_count(1).push_next(&mut info));
        }
        _ => {
            // Direct3D rounds constant buffers up to 256 bytes.
            let min_size = if kind == Type::UNIFORM_BUFFER {
                data.len().next_multiple_of(256)
            } else {
                4
            };
            let buffer = gpu.buffer(data, min_size)?;
            outputs.buffers.push((r.name.clone(), buffer));
            if matches!(
                kind,
                Type::UNIFORM_TEXEL_BUFFER | Type::STORAGE_TEXEL_BUFFER
            ) {
                let info = vk::BufferViewCreateInfo::default()
                    .buffer(buffer.handle)
                    .format(format)
                    .range(vk::WHOLE_SIZE);
                update(
                    write.texel_buffer_view(&[unsafe {
                        gpu.device.create_buffer_view(&info, None)?
                    }]),
                );
            } else {
                update(write.buffer_info(&whole(buffer)));
            }
        }
    }
    if let Some(binding) = r.counter_binding {
        let counter = gpu.buffer(&[0; 4], 4)?;
        outputs
            .buffers
            .push((format!("{}.counter", r.name), counter));
        update(
            write
                .dst_binding(binding)
                .descriptor_type(Type::STORAGE_BUFFER)
                .buffer_info(&whole(counter)),
        );
    }
    Ok(())
}

fn sampler(gpu: &Gpu, state: &Sampler) -> Result<vk::Sampler> {
    let address = vk::SamplerAddressMode::from_raw(state.address);
    let info = vk::SamplerCreateInfo::default()
        .min_filter(vk::Filter::from_raw(state.min_filter))
        .mag_filter(vk::Filter::from_raw(state.mag_filter))
        .address_mode_u(address)
        .address_mode_v(address)
        .address_mode_w(address)
        .compare_enable(state.compare != 0)
        .compare_op(vk::CompareOp::from_raw(state.compare))
        .min_lod(state.min_lod)
        .max_lod(state.max_lod)
        .mip_lod_bias(state.lod_bias);
    Ok(unsafe { gpu.device.create_sampler(&info, None)? })
}
