//! Records one draw: creates its attachments and its graphics pipeline, and renders.
//!
//! The draw follows Direct3D's conventions, so that a shader gives the same picture on both
//! targets: y points up in clip space, and a clockwise triangle faces the front. It uses Vulkan's
//! dynamic rendering, which needs no render pass or framebuffer objects.

use anyhow::Result;
use ash::ext::mesh_shader;
use ash::vk::{self, ImageUsageFlags as Usage};

use crate::gpu::Gpu;
use crate::job::{Draw, ImageShape};
use crate::outputs::Outputs;
use crate::texture::{self, IMAGE_LAYOUT, Texture};

const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
const STENCIL_FORMAT: vk::Format = vk::Format::S8_UINT;

/// Describes an image that is drawn to. The default stands for no attachment.
type Attachment = vk::RenderingAttachmentInfo<'static>;

/// Records a draw, and adds its attachments to `outputs`. A pipeline with a mesh shader launches
/// `mesh_groups` thread groups, and any other draws the vertices that `draw` gives.
pub fn record(
    gpu: &Gpu,
    draw: &Draw,
    mesh_groups: [u32; 3],
    stages: &[vk::PipelineShaderStageCreateInfo],
    layout: vk::PipelineLayout,
    outputs: &mut Outputs,
) -> Result<()> {
    let mut colors = Vec::new();
    for format in color_formats(draw) {
        colors.push(create_color_attachment(gpu, draw, format, outputs)?);
    }
    let depth = create_depth_attachment(gpu, draw, outputs)?;
    let stencil = create_stencil_attachment(gpu, draw, outputs)?;
    let rendering = vk::RenderingInfo::default()
        .render_area(whole_target(draw))
        .layer_count(draw.target_image.layers)
        .view_mask(view_mask(draw))
        .color_attachments(&colors)
        .depth_attachment(&depth)
        .stencil_attachment(&stencil);

    let pipeline = create_pipeline(gpu, draw, stages, layout)?;
    let vertices = gpu.create_buffer(&draw.vertices)?;
    let has_mesh_shader = stages
        .iter()
        .any(|info| info.stage == vk::ShaderStageFlags::MESH_EXT);

    // The draw must see the textures and the attachments that earlier commands filled.
    gpu.barrier();
    let device = &gpu.device;
    let commands = gpu.commands;
    unsafe {
        device.cmd_begin_rendering(commands, &rendering);
        device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
        if has_mesh_shader {
            let [x, y, z] = mesh_groups;
            mesh_shader::Device::new(&gpu.instance, device).cmd_draw_mesh_tasks(commands, x, y, z);
        } else {
            device.cmd_bind_vertex_buffers(commands, 0, &[vertices.handle], &[0]);
            device.cmd_draw(commands, draw.count, draw.instances, 0, 0);
        }
        device.cmd_end_rendering(commands);
    }
    Ok(())
}

/// Creates a render target that starts as zeros.
fn create_color_attachment(
    gpu: &Gpu,
    draw: &Draw,
    format: vk::Format,
    outputs: &mut Outputs,
) -> Result<Attachment> {
    let shape = draw.target_image;
    let zeros = vec![0; shape.mip_size(0)];
    let texture = Texture::new(gpu, &zeros, shape, format, Usage::COLOR_ATTACHMENT)?;
    let output_view = outputs.add_texture(&draw.target, texture);
    if draw.samples <= 1 {
        return Ok(attachment(output_view));
    }

    // A multisampled image cannot be copied to a buffer. The draw goes to a second image, which is
    // cleared first and then resolved into the output.
    let (_, multisampled_view) = texture::create_image(
        gpu,
        shape,
        format,
        Usage::COLOR_ATTACHMENT,
        sample_count(draw),
    )?;
    Ok(attachment(multisampled_view)
        .load_op(vk::AttachmentLoadOp::CLEAR)
        .resolve_image_view(output_view)
        .resolve_image_layout(IMAGE_LAYOUT)
        .resolve_mode(vk::ResolveModeFlags::AVERAGE))
}

fn create_depth_attachment(gpu: &Gpu, draw: &Draw, outputs: &mut Outputs) -> Result<Attachment> {
    let Some(initial_depths) = &draw.depth else {
        return Ok(Attachment::default());
    };
    let shape = ImageShape {
        texel_size: size_of::<f32>() as u32,
        ..draw.target_image
    };
    let usage = Usage::DEPTH_STENCIL_ATTACHMENT;
    let texture = Texture::new(gpu, initial_depths, shape, DEPTH_FORMAT, usage)?;
    Ok(attachment(outputs.add_texture("depth", texture)))
}

fn create_stencil_attachment(gpu: &Gpu, draw: &Draw, outputs: &mut Outputs) -> Result<Attachment> {
    if !draw.has_stencil {
        return Ok(Attachment::default());
    }
    let shape = ImageShape {
        texel_size: size_of::<u8>() as u32,
        ..draw.target_image
    };
    let zeros = vec![0; shape.mip_size(0)];
    let usage = Usage::DEPTH_STENCIL_ATTACHMENT;
    let texture = Texture::new(gpu, &zeros, shape, STENCIL_FORMAT, usage)?;
    Ok(attachment(outputs.add_texture("stencil", texture)))
}

