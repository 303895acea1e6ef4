//! A Vulkan device with every feature on, one command buffer, and host-visible storage.
//! The process runs one pipeline and exits, so nothing is freed.

use anyhow::{Context, Result};
use ash::vk::{self, BufferUsageFlags as Usage};
use std::ffi::CStr;

/// The extensions that are turned on have one of these in their names.
const EXTENSIONS: [&str; 4] = ["shader", "_ray_", "acceleration_structure", "deferred_host"];

pub struct Gpu {
    _entry: ash::Entry,
    pub instance: ash::Instance,
    pub device: ash::Device,
    pub commands: vk::CommandBuffer,
    memory_type: u32,
}

#[derive(Clone, Copy)]
pub struct Buffer {
    pub handle: vk::Buffer,
    pub address: vk::DeviceAddress,
    mapped: *mut u8,
    len: usize,
}

impl Buffer {
    /// Adds to the 64-bit number at that offset.
    pub fn add(&self, offset: usize, term: u64) {
        let number = u64::from_le_bytes(
            *self.read()[offset..]
                .first_chunk()
                .expect("the number is inside"),
        );
        unsafe {
            self.mapped
                .add(offset)
                .cast::<u64>()
                .write_unaligned(number + term)
        }
    }

    pub fn read(&self) -> &[u8] {
        unsafe { std::slice::from_raw_parts(self.mapped, self.len) }
    }
}

impl Gpu {
    pub fn open() -> Result<Self> {
        unsafe {
            let entry = match std::env::var_os("VULKAN_LOADER") {
                Some(path) => ash::Entry::load_from(path)?,
                None => ash::Entry::load()?,
            };
            let app = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance = entry.create_instance(
                &vk::InstanceCreateInfo::default().application_info(&app),
                None,
            )?;
            let physical = *instance
                .enumerate_physical_devices()?
                .first()
                .context("no Vulkan device")?;

            let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
            let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
            let mut v13 = vk::PhysicalDeviceVulkan13Features::default();
            let mut mesh = vk::PhysicalDeviceMeshShaderFeaturesEXT::default();
            let mut scenes = vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default();
            let mut queries = vk::PhysicalDeviceRayQueryFeaturesKHR::default();
            let mut rays = vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::default();
            let mut features = vk::PhysicalDeviceFeatures2::default()
                .push_next(&mut v11)
                .push_next(&mut v12)
                .push_next(&mut v13)
                .push_next(&mut mesh)
                .push_next(&mut scenes)
                .push_next(&mut queries)
                .push_next(&mut rays);
            instance.get_physical_device_features2(physical, &mut features);
            let extensions = instance.enumerate_device_extension_properties(physical)?;
            let is_wanted = |name: &CStr| {
                EXTENSIONS
                    .iter()
                    .any(|word| name.to_string_lossy().contains(word))
            };
            let names: Vec<_> = extensions
                .iter()
                .filter(|e| e.extension_name_as_c_str().is_ok_and(is_wanted))
                .map(|e| e.extension_name.as_ptr())
                .collect();
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&names)
                .push_next(&mut features);
            let device = instance.create_device(physical, &info, None)?;

            let host =
                vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memory = instance.get_physical_device_memory_properties(physical);
            let memory_type = memory
                .memory_types
                .iter()
                .position(|t| t.property_flags.contains(host));

            let pool = device.create_command_pool(&Default::default(), None)?;
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(pool)
                .command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(commands, &Default::default())?;
            Ok(Self {
                _entry: entry,
                instance,
                device,
                commands,
                memory_type: memory_type.context("no host memory")? as u32,
            })
        }
    }

    pub fn allocate(&self, size: u64) -> Result<vk::DeviceMemory> {
        let mut flags =
            vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(size)
            .memory_type_index(self.memory_type)
            .push_next(&mut flags);
        Ok(unsafe { self.device.allocate_memory(&info, None)? })
    }

    /// A buffer that starts with `data` and is zero-padded to at least `min_size`.
    pub fn buffer(&self, data: &[u8], min_size: usize) -> Result<Buffer> {
        let size = data.len().max(min_size);
        let usage = Usage::from_raw(0xff)
            | Usage::SHADER_DEVICE_ADDRESS
            | Usage::ACCELERATION_STRUCTURE_STORAGE_KHR
            | Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR
            | Usage::SHADER_BINDING_TABLE_KHR;
        unsafe {
            let handle = self.device.create_buffer(
                &vk::BufferCreateInfo::default()
                    .size(size as u64)
                    .usage(usage),
                None,
            )?;
            let memory = self.allocate(self.device.get_buffer_memory_requirements(handle).size)?;
            self.device.bind_buffer_memory(handle, memory, 0)?;
            let mapped = self
                .device
                .map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?
                .cast::<u8>();
            mapped.write_bytes(0, size);
            mapped.copy_from(data.as_ptr(), data.len());
            let address = self
                .device
                .get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(handle));
            Ok(Buffer {
                handle,
                address,
                mapped,
                len: data.len(),
            })
        }
    }

    pub fn barrier(&self) {
        let (stages, access) = (
            vk::PipelineStageFlags2::ALL_COMMANDS,
            vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE,
        );
        let all = [vk::MemoryBarrier2::default()
            .src_stage_mask(stages)
            .dst_stage_mask(stages)
            .src_access_mask(access)
            .dst_access_mask(access)];
        unsafe {
            self.device.cmd_pipeline_barrier2(
                self.commands,
                &vk::DependencyInfo::default().memory_barriers(&all),
            )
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
