//! Makes a job's resources and their descriptors, and a root signature with one descriptor table for each heap.

use std::ptr::{null, null_mut};

use anyhow::{Context, Result};

use crate::api::*;
use crate::device::Device;
use crate::job::{Job, Resource, Sampler};
use crate::memory::{Memory, buffer_description, texture_description};

/// Red, green, blue and alpha as they are.
const DEFAULT_COMPONENT_MAPPING: u32 = 0x1688;

/// The `VkFormat` of one channel, the step to the next number of channels, the bytes of a channel, and the DXGI formats
/// of one, two and four channels.
const FORMATS: [(i32, i32, u32, [DXGI_FORMAT; 3]); 6] = [
    (
        74,
        7,
        2,
        [
            DXGI_FORMAT_R16_UINT,
            DXGI_FORMAT_R16G16_UINT,
            DXGI_FORMAT_R16G16B16A16_UINT,
        ],
    ),
    (
        75,
        7,
        2,
        [
            DXGI_FORMAT_R16_SINT,
            DXGI_FORMAT_R16G16_SINT,
            DXGI_FORMAT_R16G16B16A16_SINT,
        ],
    ),
    (
        76,
        7,
        2,
        [
            DXGI_FORMAT_R16_FLOAT,
            DXGI_FORMAT_R16G16_FLOAT,
            DXGI_FORMAT_R16G16B16A16_FLOAT,
        ],
    ),
    (
        98,
        3,
        4,
        [
            DXGI_FORMAT_R32_UINT,
            DXGI_FORMAT_R32G32_UINT,
            DXGI_FORMAT_R32G32B32A32_UINT,
        ],
    ),
    (
        99,
        3,
        4,
        [
            DXGI_FORMAT_R32_SINT,
            DXGI_FORMAT_R32G32_SINT,
            DXGI_FORMAT_R32G32B32A32_SINT,
        ],
    ),
    (
        100,
        3,
        4,
        [
            DXGI_FORMAT_R32_FLOAT,
            DXGI_FORMAT_R32G32_FLOAT,
            DXGI_FORMAT_R32G32B32A32_FLOAT,
        ],
    ),
];

/// The DXGI format for a job's `VkFormat`, and the bytes of one element.
fn format(vulkan: i32) -> Result<(DXGI_FORMAT, u32)> {
    const UNDEFINED: i32 = 0;
    const DEPTH: i32 = 126;
    match vulkan {
        // A case does not say whether such a buffer is raw or structured, or what its stride is. vkd3d takes both from
        // the shader, so a view of words serves for all.
        UNDEFINED => return Ok((DXGI_FORMAT_UNKNOWN, 4)),
        DEPTH => return Ok((DXGI_FORMAT_R32_FLOAT, 4)),
        _ => {}
    }
    let found = FORMATS.iter().find_map(|&(first, step, bytes, formats)| {
        let mut channels = [1, 2, 4].into_iter().zip(formats);
        let (count, format) = channels.find(|&(count, _)| first + step * (count - 1) == vulkan)?;
        Some((format, bytes * count as u32))
    });
    found.with_context(|| format!("the runner has no DXGI format for VkFormat {vulkan}"))
}

/// A heap that shaders see, and the ranges of the table that starts at its first descriptor.
struct Table {
    heap: *mut ID3D12DescriptorHeap,
    ranges: Vec<D3D12_DESCRIPTOR_RANGE>,
    next: D3D12_CPU_DESCRIPTOR_HANDLE,
    step: u32,
}

