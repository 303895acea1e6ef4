//! Creates Vulkan images of every shape, fills them and reads them back.
//!
//! The driver chooses how an image's texels lie in memory. The host therefore reaches them through
//! a staging buffer, in which they are packed tightly, and records copies between the two.

use anyhow::Result;
use ash::vk::{self, ImageUsageFlags as Usage, ImageViewType};

use crate::gpu::{Buffer, Gpu};
use crate::job::ImageShape;

/// The layout that every image has. It allows every use, so no image needs a second transition.
pub const IMAGE_LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// An image with its staging buffer.
pub struct Texture {
    pub view: vk::ImageView,
    pub staging: Buffer,
    image: vk::Image,
    /// Where each mip level lies in the staging buffer.
    regions: Vec<vk::BufferImageCopy>,
}

impl Texture {
    /// Creates a texture, and records the command that fills it. `data` holds one mip level after
    /// another, and any texels past its end are zero.
    pub fn new(
        gpu: &Gpu,
        data: &[u8],
        shape: ImageShape,
        format: vk::Format,
        usage: Usage,
    ) -> Result<Texture> {
        let regions = copy_regions(shape, format);
        let staging = gpu.create_padded_buffer(data, shape.size())?;
        let (image, view) = create_image(gpu, shape, format, usage, vk::SampleCountFlags::TYPE_1)?;

        let device = &gpu.device;
        let source = staging.handle;
        unsafe {
            device.cmd_copy_buffer_to_image(gpu.commands, source, image, IMAGE_LAYOUT, &regions);
        }
        Ok(Texture {
            view,
            staging,
            image,
            regions,
        })
    }

    /// Records the command that copies the image back to its staging buffer.
    pub fn record_download(&self, gpu: &Gpu) {
        unsafe {
            gpu.device.cmd_copy_image_to_buffer(
                gpu.commands,
                self.image,
                IMAGE_LAYOUT,
                self.staging.handle,
                &self.regions,
            );
        }
    }
}

/// Creates an image with undefined contents, and a view of all of it.
pub fn create_image(
    gpu: &Gpu,
    shape: ImageShape,
    format: vk::Format,
    usage: Usage,
    samples: vk::SampleCountFlags,
) -> Result<(vk::Image, vk::ImageView)> {
    let device = &gpu.device;
    let view_type = ImageViewType::from_raw(shape.view);
    let image_type = match view_type {
        ImageViewType::TYPE_1D | ImageViewType::TYPE_1D_ARRAY => vk::ImageType::TYPE_1D,
        ImageViewType::TYPE_3D => vk::ImageType::TYPE_3D,
        _ => vk::ImageType::TYPE_2D,
    };
    let flags = match view_type {
        ImageViewType::CUBE | ImageViewType::CUBE_ARRAY => vk::ImageCreateFlags::CUBE_COMPATIBLE,
        _ => vk::ImageCreateFlags::empty(),
    };
    let info = vk::ImageCreateInfo::default()
        .flags(flags)
        .image_type(image_type)
        .format(format)
        .extent(mip_extent(shape, 0))
        .mip_levels(shape.mips)
        .array_layers(shape.layers)
        .samples(samples)
        .usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
    let image = unsafe { device.create_image(&info, None)? };
    unsafe {
        let memory = gpu.allocate(device.get_image_memory_requirements(image).size)?;
        device.bind_image_memory(image, memory, 0)?;
    }

    let whole_image = vk::ImageSubresourceRange::default()
        .aspect_mask(aspect(format))
        .level_count(shape.mips)
        .layer_count(shape.layers);
    record_first_transition(gpu, image, whole_image);

    let view_info = vk::ImageViewCreateInfo::default()
        .image(image)
        .view_type(view_type)
        .format(format)
        .subresource_range(whole_image);
    let view = unsafe { device.create_image_view(&view_info, None)? };
    Ok((image, view))
}

/// Records the barrier that takes a new image from the undefined layout to [`IMAGE_LAYOUT`].
fn record_first_transition(gpu: &Gpu, image: vk::Image, range: vk::ImageSubresourceRange) {
    let barriers = [vk::ImageMemoryBarrier2::default()
        .image(image)
        .subresource_range(range)
        .new_layout(IMAGE_LAYOUT)
        .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)];
    let dependency = vk::DependencyInfo::default().image_memory_barriers(&barriers);
    unsafe { gpu.device.cmd_pipeline_barrier2(gpu.commands, &dependency) };
}

/// Describes the copy of each mip level, with all its layers, to or from a staging buffer.
fn copy_regions(shape: ImageShape, format: vk::Format) -> Vec<vk::BufferImageCopy> {
    let mut regions = Vec::new();
    for mip in 0..shape.mips {
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(aspect(format))
            .mip_level(mip)
            .layer_count(shape.layers);
        let region = vk::BufferImageCopy::default()
            .buffer_offset(shape.mip_offset(mip) as u64)
            .image_subresource(layers)
            .image_extent(mip_extent(shape, mip));
        regions.push(region);
    }
    regions
}

/// Returns whether an image of this format holds depth, stencil or colour. No job uses a format
/// that holds both depth and stencil.
fn aspect(format: vk::Format) -> vk::ImageAspectFlags {
    match format {
        vk::Format::D32_SFLOAT => vk::ImageAspectFlags::DEPTH,
        vk::Format::S8_UINT => vk::ImageAspectFlags::STENCIL,
        _ => vk::ImageAspectFlags::COLOR,
    }
}

fn mip_extent(shape: ImageShape, mip: u32) -> vk::Extent3D {
    let [width, height, depth] = shape.mip_extent(mip);
    vk::Extent3D {
        width,
        height,
        depth,
    }
}
