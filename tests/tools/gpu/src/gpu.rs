//! Opens a Vulkan device with all its features on, and gives it one command buffer and buffers that
//! the host can read.
//!
//! The process runs one pipeline and exits, so no Vulkan object is ever destroyed.

use std::{env, slice};

use anyhow::{Context, Result};
use ash::vk::{self, BufferUsageFlags as Usage};

/// A device extension is enabled if its name contains one of these.
const EXTENSION_NAME_PARTS: [&str; 5] = [
    "shader",
    "_ray_",
    "acceleration_structure",
    "deferred_host",
    "KHR_cooperative_matrix",
];

/// The queue family that runs the commands. lavapipe has only one.
const QUEUE_FAMILY: u32 = 0;

/// Vulkan forbids an empty buffer, so every buffer has room for at least one word.
const MIN_BUFFER_SIZE: usize = 4;

/// The first Vulkan device of the machine.
pub struct Gpu {
    /// Keeps the loader's library in memory.
    _entry: ash::Entry,
    pub instance: ash::Instance,
    pub device: ash::Device,
    /// The only command buffer. It is open for recording until [`Gpu::submit_and_wait`].
    pub commands: vk::CommandBuffer,
    /// The index of the memory type that every allocation uses.
    memory_type: u32,
}

/// A buffer whose memory stays mapped into the process.
#[derive(Clone, Copy)]
pub struct Buffer {
    pub handle: vk::Buffer,
    /// The address at which shaders and commands find the buffer.
    pub address: vk::DeviceAddress,
    mapped: *mut u8,
    /// The length of the data that the buffer was made with, which leaves out any padding.
    length: usize,
}

impl Buffer {
    /// Returns the bytes that the buffer holds now.
    pub fn contents(&self) -> &[u8] {
        unsafe { slice::from_raw_parts(self.mapped, self.length) }
    }

    /// Turns the 64-bit number at `offset` into a pointer, by adding the address of `target`.
    pub fn relocate(&self, offset: usize, target: Buffer) {
        let bytes = self.contents()[offset..]
            .first_chunk()
            .expect("the number is inside the buffer");
        let pointer = u64::from_le_bytes(*bytes) + target.address;
        unsafe {
            let destination = self.mapped.add(offset).cast::<u64>();
            destination.write_unaligned(pointer);
        }
    }
}

impl Gpu {
    /// Opens the device, and begins its command buffer. The environment variable `VULKAN_LOADER`
    /// names a loader to use in place of the system's.
    pub fn open() -> Result<Gpu> {
        let entry = match env::var_os("VULKAN_LOADER") {
            Some(path) => unsafe { ash::Entry::load_from(path)? },
            None => unsafe { ash::Entry::load()? },
        };
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        let instance = unsafe { entry.create_instance(&info, None)? };

        let physical_devices = unsafe { instance.enumerate_physical_devices()? };
        let physical_device = *physical_devices.first().context("no Vulkan device")?;
        let device = create_device(&instance, physical_device)?;
        Ok(Gpu {
            _entry: entry,
            commands: begin_command_buffer(&device)?,
            memory_type: find_host_memory_type(&instance, physical_device)?,
            instance,
            device,
        })
    }

    /// Allocates memory that the host can map, and that a buffer with a device address can use.
    pub fn allocate(&self, size: u64) -> Result<vk::DeviceMemory> {
        let mut flags =
            vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(size)
            .memory_type_index(self.memory_type)
            .push_next(&mut flags);
        Ok(unsafe { self.device.allocate_memory(&info, None)? })
    }

    /// Creates a buffer that holds `data`.
    pub fn create_buffer(&self, data: &[u8]) -> Result<Buffer> {
        self.create_padded_buffer(data, MIN_BUFFER_SIZE)
    }

    /// Creates a buffer that starts with `data`, and is padded with zeros to at least `min_size`.
    pub fn create_padded_buffer(&self, data: &[u8], min_size: usize) -> Result<Buffer> {
        let device = &self.device;
        let size = data.len().max(min_size);
        let info = vk::BufferCreateInfo::default()
            .size(size as u64)
            .usage(every_buffer_usage());
        unsafe {
            // A new buffer has no memory. Each gets an allocation of its own.
            let handle = device.create_buffer(&info, None)?;
            let memory = self.allocate(device.get_buffer_memory_requirements(handle).size)?;
            device.bind_buffer_memory(handle, memory, 0)?;

            let mapped = device
                .map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?
                .cast::<u8>();
            mapped.write_bytes(0, size);
            mapped.copy_from(data.as_ptr(), data.len());

            let address_info = vk::BufferDeviceAddressInfo::default().buffer(handle);
            Ok(Buffer {
                handle,
                address: device.get_buffer_device_address(&address_info),
                mapped,
                length: data.len(),
            })
        }
    }