impl Table {
    fn new(
        device: &Device,
        kind: D3D12_DESCRIPTOR_HEAP_TYPE,
        resources: &[&Resource],
    ) -> Result<Table> {
        let mut ranges = Vec::new();
        let mut count = 0;
        for resource in resources {
            let (class, space, number) = resource.register;
            ranges.push(D3D12_DESCRIPTOR_RANGE {
                RangeType: match class {
                    't' => D3D12_DESCRIPTOR_RANGE_TYPE_SRV,
                    'u' => D3D12_DESCRIPTOR_RANGE_TYPE_UAV,
                    'b' => D3D12_DESCRIPTOR_RANGE_TYPE_CBV,
                    _ => D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER,
                },
                NumDescriptors: resource.elements.len() as u32,
                BaseShaderRegister: number,
                RegisterSpace: space,
                OffsetInDescriptorsFromTableStart: count,
            });
            count += resource.elements.len() as u32;
        }
        let flags = D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE;
        let description = D3D12_DESCRIPTOR_HEAP_DESC {
            Type: kind,
            NumDescriptors: count,
            Flags: flags,
            NodeMask: 0,
        };
        unsafe {
            let heap: *mut ID3D12DescriptorHeap = create("CreateDescriptorHeap", |id, out| {
                call!(device.handle, CreateDescriptorHeap(&description, id, out))
            })?;
            let mut next = D3D12_CPU_DESCRIPTOR_HANDLE::default();
            call!(heap, GetCPUDescriptorHandleForHeapStart(&mut next));
            Ok(Table {
                heap,
                ranges,
                next,
                step: call!(device.handle, GetDescriptorHandleIncrementSize(kind)),
            })
        }
    }

    fn take_descriptor(&mut self) -> D3D12_CPU_DESCRIPTOR_HANDLE {
        let taken = self.next;
        self.next.ptr += SIZE_T::from(self.step);
        taken
    }

    fn parameter(&self) -> D3D12_ROOT_PARAMETER {
        let mut parameter = D3D12_ROOT_PARAMETER {
            ParameterType: D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE,
            ..Default::default()
        };
        parameter.__bindgen_anon_1.DescriptorTable = D3D12_ROOT_DESCRIPTOR_TABLE {
            NumDescriptorRanges: self.ranges.len() as u32,
            pDescriptorRanges: self.ranges.as_ptr(),
        };
        parameter
    }
}

/// Each buffer and texture, under the name that it is printed with.
pub type Outputs = Vec<(String, Memory)>;

/// Records the commands that fill and bind everything, and returns the root signature.
pub fn all(device: &Device, job: &Job, outputs: &mut Outputs) -> Result<*mut ID3D12RootSignature> {
    let (samplers, views): (Vec<_>, Vec<_>) = job
        .resources
        .iter()
        .partition(|resource| resource.register.0 == 's');
    let mut tables = Vec::new();
    for (kind, resources) in [
        (D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, views),
        (D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, samplers),
    ] {
        if resources.is_empty() {
            continue;
        }
        let mut table = Table::new(device, kind, &resources)?;
        for resource in resources {
            for contents in &resource.elements {
                match &resource.sampler {
                    Some(state) => sampler(device, state, table.take_descriptor()),
                    None => view(
                        device,
                        resource,
                        &contents.0,
                        table.take_descriptor(),
                        outputs,
                    )?,
                }
            }
        }
        tables.push(table);
    }

    let root_signature =
        device.root_signature(&tables.iter().map(Table::parameter).collect::<Vec<_>>())?;
    let heaps: Vec<_> = tables.iter().map(|table| table.heap).collect();
    unsafe {
        call!(device.commands, SetComputeRootSignature(root_signature));
        call!(
            device.commands,
            SetDescriptorHeaps(heaps.len() as u32, heaps.as_ptr())
        );
        for (index, heap) in (0..).zip(heaps) {
            let mut start = D3D12_GPU_DESCRIPTOR_HANDLE::default();
            call!(heap, GetGPUDescriptorHandleForHeapStart(&mut start));
            call!(device.commands, SetComputeRootDescriptorTable(index, start));
        }
    }
    Ok(root_signature)
}

