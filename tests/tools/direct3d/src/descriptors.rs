//! Binds the resources of a job, through descriptor heaps and a root signature.
//!
//! A Direct3D 12 shader finds a resource through a descriptor in a heap. Samplers have one heap,
//! and all other views have another. The root signature here has one descriptor table for each
//! heap, and each resource is a range of that table:
//!
//! ```text
//! registers:  t0   u0[0]  u0[1]   b2          s0
//! heaps:     [ 0 |   1   |  2   |  3 ]       [ 0 ]
//! ```

use anyhow::Result;

use crate::api::*;
use crate::device::{Device, SINGLE_GPU};
use crate::job::{Job, RegisterClass, Resource};
use crate::views::{self, Outputs};

/// A descriptor table, which covers the whole of its heap.
struct DescriptorTable {
    heap: *mut ID3D12DescriptorHeap,
    /// The registers of each resource, and where its descriptors start in the heap.
    ranges: Vec<D3D12_DESCRIPTOR_RANGE>,
}

/// Records the commands that fill and bind a job's resources. Adds each buffer and texture to
/// `outputs`, and returns the root signature that the pipeline must have.
pub fn bind_resources(
    device: &Device,
    job: &Job,
    outputs: &mut Outputs,
) -> Result<*mut ID3D12RootSignature> {
    let (samplers, others): (Vec<_>, Vec<_>) = job
        .resources
        .iter()
        .partition(|resource| resource.register.class == RegisterClass::Sampler);

    let mut tables = Vec::new();
    for (heap_type, resources) in [
        (D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, others),
        (D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, samplers),
    ] {
        if !resources.is_empty() {
            let table = DescriptorTable::new(device, heap_type, &resources)?;
            write_descriptors(device, table.heap, heap_type, &resources, outputs)?;
            tables.push(table);
        }
    }

    let parameters: Vec<_> = tables.iter().map(DescriptorTable::root_parameter).collect();
    let root_signature = device.create_root_signature(&parameters)?;
    record_binding(device, root_signature, &tables);
    Ok(root_signature)
}

impl DescriptorTable {
    /// Lays the resources out one after another, and creates an empty heap with room for them.
    fn new(
        device: &Device,
        heap_type: D3D12_DESCRIPTOR_HEAP_TYPE,
        resources: &[&Resource],
    ) -> Result<DescriptorTable> {
        let mut ranges = Vec::new();
        let mut descriptor_count = 0;
        for resource in resources {
            let element_count = resource.elements.len() as u32;
            ranges.push(D3D12_DESCRIPTOR_RANGE {
                RangeType: range_type(resource.register.class),
                NumDescriptors: element_count,
                BaseShaderRegister: resource.register.number,
                RegisterSpace: resource.register.space,
                OffsetInDescriptorsFromTableStart: descriptor_count,
            });
            descriptor_count += element_count;
        }

        let description = D3D12_DESCRIPTOR_HEAP_DESC {
            Type: heap_type,
            NumDescriptors: descriptor_count,
            Flags: D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE,
            NodeMask: SINGLE_GPU,
        };
        let heap = unsafe { create!(device.handle, CreateDescriptorHeap(&description))? };
        Ok(DescriptorTable { heap, ranges })
    }

    /// Describes the table for a root signature. The result points into `self`.
    fn root_parameter(&self) -> D3D12_ROOT_PARAMETER {
        let mut parameter = D3D12_ROOT_PARAMETER {
            ParameterType: D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE,
            ..Default::default()
        };
        // `__bindgen_anon_1` is bindgen's name for a union that has no name in C.
        parameter.__bindgen_anon_1.DescriptorTable = D3D12_ROOT_DESCRIPTOR_TABLE {
            NumDescriptorRanges: self.ranges.len() as u32,
            pDescriptorRanges: self.ranges.as_ptr(),
        };
        parameter
    }
}

fn range_type(class: RegisterClass) -> D3D12_DESCRIPTOR_RANGE_TYPE {
    match class {
        RegisterClass::Cbv => D3D12_DESCRIPTOR_RANGE_TYPE_CBV,
        RegisterClass::Srv => D3D12_DESCRIPTOR_RANGE_TYPE_SRV,
        RegisterClass::Uav => D3D12_DESCRIPTOR_RANGE_TYPE_UAV,
        RegisterClass::Sampler => D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER,
    }
}

/// Creates each element of each resource, and writes their descriptors into a heap in that order.
fn write_descriptors(
    device: &Device,
    heap: *mut ID3D12DescriptorHeap,
    heap_type: D3D12_DESCRIPTOR_HEAP_TYPE,
    resources: &[&Resource],
    outputs: &mut Outputs,
) -> Result<()> {
    // A CPU handle is the address at which the host writes a descriptor. The device chooses the
    // size of a descriptor.
    let mut descriptor = D3D12_CPU_DESCRIPTOR_HANDLE::default();
    unsafe { call!(heap, GetCPUDescriptorHandleForHeapStart(&mut descriptor)) };
    let size = unsafe { call!(device.handle, GetDescriptorHandleIncrementSize(heap_type)) };

    for resource in resources {
        for contents in &resource.elements {
            match &resource.sampler {
                Some(state) => views::create_sampler(device, state, descriptor),
                None => views::create_element(device, resource, contents, descriptor, outputs)?,
            }
            descriptor.ptr += SIZE_T::from(size);
        }
    }
    Ok(())
}

/// Records the commands that set the root signature, and point each table at the start of its heap.
fn record_binding(
    device: &Device,
    root_signature: *mut ID3D12RootSignature,
    tables: &[DescriptorTable],
) {
    let commands = device.commands;
    let heaps: Vec<_> = tables.iter().map(|table| table.heap).collect();
    unsafe {
        call!(commands, SetComputeRootSignature(root_signature));
        call!(
            commands,
            SetDescriptorHeaps(heaps.len() as u32, heaps.as_ptr())
        );
        for (index, heap) in heaps.into_iter().enumerate() {
            let mut start = D3D12_GPU_DESCRIPTOR_HANDLE::default();
            call!(heap, GetGPUDescriptorHandleForHeapStart(&mut start));
            call!(commands, SetComputeRootDescriptorTable(index as u32, start));
        }
    }
}