/// Describes an attachment whose contents are loaded before the draw and stored after it.
fn attachment(view: vk::ImageView) -> Attachment {
    Attachment::default()
        .image_view(view)
        .image_layout(IMAGE_LAYOUT)
}

/// Creates a graphics pipeline that neither culls nor blends. Vulkan ignores the state of any stage
/// that the pipeline lacks.
fn create_pipeline(
    gpu: &Gpu,
    draw: &Draw,
    stages: &[vk::PipelineShaderStageCreateInfo],
    layout: vk::PipelineLayout,
) -> Result<vk::Pipeline> {
    // From the vertex buffer to primitives.
    let vertex_buffers = [vk::VertexInputBindingDescription::default().stride(draw.stride)];
    let attributes = vertex_attributes(draw);
    let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&vertex_buffers)
        .vertex_attribute_descriptions(&attributes);
    let input_assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::from_raw(draw.topology));
    let tessellation = vk::PipelineTessellationStateCreateInfo::default()
        .patch_control_points(draw.control_points);

    // From primitives to pixels.
    let viewports = viewports(draw);
    let scissors = vec![whole_target(draw); viewports.len()];
    let viewport = vk::PipelineViewportStateCreateInfo::default()
        .viewports(&viewports)
        .scissors(&scissors);
    let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
        .line_width(1.0)
        .front_face(vk::FrontFace::CLOCKWISE);
    let multisample =
        vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(sample_count(draw));

    // From pixels to the attachments.
    let depth_stencil = depth_stencil_state(draw);
    let color_formats = color_formats(draw);
    let overwrite = vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA);
    let blends = vec![overwrite; color_formats.len()];
    let color_blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let mut rendering = vk::PipelineRenderingCreateInfo::default()
        .view_mask(view_mask(draw))
        .color_attachment_formats(&color_formats);
    if draw.depth.is_some() {
        rendering = rendering.depth_attachment_format(DEPTH_FORMAT);
    }
    if draw.has_stencil {
        rendering = rendering.stencil_attachment_format(STENCIL_FORMAT);
    }

    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(stages)
        .layout(layout)
        .vertex_input_state(&vertex_input)
        .input_assembly_state(&input_assembly)
        .tessellation_state(&tessellation)
        .viewport_state(&viewport)
        .rasterization_state(&rasterization)
        .multisample_state(&multisample)
        .depth_stencil_state(&depth_stencil)
        .color_blend_state(&color_blend)
        .push_next(&mut rendering);
    let no_cache = vk::PipelineCache::null();
    let pipelines = unsafe {
        gpu.device
            .create_graphics_pipelines(no_cache, &[info], None)
    }
    .map_err(|(_, error)| error)?;
    Ok(pipelines[0])
}

fn vertex_attributes(draw: &Draw) -> Vec<vk::VertexInputAttributeDescription> {
    let mut descriptions = Vec::new();
    for (location, attribute) in draw.attributes.iter().enumerate() {
        descriptions.push(vk::VertexInputAttributeDescription {
            location: location as u32,
            binding: 0,
            format: vk::Format::from_raw(attribute.format),
            offset: attribute.offset,
        });
    }
    descriptions
}

/// Cuts the target into columns, with one viewport for each.
fn viewports(draw: &Draw) -> Vec<vk::Viewport> {
    let width = (draw.target_image.width / draw.viewports) as f32;
    let height = draw.target_image.height as f32;
    let mut viewports = Vec::new();
    for column in 0..draw.viewports {
        // Starting at the bottom, with a negative height, makes y point up as in Direct3D.
        viewports.push(vk::Viewport {
            x: column as f32 * width,
            y: height,
            width,
            height: -height,
            min_depth: 0.0,
            max_depth: 1.0,
        });
    }
    viewports
}

/// Returns a state in which the nearer pixel wins, and writes its stencil reference value.
fn depth_stencil_state(draw: &Draw) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
    let write_reference = vk::StencilOpState::default()
        .compare_op(vk::CompareOp::ALWAYS)
        .pass_op(vk::StencilOp::REPLACE)
        .write_mask(0xff);
    vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(draw.depth.is_some())
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::LESS)
        .stencil_test_enable(draw.has_stencil)
        .front(write_reference)
        .back(write_reference)
}

fn color_formats(draw: &Draw) -> Vec<vk::Format> {
    let raw_formats = draw.target_formats.iter().copied();
    raw_formats.map(vk::Format::from_raw).collect()
}

/// The flag for a number of samples has that number as its value.
fn sample_count(draw: &Draw) -> vk::SampleCountFlags {
    vk::SampleCountFlags::from_raw(draw.samples)
}

fn whole_target(draw: &Draw) -> vk::Rect2D {
    let ImageShape { width, height, .. } = draw.target_image;
    vk::Extent2D { width, height }.into()
}

/// Returns a mask with a bit for each layer that multiview renders, or 0 without multiview.
fn view_mask(draw: &Draw) -> u32 {
    if draw.has_views {
        (1 << draw.target_image.layers) - 1
    } else {
        0
    }
}