/// A case's samplers clamp, take the nearest mip level, and compare with "less" if at all.
fn sampler(device: &Device, state: &Sampler, place: D3D12_CPU_DESCRIPTOR_HANDLE) {
    let description = D3D12_SAMPLER_DESC {
        Filter: match (state.min_filter != 0, state.compare != 0) {
            (false, false) => D3D12_FILTER_MIN_MAG_MIP_POINT,
            (true, false) => D3D12_FILTER_MIN_MAG_LINEAR_MIP_POINT,
            (false, true) => D3D12_FILTER_COMPARISON_MIN_MAG_MIP_POINT,
            (true, true) => D3D12_FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT,
        },
        AddressU: D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
        AddressV: D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
        AddressW: D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
        MipLODBias: state.lod_bias,
        MaxAnisotropy: 1,
        ComparisonFunc: D3D12_COMPARISON_FUNC_LESS,
        BorderColor: [0.0; 4],
        MinLOD: state.min_lod,
        MaxLOD: state.max_lod,
    };
    unsafe { call!(device.handle, CreateSampler(&description, place)) };
}

/// Makes one element of a resource, and writes its descriptor.
fn view(
    device: &Device,
    resource: &Resource,
    contents: &[u8],
    place: D3D12_CPU_DESCRIPTOR_HANDLE,
    outputs: &mut Outputs,
) -> Result<()> {
    let class = resource.register.0;
    let (format, element_bytes) = format(resource.format)?;
    let (state, granularity) = match class {
        'b' => (D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER, 256),
        't' => (
            D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE,
            element_bytes,
        ),
        _ => (D3D12_RESOURCE_STATE_UNORDERED_ACCESS, element_bytes),
    };
    let bytes = (contents.len() as u32).max(1).next_multiple_of(granularity);
    let description = match resource.image {
        Some(image) => texture_description(image, format),
        None => buffer_description(bytes.into()),
    };
    let memory = Memory::new(device, description, contents, state)?;
    let target = memory.resource;
    outputs.push((resource.name.clone(), memory));

    let elements = bytes / element_bytes;
    let stride = if format == DXGI_FORMAT_UNKNOWN {
        element_bytes
    } else {
        0
    };
    match (class, resource.image) {
        ('b', _) => unsafe {
            let address = call!(target, GetGPUVirtualAddress());
            let view = D3D12_CONSTANT_BUFFER_VIEW_DESC {
                BufferLocation: address,
                SizeInBytes: bytes,
            };
            call!(device.handle, CreateConstantBufferView(&view, place));
        },
        ('t', Some(_)) => unsafe {
            call!(
                device.handle,
                CreateShaderResourceView(target, null(), place)
            )
        },
        (_, Some(_)) => unsafe {
            call!(
                device.handle,
                CreateUnorderedAccessView(target, null_mut(), null(), place)
            )
        },
        ('t', None) => {
            let mut view = D3D12_SHADER_RESOURCE_VIEW_DESC {
                Format: format,
                ViewDimension: D3D12_SRV_DIMENSION_BUFFER,
                Shader4ComponentMapping: DEFAULT_COMPONENT_MAPPING,
                ..Default::default()
            };
            view.__bindgen_anon_1.Buffer = D3D12_BUFFER_SRV {
                NumElements: elements,
                StructureByteStride: stride,
                ..Default::default()
            };
            unsafe {
                call!(
                    device.handle,
                    CreateShaderResourceView(target, &view, place)
                )
            };
        }
        (_, None) => {
            let mut counter = null_mut();
            if resource.counter_binding.is_some() {
                let memory = Memory::new(device, buffer_description(4), &[0; 4], state)?;
                counter = memory.resource;
                outputs.push((format!("{}.counter", resource.name), memory));
            }
            let mut view = D3D12_UNORDERED_ACCESS_VIEW_DESC {
                Format: format,
                ViewDimension: D3D12_UAV_DIMENSION_BUFFER,
                ..Default::default()
            };
            view.__bindgen_anon_1.Buffer = D3D12_BUFFER_UAV {
                NumElements: elements,
                StructureByteStride: stride,
                ..Default::default()
            };
            unsafe {
                call!(
                    device.handle,
                    CreateUnorderedAccessView(target, counter, &view, place)
                )
            };
        }
    }
    Ok(())
}
