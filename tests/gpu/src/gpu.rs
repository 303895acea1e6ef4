//! A Vulkan device with every feature on, one command buffer, and host-visible storage.
//! The process runs one pipeline and exits, so nothing is freed.

use crate::job::Image;
use anyhow::{Context, Result};
use ash::vk;

pub struct Gpu {
    _entry: ash::Entry,
    pub device: ash::Device,
    pub commands: vk::CommandBuffer,
    memory_type: u32,
}

#[derive(Clone, Copy)]
pub struct Buffer {
    pub handle: vk::Buffer,
    mapped: *const u8,
    len: usize,
}

impl Buffer {
    pub fn read(&self) -> &[u8] {
        unsafe { std::slice::from_raw_parts(self.mapped, self.len) }
    }
}

pub struct Texture {
    pub view: vk::ImageView,
    pub staging: Buffer,
    image: vk::Image,
    regions: Vec<vk::BufferImageCopy>,
}

impl Gpu {
    pub fn open() -> Result<Self> {
        unsafe {
            let entry = match std::env::var_os("VULKAN_LOADER") {
                Some(path) => ash::Entry::load_from(path)?,
                None => ash::Entry::load()?,
            };
            let app = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance = entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&app), None)?;
            let physical = *instance.enumerate_physical_devices()?.first().context("no Vulkan device")?;

            let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
            let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
            let mut v13 = vk::PhysicalDeviceVulkan13Features::default();
            let mut features =
                vk::PhysicalDeviceFeatures2::default().push_next(&mut v11).push_next(&mut v12).push_next(&mut v13);
            instance.get_physical_device_features2(physical, &mut features);
            let extensions = instance.enumerate_device_extension_properties(physical)?;
            let names: Vec<_> = extensions
                .iter()
                .filter(|e| e.extension_name_as_c_str().is_ok_and(|n| n.to_string_lossy().contains("shader")))
                .map(|e| e.extension_name.as_ptr())
                .collect();
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&names)
                .push_next(&mut features);
            let device = instance.create_device(physical, &info, None)?;

            let host = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memory = instance.get_physical_device_memory_properties(physical);
            let memory_type = memory.memory_types.iter().position(|t| t.property_flags.contains(host));

            let pool = device.create_command_pool(&Default::default(), None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(commands, &Default::default())?;
            Ok(Self { _entry: entry, device, commands, memory_type: memory_type.context("no host memory")? as u32 })
        }
    }

    fn allocate(&self, size: u64) -> Result<vk::DeviceMemory> {
        let info = vk::MemoryAllocateInfo::default().allocation_size(size).memory_type_index(self.memory_type);
        Ok(unsafe { self.device.allocate_memory(&info, None)? })
    }

    /// A buffer that starts with `data` and is zero-padded to at least `min_size`.
    pub fn buffer(&self, data: &[u8], min_size: usize) -> Result<Buffer> {
        let size = data.len().max(min_size);
        let usage = vk::BufferUsageFlags::from_raw(0xff);
        unsafe {
            let handle =
                self.device.create_buffer(&vk::BufferCreateInfo::default().size(size as u64).usage(usage), None)?;
            let memory = self.allocate(self.device.get_buffer_memory_requirements(handle).size)?;
            self.device.bind_buffer_memory(handle, memory, 0)?;
            let mapped = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast::<u8>();
            mapped.write_bytes(0, size);
            mapped.copy_from(data.as_ptr(), data.len());
            Ok(Buffer { handle, mapped, len: data.len() })
        }
    }

    /// A 2D image in the general layout, filled with `data`, mip after mip.
    pub fn texture(
        &self,
        data: &[u8],
        shape: Image,
        format: vk::Format,
        usage: vk::ImageUsageFlags,
    ) -> Result<Texture> {
        let aspect =
            if format == vk::Format::D32_SFLOAT { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let extent = |mip: u32| vk::Extent3D {
            width: (shape.width >> mip).max(1),
            height: (shape.height >> mip).max(1),
            depth: 1,
        };
        let mut offset = 0;
        let regions: Vec<_> = (0..shape.mips)
            .map(|mip| {
                let layers = vk::ImageSubresourceLayers::default().aspect_mask(aspect).mip_level(mip).layer_count(1);
                let region = vk::BufferImageCopy::default()
                    .buffer_offset(offset)
                    .image_subresource(layers)
                    .image_extent(extent(mip));
                offset += u64::from(extent(mip).width * extent(mip).height * shape.texel_size);
                region
            })
            .collect();
        let staging = self.buffer(data, 4)?;
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(shape.mips).layer_count(1);
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent(0))
            .mip_levels(shape.mips)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        unsafe {
            let image = self.device.create_image(&info, None)?;
            let memory = self.allocate(self.device.get_image_memory_requirements(image).size)?;
            self.device.bind_image_memory(image, memory, 0)?;
            let general = [vk::ImageMemoryBarrier2::default()
                .image(image)
                .subresource_range(range)
                .new_layout(vk::ImageLayout::GENERAL)
                .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)];
            self.device
                .cmd_pipeline_barrier2(self.commands, &vk::DependencyInfo::default().image_memory_barriers(&general));
            self.device.cmd_copy_buffer_to_image(
                self.commands,
                staging.handle,
                image,
                vk::ImageLayout::GENERAL,
                &regions,
            );
            let info = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format)
                .subresource_range(range);
            Ok(Texture { view: self.device.create_image_view(&info, None)?, staging, image, regions })
        }
    }

    pub fn download(&self, texture: &Texture) {
        let Texture { image, staging, regions, .. } = texture;
        unsafe {
            self.device.cmd_copy_image_to_buffer(
                self.commands,
                *image,
                vk::ImageLayout::GENERAL,
                staging.handle,
                regions,
            )
        }
    }

    pub fn barrier(&self) {
        let (stages, access) =
            (vk::PipelineStageFlags2::ALL_COMMANDS, vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE);
        let all = [vk::MemoryBarrier2::default()
            .src_stage_mask(stages)
            .dst_stage_mask(stages)
            .src_access_mask(access)
            .dst_access_mask(access)];
        unsafe {
            self.device.cmd_pipeline_barrier2(self.commands, &vk::DependencyInfo::default().memory_barriers(&all))
        }
    }

    pub fn finish(&self) -> Result<()> {
        unsafe {
            self.device.end_command_buffer(self.commands)?;
            let queue = self.device.get_device_queue(0, 0);
            let commands = [self.commands];
            self.device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                vk::Fence::null(),
            )?;
            Ok(self.device.queue_wait_idle(queue)?)
        }
    }
}
