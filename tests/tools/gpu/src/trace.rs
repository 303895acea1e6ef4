//! Builds a ray tracing pipeline and its shader tables, and launches the rays.

use crate::gpu::Gpu;
use crate::job::{Record, Trace};
use anyhow::Result;
use ash::khr::ray_tracing_pipeline;
use ash::vk::{self, RayTracingShaderGroupTypeKHR as Kind, ShaderStageFlags as Stage};

/// The size of a group's handle, which Vulkan fixes.
const HANDLE: usize = 32;
/// The room for a record's data.
pub const RECORD_WORDS: u32 = 56;
const STRIDE: usize = HANDLE + 4 * RECORD_WORDS as usize;
const DEEPEST_RECURSION: u32 = 4;

fn group(
    record: &Record,
    stages: &[vk::PipelineShaderStageCreateInfo],
) -> vk::RayTracingShaderGroupCreateInfoKHR<'static> {
    let find = |wanted: Stage| {
        let found = record
            .shaders
            .iter()
            .find(|&&index| wanted.contains(stages[index as usize].stage));
        found.copied().unwrap_or(vk::SHADER_UNUSED_KHR)
    };
    let (general, intersection) = (
        find(Stage::RAYGEN_KHR | Stage::MISS_KHR | Stage::CALLABLE_KHR),
        find(Stage::INTERSECTION_KHR),
    );
    let kind = match (general, intersection) {
        (vk::SHADER_UNUSED_KHR, vk::SHADER_UNUSED_KHR) => Kind::TRIANGLES_HIT_GROUP,
        (vk::SHADER_UNUSED_KHR, _) => Kind::PROCEDURAL_HIT_GROUP,
        _ => Kind::GENERAL,
    };
    vk::RayTracingShaderGroupCreateInfoKHR::default()
        .ty(kind)
        .general_shader(general)
        .closest_hit_shader(find(Stage::CLOSEST_HIT_KHR))
        .any_hit_shader(find(Stage::ANY_HIT_KHR))
        .intersection_shader(intersection)
}

pub fn record(
    gpu: &Gpu,
    Trace(tables): &Trace,
    [width, height, depth]: [u32; 3],
    stages: &[vk::PipelineShaderStageCreateInfo],
    layout: vk::PipelineLayout,
) -> Result<()> {
    let api = ray_tracing_pipeline::Device::new(&gpu.instance, &gpu.device);
    let groups: Vec<_> = tables
        .iter()
        .flatten()
        .map(|record| group(record, stages))
        .collect();
    let info = vk::RayTracingPipelineCreateInfoKHR::default()
        .stages(stages)
        .groups(&groups)
        .max_pipeline_ray_recursion_depth(DEEPEST_RECURSION)
        .layout(layout);
    let created = unsafe {
        api.create_ray_tracing_pipelines(Default::default(), Default::default(), &[info], None)
    };
    let pipeline = created.map_err(|error| error.1)?[0];
    let handles = unsafe {
        api.get_ray_tracing_shader_group_handles(
            pipeline,
            0,
            groups.len() as u32,
            groups.len() * HANDLE,
        )?
    };

    let (mut handles, mut regions) = (handles.chunks(HANDLE), Vec::new());
    for table in tables {
        let mut bytes = Vec::new();
        for (record, handle) in table.iter().zip(&mut handles) {
            bytes.extend(
                handle
                    .iter()
                    .chain(&record.data.0)
                    .chain(std::iter::repeat(&0))
                    .take(STRIDE),
            );
        }
        let device_address = gpu.buffer(&bytes, 4)?.address;
        regions.push(vk::StridedDeviceAddressRegionKHR {
            device_address,
            stride: STRIDE as u64,
            size: bytes.len() as u64,
        });
    }
    gpu.barrier();
    unsafe {
        gpu.device.cmd_bind_pipeline(
            gpu.commands,
            vk::PipelineBindPoint::RAY_TRACING_KHR,
            pipeline,
        );
        api.cmd_trace_rays(
            gpu.commands,
            &regions[0],
            &regions[1],
            &regions[2],
            &regions[3],
            width,
            height,
            depth,
        );
    }
    Ok(())
}
