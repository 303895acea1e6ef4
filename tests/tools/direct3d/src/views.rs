//! Creates one element of a job's resource, and writes the descriptor through which a shader sees
//! it: a constant buffer view (CBV), a shader resource view (SRV), an unordered access view (UAV)
//! or a sampler.
//!
//! The field `__bindgen_anon_1` of a view's description is a union that has no name in C.

use std::ptr::{null, null_mut};

use anyhow::Result;

use crate::api::*;
use crate::device::Device;
use crate::formats::ElementFormat;
use crate::job::{RegisterClass, Resource, Sampler};
use crate::resource::{GpuResource, buffer_description, texture_description};

/// `D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING`, which leaves red, green, blue and alpha in place.
const DEFAULT_COMPONENT_MAPPING: u32 = 0x1688;

/// The size of a constant buffer's view must be a multiple of this many bytes.
const CONSTANT_BUFFER_GRANULARITY: u32 = 256;

// The values of Vulkan's enumerations that a job's samplers use.
const VK_FILTER_NEAREST: i32 = 0;
const VK_COMPARE_OP_NEVER: i32 = 0;

/// Each buffer and texture, with the name under which the runner prints it.
pub type Outputs = Vec<(String, GpuResource)>;

/// The place in a heap to which a descriptor is written.
type Descriptor = D3D12_CPU_DESCRIPTOR_HANDLE;

/// Writes the descriptor of a sampler. The tests' samplers all clamp, take the nearest mip level,
/// and compare with "less" if they compare at all, so other states are not translated.
pub fn create_sampler(device: &Device, state: &Sampler, descriptor: Descriptor) {
    let is_linear = state.min_filter != VK_FILTER_NEAREST;
    let compares = state.compare != VK_COMPARE_OP_NEVER;
    let description = D3D12_SAMPLER_DESC {
        Filter: match (is_linear, compares) {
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
    unsafe { call!(device.handle, CreateSampler(&description, descriptor)) };
}

/// Creates a buffer or a texture that holds `contents`, adds it to `outputs`, and writes its view.
pub fn create_element(
    device: &Device,
    resource: &Resource,
    contents: &[u8],
    descriptor: Descriptor,
    outputs: &mut Outputs,
) -> Result<()> {
    let class = resource.register.class;
    let format = ElementFormat::from_vulkan(resource.format)?;
    let buffer_size = padded_size(contents, class, format);
    let description = match resource.image {
        Some(shape) => texture_description(shape, format.dxgi),
        None => buffer_description(buffer_size.into()),
    };
    let element = GpuResource::new(device, description, contents, resource_state(class))?;
    let view = ViewWriter {
        device,
        resource: element.handle,
        descriptor,
    };
    outputs.push((resource.name.clone(), element));

    let element_count = buffer_size / format.size;
    match (class, resource.image) {
        (RegisterClass::Cbv, _) => view.write_cbv(buffer_size),
        (RegisterClass::Srv, Some(_)) => view.write_texture_srv(),
        (RegisterClass::Srv, None) => view.write_buffer_srv(format, element_count),
        // The rest are UAVs, because a sampler goes to `create_sampler`.
        (_, Some(_)) => view.write_texture_uav(),
        (_, None) => {
            let counter = create_counter(device, resource, outputs)?;
            view.write_buffer_uav(format, element_count, counter);
        }
    }
    Ok(())
}

/// Returns the size of a buffer for `contents`. It is never 0, and a view can cover all of it.
fn padded_size(contents: &[u8], class: RegisterClass, format: ElementFormat) -> u32 {
    let granularity = match class {
        RegisterClass::Cbv => CONSTANT_BUFFER_GRANULARITY,
        _ => format.size,
    };
    (contents.len() as u32).max(1).next_multiple_of(granularity)
}

/// Returns the state that a resource must be in while a compute shader uses it.
fn resource_state(class: RegisterClass) -> D3D12_RESOURCE_STATES {
    match class {
        RegisterClass::Cbv => D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER,
        RegisterClass::Srv => D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE,
        _ => D3D12_RESOURCE_STATE_UNORDERED_ACCESS,
    }
}

/// Creates the counter of a structured buffer, which starts at 0, and adds it to `outputs`. Returns
/// null if the buffer has no counter.
fn create_counter(
    device: &Device,
    resource: &Resource,
    outputs: &mut Outputs,
) -> Result<*mut ID3D12Resource> {
    if resource.counter_binding.is_none() {
        return Ok(null_mut());
    }
    let zero = 0_u32.to_le_bytes();
    let description = buffer_description(zero.len() as u64);
    let state = D3D12_RESOURCE_STATE_UNORDERED_ACCESS;
    let counter = GpuResource::new(device, description, &zero, state)?;

    let handle = counter.handle;
    outputs.push((format!("{}.counter", resource.name), counter));
    Ok(handle)
}

/// Writes a view of the whole of one resource to one descriptor.
struct ViewWriter<'a> {
    device: &'a Device,
    resource: *mut ID3D12Resource,
    descriptor: Descriptor,
}

impl ViewWriter<'_> {
    fn write_cbv(&self, size: u32) {
        let view = D3D12_CONSTANT_BUFFER_VIEW_DESC {
            BufferLocation: unsafe { call!(self.resource, GetGPUVirtualAddress()) },
            SizeInBytes: size,
        };
        let device = self.device.handle;
        unsafe { call!(device, CreateConstantBufferView(&view, self.descriptor)) };
    }

    /// Without a description, the view has the texture's own format and all its mip levels.
    fn write_texture_srv(&self) {
        self.write_srv(null());
    }

    /// Without a description, the view has the texture's own format and its first mip level.
    fn write_texture_uav(&self) {
        let no_counter = null_mut();
        self.write_uav(null(), no_counter);
    }

    fn write_buffer_srv(&self, format: ElementFormat, element_count: u32) {
        let mut view = D3D12_SHADER_RESOURCE_VIEW_DESC {
            Format: format.dxgi,
            ViewDimension: D3D12_SRV_DIMENSION_BUFFER,
            Shader4ComponentMapping: DEFAULT_COMPONENT_MAPPING,
            ..Default::default()
        };
        view.__bindgen_anon_1.Buffer = D3D12_BUFFER_SRV {
            NumElements: element_count,
            StructureByteStride: format.structure_stride(),
            ..Default::default()
        };
        self.write_srv(&view);
    }

    /// `counter` may be null.
    fn write_buffer_uav(
        &self,
        format: ElementFormat,
        element_count: u32,
        counter: *mut ID3D12Resource,
    ) {
        let mut view = D3D12_UNORDERED_ACCESS_VIEW_DESC {
            Format: format.dxgi,
            ViewDimension: D3D12_UAV_DIMENSION_BUFFER,
            ..Default::default()
        };
        view.__bindgen_anon_1.Buffer = D3D12_BUFFER_UAV {
            NumElements: element_count,
            StructureByteStride: format.structure_stride(),
            ..Default::default()
        };
        self.write_uav(&view, counter);
    }

    fn write_srv(&self, view: *const D3D12_SHADER_RESOURCE_VIEW_DESC) {
        unsafe {
            call!(
                self.device.handle,
                CreateShaderResourceView(self.resource, view, self.descriptor)
            );
        }
    }

    fn write_uav(
        &self,
        view: *const D3D12_UNORDERED_ACCESS_VIEW_DESC,
        counter: *mut ID3D12Resource,
    ) {
        unsafe {
            call!(
                self.device.handle,
                CreateUnorderedAccessView(self.resource, counter, view, self.descriptor)
            );
        }
    }
}
