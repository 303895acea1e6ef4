//! Records the dispatch of a compute shader.

use anyhow::Result;
use ash::vk;

use crate::gpu::Gpu;

/// Creates a compute pipeline, and records a dispatch of `x * y * z` thread groups.
pub fn record(
    gpu: &Gpu,
    [x, y, z]: [u32; 3],
    stage: vk::PipelineShaderStageCreateInfo,
    layout: vk::PipelineLayout,
) -> Result<()> {
    let device = &gpu.device;
    let info = vk::ComputePipelineCreateInfo::default()
        .stage(stage)
        .layout(layout);
    let no_cache = vk::PipelineCache::null();
    let pipelines = unsafe { device.create_compute_pipelines(no_cache, &[info], None) }
        .map_err(|(_, error)| error)?;

    // The shader must see the textures that earlier commands filled.
    gpu.barrier();
    unsafe {
        device.cmd_bind_pipeline(gpu.commands, vk::PipelineBindPoint::COMPUTE, pipelines[0]);
        device.cmd_dispatch(gpu.commands, x, y, z);
    }
    Ok(())
}