    /// Records a barrier that makes every later command wait for every earlier one, and see what
    /// it wrote.
    pub fn barrier(&self) {
        let stages = vk::PipelineStageFlags2::ALL_COMMANDS;
        let access = vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE;
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(stages)
            .dst_stage_mask(stages)
            .src_access_mask(access)
            .dst_access_mask(access)];
        let dependency = vk::DependencyInfo::default().memory_barriers(&barriers);
        unsafe {
            self.device
                .cmd_pipeline_barrier2(self.commands, &dependency)
        }
    }

    /// Runs the commands that have been recorded, and waits until they are done.
    pub fn submit_and_wait(&self) -> Result<()> {
        let device = &self.device;
        let command_buffers = [self.commands];
        let submission = vk::SubmitInfo::default().command_buffers(&command_buffers);
        unsafe {
            device.end_command_buffer(self.commands)?;
            let queue = device.get_device_queue(QUEUE_FAMILY, 0);
            device.queue_submit(queue, &[submission], vk::Fence::null())?;
            device.queue_wait_idle(queue)?;
        }
        Ok(())
    }
}

/// Creates a device with one queue, and with every feature for shaders that the driver has.
fn create_device(
    instance: &ash::Instance,
    physical_device: vk::PhysicalDevice,
) -> Result<ash::Device> {
    // The driver fills a chain of structs with the features that it has. Passing the same chain to
    // `vkCreateDevice` turns them all on.
    let mut vulkan_1_1 = vk::PhysicalDeviceVulkan11Features::default();
    let mut vulkan_1_2 = vk::PhysicalDeviceVulkan12Features::default();
    let mut vulkan_1_3 = vk::PhysicalDeviceVulkan13Features::default();
    let mut mesh_shaders = vk::PhysicalDeviceMeshShaderFeaturesEXT::default();
    let mut acceleration = vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default();
    let mut ray_queries = vk::PhysicalDeviceRayQueryFeaturesKHR::default();
    let mut ray_pipelines = vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::default();
    let mut cooperative_matrices = vk::PhysicalDeviceCooperativeMatrixFeaturesKHR::default();
    let mut features = vk::PhysicalDeviceFeatures2::default()
        .push_next(&mut vulkan_1_1)
        .push_next(&mut vulkan_1_2)
        .push_next(&mut vulkan_1_3)
        .push_next(&mut mesh_shaders)
        .push_next(&mut acceleration)
        .push_next(&mut ray_queries)
        .push_next(&mut ray_pipelines)
        .push_next(&mut cooperative_matrices);
    unsafe { instance.get_physical_device_features2(physical_device, &mut features) };

    let extensions = unsafe { instance.enumerate_device_extension_properties(physical_device)? };
    let mut extension_names = Vec::new();
    for extension in &extensions {
        if is_wanted(extension) {
            extension_names.push(extension.extension_name.as_ptr());
        }
    }

    let queues = [vk::DeviceQueueCreateInfo::default()
        .queue_family_index(QUEUE_FAMILY)
        .queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extension_names)
        .push_next(&mut features);
    Ok(unsafe { instance.create_device(physical_device, &info, None)? })
}

fn is_wanted(extension: &vk::ExtensionProperties) -> bool {
    let Ok(name) = extension.extension_name_as_c_str() else {
        return false;
    };
    let name = name.to_string_lossy();
    EXTENSION_NAME_PARTS.iter().any(|part| name.contains(part))
}

/// Returns the index of a memory type that the host can map, and need not flush.
fn find_host_memory_type(
    instance: &ash::Instance,
    physical_device: vk::PhysicalDevice,
) -> Result<u32> {
    let wanted = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
    let properties = unsafe { instance.get_physical_device_memory_properties(physical_device) };
    let index = properties
        .memory_types
        .iter()
        .position(|memory_type| memory_type.property_flags.contains(wanted))
        .context("no host memory")?;
    Ok(index as u32)
}

fn begin_command_buffer(device: &ash::Device) -> Result<vk::CommandBuffer> {
    let pool_info = vk::CommandPoolCreateInfo::default().queue_family_index(QUEUE_FAMILY);
    unsafe {
        let pool = device.create_command_pool(&pool_info, None)?;
        let info = vk::CommandBufferAllocateInfo::default()
            .command_pool(pool)
            .command_buffer_count(1);
        let commands = device.allocate_command_buffers(&info)?[0];
        device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
        Ok(commands)
    }
}

/// Returns the usage flags that let one kind of buffer serve every purpose.
fn every_buffer_usage() -> Usage {
    Usage::TRANSFER_SRC
        | Usage::TRANSFER_DST
        | Usage::UNIFORM_TEXEL_BUFFER
        | Usage::STORAGE_TEXEL_BUFFER
        | Usage::UNIFORM_BUFFER
        | Usage::STORAGE_BUFFER
        | Usage::INDEX_BUFFER
        | Usage::VERTEX_BUFFER
        | Usage::SHADER_DEVICE_ADDRESS
        | Usage::ACCELERATION_STRUCTURE_STORAGE_KHR
        | Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR
        | Usage::SHADER_BINDING_TABLE_KHR
}
