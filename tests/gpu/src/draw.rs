//! Records one draw into a cleared colour target, with Direct3D's y direction.

use crate::bind::Outputs;
use crate::gpu::Gpu;
use crate::job::Draw;
use anyhow::Result;
use ash::vk;

pub fn record(
    gpu: &Gpu,
    draw: &Draw,
    stages: &[vk::PipelineShaderStageCreateInfo],
    layout: vk::PipelineLayout,
    outputs: &mut Outputs,
) -> Result<()> {
    let shape = draw.target_image;
    let formats = [vk::Format::from_raw(draw.target_format)];
    let zeros = vec![0; (shape.width * shape.height * shape.texel_size) as usize];
    let target = gpu.texture(&zeros, shape, formats[0], vk::ImageUsageFlags::COLOR_ATTACHMENT)?;
    let vertices = gpu.buffer(&draw.vertices.0, 4)?;

    let streams = [vk::VertexInputBindingDescription::default().stride(draw.stride)];
    let attributes: Vec<_> = (0..)
        .zip(&draw.attributes)
        .map(|(location, &(_, format, offset))| vk::VertexInputAttributeDescription {
            location,
            binding: 0,
            format: vk::Format::from_raw(format),
            offset,
        })
        .collect();
    let (width, height) = (shape.width as f32, shape.height as f32);
    let viewports = [vk::Viewport { x: 0.0, y: height, width, height: -height, min_depth: 0.0, max_depth: 1.0 }];
    let area = [vk::Rect2D::from(vk::Extent2D { width: shape.width, height: shape.height })];
    let blends = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];

    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&streams)
        .vertex_attribute_descriptions(&attributes);
    let assembly =
        vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::from_raw(draw.topology));
    let patches = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(draw.control_points);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&area);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let mut rendering = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&formats);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(stages)
        .layout(layout)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .tessellation_state(&patches)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .color_blend_state(&blend)
        .push_next(&mut rendering);
    let colors =
        [vk::RenderingAttachmentInfo::default().image_view(target.view).image_layout(vk::ImageLayout::GENERAL)];
    let pass = vk::RenderingInfo::default().render_area(area[0]).layer_count(1).color_attachments(&colors);

    let (device, commands) = (&gpu.device, gpu.commands);
    unsafe {
        let pipeline = device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None).map_err(|e| e.1)?[0];
        gpu.barrier();
        device.cmd_begin_rendering(commands, &pass);
        device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
        device.cmd_bind_vertex_buffers(commands, 0, &[vertices.handle], &[0]);
        device.cmd_draw(commands, draw.count, 1, 0, 0);
        device.cmd_end_rendering(commands);
    }
    outputs.buffers.push((draw.target.clone(), target.staging));
    outputs.textures.push(target);
    Ok(())
}
