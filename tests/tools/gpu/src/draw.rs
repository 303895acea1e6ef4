//! Records one draw into cleared targets, with Direct3D's y direction and its clockwise front faces.

use crate::bind::Outputs;
use crate::gpu::Gpu;
use crate::job::{Draw, Image};
use crate::texture::{self, Texture};
use anyhow::Result;
use ash::ext::mesh_shader;
use ash::vk::{self, ImageUsageFlags as Usage};

const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

pub fn record(
    gpu: &Gpu,
    draw: &Draw,
    [x, y, z]: [u32; 3],
    stages: &[vk::PipelineShaderStageCreateInfo],
    layout: vk::PipelineLayout,
    outputs: &mut Outputs,
) -> Result<()> {
    let shape = draw.target_image;
    let mut attach = |name: &str, data: &[u8], shape, format, usage| -> Result<_> {
        let texture = Texture::new(gpu, data, shape, format, usage)?;
        Ok(vk::RenderingAttachmentInfo::default()
            .image_view(outputs.keep(name, texture))
            .image_layout(GENERAL))
    };
    let mut colors = Vec::new();
    for format in color_formats(draw) {
        let mut color = attach(
            &draw.target,
            &vec![0; shape.offset(1)],
            shape,
            format,
            Usage::COLOR_ATTACHMENT,
        )?;
        if draw.samples > 1 {
            color = color
                .resolve_image_view(color.image_view)
                .resolve_image_layout(GENERAL)
                .resolve_mode(vk::ResolveModeFlags::AVERAGE)
                .image_view(
                    texture::blank(gpu, shape, format, Usage::COLOR_ATTACHMENT, draw.samples)?.1,
                )
                .load_op(vk::AttachmentLoadOp::CLEAR);
        }
        colors.push(color);
    }
    let (mut depth, mut stencil) = Default::default();
    if let Some(data) = &draw.depth {
        let shape = Image {
            texel_size: 4,
            ..shape
        };
        depth = attach(
            "depth",
            &data.0,
            shape,
            vk::Format::D32_SFLOAT,
            Usage::DEPTH_STENCIL_ATTACHMENT,
        )?;
    }
    if draw.has_stencil {
        let shape = Image {
            texel_size: 1,
            ..shape
        };
        stencil = attach(
            "stencil",
            &vec![0; shape.offset(1)],
            shape,
            vk::Format::S8_UINT,
            Usage::DEPTH_STENCIL_ATTACHMENT,
        )?;
    }
    let pass = vk::RenderingInfo::default()
        .render_area(area(draw))
        .layer_count(shape.layers)
        .view_mask(view_mask(draw))
        .color_attachments(&colors)
        .depth_attachment(&depth)
        .stencil_attachment(&stencil);

    let (device, commands) = (&gpu.device, gpu.commands);
    let (pipeline, vertices) = (
        pipeline(gpu, draw, stages, layout)?,
        gpu.buffer(&draw.vertices.0, 4)?,
    );
    gpu.barrier();
    unsafe {
        device.cmd_begin_rendering(commands, &pass);
        device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
        if stages
            .iter()
            .any(|stage| stage.stage == vk::ShaderStageFlags::MESH_EXT)
        {
            mesh_shader::Device::new(&gpu.instance, device).cmd_draw_mesh_tasks(commands, x, y, z);
        } else {
            device.cmd_bind_vertex_buffers(commands, 0, &[vertices.handle], &[0]);
            device.cmd_draw(commands, draw.count, draw.instances, 0, 0);
        }
        device.cmd_end_rendering(commands);
    }
    Ok(())
}

fn color_formats(draw: &Draw) -> Vec<vk::Format> {
    draw.target_formats
        .iter()
        .copied()
        .map(vk::Format::from_raw)
        .collect()
}

fn area(draw: &Draw) -> vk::Rect2D {
    vk::Extent2D {
        width: draw.target_image.width,
        height: draw.target_image.height,
    }
    .into()
}

fn view_mask(draw: &Draw) -> u32 {
    if draw.has_views {
        (1 << draw.target_image.layers) - 1
    } else {
        0
    }
}

fn pipeline(
    gpu: &Gpu,
    draw: &Draw,
    stages: &[vk::PipelineShaderStageCreateInfo],
    layout: vk::PipelineLayout,
) -> Result<vk::Pipeline> {
    let streams = [vk::VertexInputBindingDescription::default().stride(draw.stride)];
    let attributes: Vec<_> = (0..)
        .zip(&draw.attributes)
        .map(
            |(location, &(_, format, offset))| vk::VertexInputAttributeDescription {
                location,
                binding: 0,
                format: vk::Format::from_raw(format),
                offset,
            },
        )
        .collect();
    let (width, height) = (
        (draw.target_image.width / draw.viewports) as f32,
        draw.target_image.height as f32,
    );
    let column = |index| vk::Viewport {
        x: index as f32 * width,
        y: height,
        width,
        height: -height,
        min_depth: 0.0,
        max_depth: 1.0,
    };
    let viewports: Vec<_> = (0..draw.viewports).map(column).collect();
    let scissors = vec![area(draw); viewports.len()];
    let formats = color_formats(draw);
    let blends = vec![
        vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA);
        formats.len()
    ];
    let replace = vk::StencilOpState::default()
        .compare_op(vk::CompareOp::ALWAYS)
        .pass_op(vk::StencilOp::REPLACE)
        .write_mask(0xff);

    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&streams)
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::from_raw(draw.topology));
    let patches = vk::PipelineTessellationStateCreateInfo::default()
        .patch_control_points(draw.control_points);
    let viewport = vk::PipelineViewportStateCreateInfo::default()
        .viewports(&viewports)
        .scissors(&scissors);
    let raster = vk::PipelineRasterizationStateCreateInfo::default()
        .line_width(1.0)
        .front_face(vk::FrontFace::CLOCKWISE);
    let samples = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::from_raw(draw.samples));
    let tests = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(draw.depth.is_some())
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::LESS)
        .stencil_test_enable(draw.has_stencil)
        .front(replace)
        .back(replace);
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let format_if = |is_there, format| {
        if is_there {
            format
        } else {
            vk::Format::UNDEFINED
        }
    };
    let mut rendering = vk::PipelineRenderingCreateInfo::default()
        .view_mask(view_mask(draw))
        .color_attachment_formats(&formats)
        .depth_attachment_format(format_if(draw.depth.is_some(), vk::Format::D32_SFLOAT))
        .stencil_attachment_format(format_if(draw.has_stencil, vk::Format::S8_UINT));
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(stages)
        .layout(layout)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .tessellation_state(&patches)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .depth_stencil_state(&tests)
        .color_blend_state(&blend)
        .push_next(&mut rendering);
    Ok(unsafe {
        gpu.device
            .create_graphics_pipelines(vk::PipelineCache::null(), &[info], None)
    }
    .map_err(|error| error.1)?[0])
}
