//! Builds the acceleration structure against which a shader traces rays.
//!
//! It has two levels. A bottom-level structure holds geometries, each a list of triangles or of
//! axis-aligned boxes. The top-level structure holds instances, each of which places one
//! bottom-level structure in the world. Here every instance has a bottom level of its own.

use anyhow::Result;
use ash::khr::acceleration_structure;
use ash::vk::{
    self, AccelerationStructureGeometryDataKHR as GeometryData,
    AccelerationStructureTypeKHR as Level,
};

use crate::gpu::Gpu;
use crate::job::{Geometry, Instance};

/// A vertex is three floats.
const VERTEX_SIZE: u32 = 12;
const TRIANGLE_SIZE: u32 = 3 * VERTEX_SIZE;
/// A box is its least corner and its greatest.
const BOX_SIZE: u32 = 2 * VERTEX_SIZE;

/// One geometry of a build, whose data is in a buffer already.
struct BuildInput {
    geometry: vk::AccelerationStructureGeometryKHR<'static>,
    /// The number of triangles, boxes or instances.
    primitive_count: u32,
}

/// Records the commands that build both levels, and returns the top level.
pub fn build(gpu: &Gpu, instances: &[Instance]) -> Result<vk::AccelerationStructureKHR> {
    let extension = acceleration_structure::Device::new(&gpu.instance, &gpu.device);

    let mut encoded_instances = Vec::new();
    for instance in instances {
        let mut inputs = Vec::new();
        for geometry in &instance.geometries {
            inputs.push(upload_geometry(gpu, geometry)?);
        }
        let bottom_level = build_level(gpu, &extension, Level::BOTTOM_LEVEL, &inputs)?;

        let info = vk::AccelerationStructureDeviceAddressInfoKHR::default()
            .acceleration_structure(bottom_level);
        let address = unsafe { extension.get_acceleration_structure_device_address(&info) };
        encoded_instances.extend(encode_instance(instance, address));
    }

    let data = vk::AccelerationStructureGeometryInstancesDataKHR::default()
        .data(upload(gpu, &encoded_instances)?);
    let input = BuildInput {
        geometry: vk::AccelerationStructureGeometryKHR::default()
            .geometry_type(vk::GeometryTypeKHR::INSTANCES)
            .geometry(GeometryData { instances: data }),
        primitive_count: instances.len() as u32,
    };
    build_level(gpu, &extension, Level::TOP_LEVEL, &[input])
}

/// Returns the bytes of a `VkAccelerationStructureInstanceKHR`, which is also Direct3D's layout.
/// The transform is followed by two words, each with a field of 24 bits below one of 8 bits.
fn encode_instance(instance: &Instance, bottom_level: vk::DeviceAddress) -> Vec<u8> {
    let id_and_mask = instance.id | u32::from(instance.mask) << 24;
    let hit_group_and_flags = instance.hit_group | u32::from(instance.flags) << 24;

    let mut bytes = instance.transform.to_vec();
    bytes.extend(id_and_mask.to_le_bytes());
    bytes.extend(hit_group_and_flags.to_le_bytes());
    bytes.extend(bottom_level.to_le_bytes());
    bytes
}

/// Puts a geometry's boxes or triangles in a buffer, and describes them for a build.
fn upload_geometry(gpu: &Gpu, geometry: &Geometry) -> Result<BuildInput> {
    let address = upload(gpu, &geometry.data)?;
    let size = geometry.data.len() as u32;
    let flags = if geometry.is_opaque {
        vk::GeometryFlagsKHR::OPAQUE
    } else {
        // Without this flag, a driver may run the any-hit shader several times for one primitive.
        vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION
    };
    let description = vk::AccelerationStructureGeometryKHR::default().flags(flags);

    if geometry.is_procedural {
        let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default()
            .data(address)
            .stride(BOX_SIZE.into());
        return Ok(BuildInput {
            geometry: description
                .geometry_type(vk::GeometryTypeKHR::AABBS)
                .geometry(GeometryData { aabbs }),
            primitive_count: size / BOX_SIZE,
        });
    }

    let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
        .vertex_format(vk::Format::R32G32B32_SFLOAT)
        .vertex_data(address)
        .vertex_stride(VERTEX_SIZE.into())
        .max_vertex(size / VERTEX_SIZE - 1)
        .index_type(vk::IndexType::NONE_KHR);
    Ok(BuildInput {
        geometry: description
            .geometry_type(vk::GeometryTypeKHR::TRIANGLES)
            .geometry(GeometryData { triangles }),
        primitive_count: size / TRIANGLE_SIZE,
    })
}

/// Puts data in a new buffer, and returns its address.
fn upload(gpu: &Gpu, data: &[u8]) -> Result<vk::DeviceOrHostAddressConstKHR> {
    Ok(vk::DeviceOrHostAddressConstKHR {
        device_address: gpu.create_buffer(data)?.address,
    })
}

/// Creates one structure of either level, and records the command that builds it.
fn build_level(
    gpu: &Gpu,
    extension: &acceleration_structure::Device,
    level: Level,
    inputs: &[BuildInput],
) -> Result<vk::AccelerationStructureKHR> {
    let mut geometries = Vec::new();
    let mut primitive_counts = Vec::new();
    let mut ranges = Vec::new();
    for input in inputs {
        geometries.push(input.geometry);
        primitive_counts.push(input.primitive_count);
        ranges.push(vk::AccelerationStructureBuildRangeInfoKHR {
            primitive_count: input.primitive_count,
            ..Default::default()
        });
    }
    let build_info = vk::AccelerationStructureBuildGeometryInfoKHR::default()
        .ty(level)
        .geometries(&geometries);

    // The driver says how much memory the structure needs, and how much scratch its build needs.
    let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
    unsafe {
        extension.get_acceleration_structure_build_sizes(
            vk::AccelerationStructureBuildTypeKHR::DEVICE,
            &build_info,
            &primitive_counts,
            &mut sizes,
        );
    }

    let storage = gpu.create_padded_buffer(&[], sizes.acceleration_structure_size as usize)?;
    let create_info = vk::AccelerationStructureCreateInfoKHR::default()
        .ty(level)
        .buffer(storage.handle)
        .size(sizes.acceleration_structure_size);
    let structure = unsafe { extension.create_acceleration_structure(&create_info, None)? };

    let scratch = gpu.create_padded_buffer(&[], sizes.build_scratch_size as usize)?;
    let build_info = build_info
        .dst_acceleration_structure(structure)
        .scratch_data(vk::DeviceOrHostAddressKHR {
            device_address: scratch.address,
        });
    unsafe { extension.cmd_build_acceleration_structures(gpu.commands, &[build_info], &[&ranges]) };

    // The build of the top level reads the bottom levels, and shaders read both.
    gpu.barrier();
    Ok(structure)
}
