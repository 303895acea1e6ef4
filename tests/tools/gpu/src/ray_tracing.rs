//! Creates a ray tracing pipeline and its shader tables, and records the launch of the rays.
//!
//! The pipeline puts its shaders into groups, and the driver gives each group an opaque handle. A
//! shader table is a buffer of records, from which a ray picks the shaders to run. Here each record
//! has a group of its own, and all records have the same size:
//!
//! ```text
//! record: the group's handle (32 bytes), the record's data, zeros up to 256 bytes
//! ```

use anyhow::Result;
use ash::khr::ray_tracing_pipeline;
use ash::vk::{self, RayTracingShaderGroupTypeKHR as GroupType, ShaderStageFlags as Stage};

use crate::gpu::Gpu;
use crate::job::{ShaderRecord, ShaderTables};

/// The size of a group's handle in bytes, which Vulkan fixes.
const HANDLE_SIZE: usize = 32;

/// The room for a record's data, in words of four bytes.
pub const RECORD_DATA_WORDS: u32 = 56;

const RECORD_SIZE: usize = HANDLE_SIZE + 4 * RECORD_DATA_WORDS as usize;

/// How deeply calls of `TraceRay` may nest.
const MAX_RECURSION_DEPTH: u32 = 4;

/// Records a launch of `width * height * depth` threads of the ray generation shader.
pub fn record(
    gpu: &Gpu,
    ShaderTables(tables): &ShaderTables,
    [width, height, depth]: [u32; 3],
    stages: &[vk::PipelineShaderStageCreateInfo],
    layout: vk::PipelineLayout,
) -> Result<()> {
    let extension = ray_tracing_pipeline::Device::new(&gpu.instance, &gpu.device);
    let mut groups = Vec::new();
    for record in tables.iter().flatten() {
        groups.push(shader_group(record, stages));
    }
    let pipeline = create_pipeline(&extension, stages, &groups, layout)?;

    // The handles come in the order of the groups, which is the order of the records.
    let group_count = groups.len() as u32;
    let handles_size = groups.len() * HANDLE_SIZE;
    let handle_bytes = unsafe {
        extension.get_ray_tracing_shader_group_handles(pipeline, 0, group_count, handles_size)?
    };
    let mut handles = handle_bytes.chunks(HANDLE_SIZE);
    let [generation, miss, hit, callable] = tables;
    let generation = upload_table(gpu, generation, &mut handles)?;
    let miss = upload_table(gpu, miss, &mut handles)?;
    let hit = upload_table(gpu, hit, &mut handles)?;
    let callable = upload_table(gpu, callable, &mut handles)?;

    // The shaders must see the textures that earlier commands filled.
    gpu.barrier();
    let commands = gpu.commands;
    let bind_point = vk::PipelineBindPoint::RAY_TRACING_KHR;
    unsafe {
        gpu.device.cmd_bind_pipeline(commands, bind_point, pipeline);
        extension.cmd_trace_rays(
            commands,
            &generation,
            &miss,
            &hit,
            &callable,
            width,
            height,
            depth,
        );
    }
    Ok(())
}

/// Describes the group of a record's shaders. It is either one general shader, which is a ray
/// generation, miss or callable shader, or a hit group of up to three shaders.
fn shader_group(
    record: &ShaderRecord,
    stages: &[vk::PipelineShaderStageCreateInfo],
) -> vk::RayTracingShaderGroupCreateInfoKHR<'static> {
    let find_shader = |wanted: Stage| {
        for &index in &record.shaders {
            if wanted.contains(stages[index as usize].stage) {
                return index;
            }
        }
        vk::SHADER_UNUSED_KHR
    };
    let general = find_shader(Stage::RAYGEN_KHR | Stage::MISS_KHR | Stage::CALLABLE_KHR);
    let intersection = find_shader(Stage::INTERSECTION_KHR);

    let group_type = if general != vk::SHADER_UNUSED_KHR {
        GroupType::GENERAL
    } else if intersection != vk::SHADER_UNUSED_KHR {
        GroupType::PROCEDURAL_HIT_GROUP
    } else {
        GroupType::TRIANGLES_HIT_GROUP
    };
    vk::RayTracingShaderGroupCreateInfoKHR::default()
        .ty(group_type)
        .general_shader(general)
        .closest_hit_shader(find_shader(Stage::CLOSEST_HIT_KHR))
        .any_hit_shader(find_shader(Stage::ANY_HIT_KHR))
        .intersection_shader(intersection)
}

fn create_pipeline(
    extension: &ray_tracing_pipeline::Device,
    stages: &[vk::PipelineShaderStageCreateInfo],
    groups: &[vk::RayTracingShaderGroupCreateInfoKHR],
    layout: vk::PipelineLayout,
) -> Result<vk::Pipeline> {
    let info = vk::RayTracingPipelineCreateInfoKHR::default()
        .stages(stages)
        .groups(groups)
        .max_pipeline_ray_recursion_depth(MAX_RECURSION_DEPTH)
        .layout(layout);
    let not_deferred = vk::DeferredOperationKHR::null();
    let no_cache = vk::PipelineCache::null();
    let pipelines =
        unsafe { extension.create_ray_tracing_pipelines(not_deferred, no_cache, &[info], None) }
            .map_err(|(_, error)| error)?;
    Ok(pipelines[0])
}

/// Puts one shader table in a buffer, and returns where it is. Takes one handle for each record.
fn upload_table<'a>(
    gpu: &Gpu,
    records: &[ShaderRecord],
    handles: &mut impl Iterator<Item = &'a [u8]>,
) -> Result<vk::StridedDeviceAddressRegionKHR> {
    let mut table = Vec::new();
    for (record, handle) in records.iter().zip(handles) {
        let end = table.len() + RECORD_SIZE;
        table.extend_from_slice(handle);
        table.extend_from_slice(&record.data);
        table.resize(end, 0);
    }
    Ok(vk::StridedDeviceAddressRegionKHR {
        device_address: gpu.create_buffer(&table)?.address,
        stride: RECORD_SIZE as u64,
        size: table.len() as u64,
    })
}
