//! Builds an acceleration structure from instances of triangles and boxes.

use crate::gpu::Gpu;
use crate::job::{Geometry, Instance};
use anyhow::Result;
use ash::khr::acceleration_structure;
use ash::vk::{
    self, AccelerationStructureGeometryDataKHR as Data, AccelerationStructureTypeKHR as Level,
};

/// A geometry and the number of its primitives.
type Part = (vk::AccelerationStructureGeometryKHR<'static>, u32);

pub fn build(gpu: &Gpu, instances: &[Instance]) -> Result<vk::AccelerationStructureKHR> {
    let api = acceleration_structure::Device::new(&gpu.instance, &gpu.device);
    // `VkAccelerationStructureInstanceKHR`, which is also Direct3D's layout.
    let mut records = Vec::new();
    for instance in instances {
        let parts: Vec<Part> = instance
            .geometries
            .iter()
            .map(|geometry| part(gpu, geometry))
            .collect::<Result<_>>()?;
        let bottom = level(gpu, &api, Level::BOTTOM_LEVEL, &parts)?;
        let info =
            vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(bottom);
        records.extend(&instance.transform.0);
        records.extend((instance.id | u32::from(instance.mask) << 24).to_le_bytes());
        records.extend((instance.hit_group | u32::from(instance.flags) << 24).to_le_bytes());
        records
            .extend(unsafe { api.get_acceleration_structure_device_address(&info) }.to_le_bytes());
    }
    let data =
        vk::AccelerationStructureGeometryInstancesDataKHR::default().data(upload(gpu, &records)?);
    let all = vk::AccelerationStructureGeometryKHR::default()
        .geometry_type(vk::GeometryTypeKHR::INSTANCES)
        .geometry(Data { instances: data });
    level(
        gpu,
        &api,
        Level::TOP_LEVEL,
        &[(all, instances.len() as u32)],
    )
}

fn upload(gpu: &Gpu, data: &[u8]) -> Result<vk::DeviceOrHostAddressConstKHR> {
    Ok(vk::DeviceOrHostAddressConstKHR {
        device_address: gpu.buffer(data, 4)?.address,
    })
}

fn part(gpu: &Gpu, geometry: &Geometry) -> Result<Part> {
    let (address, floats) = (
        upload(gpu, &geometry.data.0)?,
        geometry.data.0.len() as u32 / 4,
    );
    let (kind, data, count) = if geometry.is_procedural {
        let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default()
            .data(address)
            .stride(24);
        (vk::GeometryTypeKHR::AABBS, Data { aabbs }, floats / 6)
    } else {
        let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
            .vertex_format(vk::Format::R32G32B32_SFLOAT)
            .vertex_data(address)
            .vertex_stride(12)
            .max_vertex(floats / 3 - 1)
            .index_type(vk::IndexType::NONE_KHR);
        (
            vk::GeometryTypeKHR::TRIANGLES,
            Data { triangles },
            floats / 9,
        )
    };
    let flags = if geometry.is_opaque {
        vk::GeometryFlagsKHR::OPAQUE
    } else {
        vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION
    };
    Ok((
        vk::AccelerationStructureGeometryKHR::default()
            .geometry_type(kind)
            .geometry(data)
            .flags(flags),
        count,
    ))
}

fn level(
    gpu: &Gpu,
    api: &acceleration_structure::Device,
    level: Level,
    parts: &[Part],
) -> Result<vk::AccelerationStructureKHR> {
    let (geometries, counts): (Vec<_>, Vec<_>) = parts.iter().copied().unzip();
    let ranges: Vec<_> = counts
        .iter()
        .map(|&count| vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count))
        .collect();
    let build = vk::AccelerationStructureBuildGeometryInfoKHR::default()
        .ty(level)
        .geometries(&geometries);
    let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
    unsafe {
        api.get_acceleration_structure_build_sizes(
            vk::AccelerationStructureBuildTypeKHR::DEVICE,
            &build,
            &counts,
            &mut sizes,
        );
        let size = sizes.acceleration_structure_size;
        let storage = gpu.buffer(&[], size as usize)?.handle;
        let info = vk::AccelerationStructureCreateInfoKHR::default()
            .ty(level)
            .buffer(storage)
            .size(size);
        let structure = api.create_acceleration_structure(&info, None)?;
        let scratch = vk::DeviceOrHostAddressKHR {
            device_address: gpu.buffer(&[], sizes.build_scratch_size as usize)?.address,
        };
        let build = build
            .dst_acceleration_structure(structure)
            .scratch_data(scratch);
        api.cmd_build_acceleration_structures(gpu.commands, &[build], &[&ranges]);
        gpu.barrier();
        Ok(structure)
    }
}
