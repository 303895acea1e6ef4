//! Images of every shape, each with a buffer through which it is filled and read.

use crate::gpu::{Buffer, Gpu};
use crate::job::Image;
use anyhow::Result;
use ash::vk::{self, ImageUsageFlags as Usage, ImageViewType as View};

const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

pub struct Texture {
    pub view: vk::ImageView,
    pub staging: Buffer,
    image: vk::Image,
    regions: Vec<vk::BufferImageCopy>,
}

fn aspect(format: vk::Format) -> vk::ImageAspectFlags {
    match format {
        vk::Format::D32_SFLOAT => vk::ImageAspectFlags::DEPTH,
        vk::Format::S8_UINT => vk::ImageAspectFlags::STENCIL,
        _ => vk::ImageAspectFlags::COLOR,
    }
}

fn extent(shape: Image, mip: u32) -> vk::Extent3D {
    let [width, height, depth] = shape.extent(mip);
    vk::Extent3D {
        width,
        height,
        depth,
    }
}

/// An image in the general layout, with undefined contents.
pub fn blank(
    gpu: &Gpu,
    shape: Image,
    format: vk::Format,
    usage: Usage,
    samples: u32,
) -> Result<(vk::Image, vk::ImageView)> {
    let view = View::from_raw(shape.view);
    let (kind, flags) = match view {
        View::TYPE_1D | View::TYPE_1D_ARRAY => (vk::ImageType::TYPE_1D, Default::default()),
        View::TYPE_3D => (vk::ImageType::TYPE_3D, Default::default()),
        View::CUBE | View::CUBE_ARRAY => (
            vk::ImageType::TYPE_2D,
            vk::ImageCreateFlags::CUBE_COMPATIBLE,
        ),
        _ => (vk::ImageType::TYPE_2D, Default::default()),
    };
    let info = vk::ImageCreateInfo::default()
        .flags(flags)
        .image_type(kind)
        .format(format)
        .extent(extent(shape, 0))
        .mip_levels(shape.mips)
        .array_layers(shape.layers)
        .samples(vk::SampleCountFlags::from_raw(samples))
        .usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
    let range = vk::ImageSubresourceRange::default()
        .aspect_mask(aspect(format))
        .level_count(shape.mips)
        .layer_count(shape.layers);
    let device = &gpu.device;
    unsafe {
        let image = device.create_image(&info, None)?;
        device.bind_image_memory(
            image,
            gpu.allocate(device.get_image_memory_requirements(image).size)?,
            0,
        )?;
        let general = [vk::ImageMemoryBarrier2::default()
            .image(image)
            .subresource_range(range)
            .new_layout(GENERAL)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)];
        device.cmd_pipeline_barrier2(
            gpu.commands,
            &vk::DependencyInfo::default().image_memory_barriers(&general),
        );
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(view)
            .format(format)
            .subresource_range(range);
        Ok((image, device.create_image_view(&info, None)?))
    }
}

impl Texture {
    /// An image filled with `data`, mip after mip.
    pub fn new(
        gpu: &Gpu,
        data: &[u8],
        shape: Image,
        format: vk::Format,
        usage: Usage,
    ) -> Result<Texture> {
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(aspect(format))
            .layer_count(shape.layers);
        let region = |mip| {
            vk::BufferImageCopy::default()
                .buffer_offset(shape.offset(mip) as u64)
                .image_subresource(layers.mip_level(mip))
                .image_extent(extent(shape, mip))
        };
        let regions: Vec<_> = (0..shape.mips).map(region).collect();
        let staging = gpu.buffer(data, shape.offset(shape.mips))?;
        let (image, view) = blank(gpu, shape, format, usage, 1)?;
        unsafe {
            gpu.device.cmd_copy_buffer_to_image(
                gpu.commands,
                staging.handle,
                image,
                GENERAL,
                &regions,
            )
        };
        Ok(Texture {
            view,
            staging,
            image,
            regions,
        })
    }

    pub fn download(&self, gpu: &Gpu) {
        unsafe {
            gpu.device.cmd_copy_image_to_buffer(
                gpu.commands,
                self.image,
                GENERAL,
                self.staging.handle,
                &self.regions,
            )
        }
    }
}
