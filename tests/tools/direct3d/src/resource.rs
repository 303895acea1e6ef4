//! Creates Direct3D buffers and textures, fills them and reads them back.
//!
//! A resource that shaders use lives in the default heap, which the host cannot map. Its contents
//! come in through a staging buffer in the upload heap, and go out through one in the readback
//! heap. Direct3D pads the rows of a texture in a staging buffer, so the contents, which are packed
//! tightly, are copied row by row. A buffer counts as one row.

use std::ops::Range;
use std::ptr::{null, null_mut};
use std::slice;

use anyhow::Result;

use crate::api::*;
use crate::device::Device;
use crate::job::ImageShape;

/// `D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT`. Each mip level starts at a multiple of this many bytes
/// in a staging buffer.
const PLACEMENT_ALIGNMENT: u64 = 512;

/// `D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES`.
const ALL_SUBRESOURCES: u32 = u32::MAX;

/// A buffer or a texture that a shader uses.
pub struct GpuResource {
    pub handle: *mut ID3D12Resource,
    is_buffer: bool,
    /// The state in which the commands recorded so far leave the resource.
    state: D3D12_RESOURCE_STATES,
    /// The size of the contents in bytes. A buffer may have room for more.
    length: usize,
    staging: StagingLayout,
}

/// How a resource lies in a staging buffer.
#[derive(Default)]
struct StagingLayout {
    /// One footprint for each mip level.
    footprints: Vec<Footprint>,
    /// The size of the staging buffer in bytes.
    size: u64,
}

/// Where one mip level lies in a staging buffer.
#[derive(Default)]
struct Footprint {
    /// The level's offset, and the distance from one row to the next.
    placement: D3D12_PLACED_SUBRESOURCE_FOOTPRINT,
    row_count: u32,
    /// The size of a row in bytes, without its padding.
    row_size: u64,
}

/// The direction of a copy between a resource and a staging buffer.
#[derive(Clone, Copy)]
enum Transfer {
    Upload,
    Download,
}

/// Describes a buffer of `size` bytes. Direct3D fixes the value of every other field.
pub fn buffer_description(size: u64) -> D3D12_RESOURCE_DESC {
    D3D12_RESOURCE_DESC {
        Dimension: D3D12_RESOURCE_DIMENSION_BUFFER,
        Width: size,
        Height: 1,
        DepthOrArraySize: 1,
        MipLevels: 1,
        SampleDesc: DXGI_SAMPLE_DESC {
            Count: 1,
            Quality: 0,
        },
        Layout: D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
        ..Default::default()
    }
}

/// Describes a 2D texture with one layer, which is the only shape that the tests use.
pub fn texture_description(shape: ImageShape, format: DXGI_FORMAT) -> D3D12_RESOURCE_DESC {
    D3D12_RESOURCE_DESC {
        Dimension: D3D12_RESOURCE_DIMENSION_TEXTURE2D,
        Height: shape.height,
        MipLevels: shape.mips as u16,
        Format: format,
        Layout: D3D12_TEXTURE_LAYOUT_UNKNOWN,
        ..buffer_description(shape.width.into())
    }
}

impl GpuResource {
    /// Creates a resource, and records the commands that fill it and leave it in `state`. Any bytes
    /// past the end of `contents` are zero.
    pub fn new(
        device: &Device,
        mut description: D3D12_RESOURCE_DESC,
        contents: &[u8],
        state: D3D12_RESOURCE_STATES,
    ) -> Result<GpuResource> {
        if state == D3D12_RESOURCE_STATE_UNORDERED_ACCESS {
            description.Flags = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS;
        }
        let first_state = D3D12_RESOURCE_STATE_COPY_DEST;
        let mut resource = GpuResource {
            handle: create_in_heap(device, D3D12_HEAP_TYPE_DEFAULT, &description, first_state)?,
            is_buffer: description.Dimension == D3D12_RESOURCE_DIMENSION_BUFFER,
            state: first_state,
            length: contents.len(),
            staging: StagingLayout::new(device, &description),
        };

        let upload = resource.staging.create_buffer(device, Transfer::Upload)?;
        resource.staging.write(upload, contents)?;
        resource.record_copy(device, upload, Transfer::Upload);
        resource.record_transition(device, state);
        Ok(resource)
    }

    /// Records the commands that copy the resource to a new readback buffer, and returns that
    /// buffer. Give it to [`GpuResource::read_download`] once the commands have run.
    pub fn record_download(&mut self, device: &Device) -> Result<*mut ID3D12Resource> {
        let readback = self.staging.create_buffer(device, Transfer::Download)?;
        self.record_transition(device, D3D12_RESOURCE_STATE_COPY_SOURCE);
        self.record_copy(device, readback, Transfer::Download);
        Ok(readback)
    }

    /// Returns the contents that were copied to a readback buffer, without any padding.
    pub fn read_download(&self, readback: *mut ID3D12Resource) -> Result<Vec<u8>> {
        let mut contents = self.staging.read(readback)?;
        contents.truncate(self.length);
        Ok(contents)
    }

    /// Records the copy of every mip level to or from a staging buffer.
    fn record_copy(&self, device: &Device, staging: *mut ID3D12Resource, transfer: Transfer) {
        for (mip, footprint) in self.staging.footprints.iter().enumerate() {
            // `__bindgen_anon_1` is bindgen's name for a union that has no name in C.
            let in_resource = D3D12_TEXTURE_COPY_LOCATION {
                pResource: self.handle,
                Type: D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX,
                __bindgen_anon_1: D3D12_TEXTURE_COPY_LOCATION__bindgen_ty_1 {
                    SubresourceIndex: mip as u32,
                },
            };
            let in_staging = D3D12_TEXTURE_COPY_LOCATION {
                pResource: staging,
                Type: D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
                __bindgen_anon_1: D3D12_TEXTURE_COPY_LOCATION__bindgen_ty_1 {
                    PlacedFootprint: footprint.placement,
                },
            };
            let (from, to) = match transfer {
                Transfer::Upload => (in_staging, in_resource),
                Transfer::Download => (in_resource, in_staging),
            };

            // Each 0 is an offset or a coordinate at which the copy starts.
            let commands = device.commands;
            let size = footprint.row_size;
            unsafe {
                if self.is_buffer {
                    call!(
                        commands,
                        CopyBufferRegion(to.pResource, 0, from.pResource, 0, size)
                    );
                } else {
                    let whole_level = null();
                    call!(
                        commands,
                        CopyTextureRegion(&to, 0, 0, 0, &from, whole_level)
                    );
                }
            }
        }
    }

    /// Records the barrier that Direct3D requires between two different uses of a resource.
    fn record_transition(&mut self, device: &Device, new_state: D3D12_RESOURCE_STATES) {
        let mut barrier = D3D12_RESOURCE_BARRIER {
            Type: D3D12_RESOURCE_BARRIER_TYPE_TRANSITION,
            ..Default::default()
        };
        barrier.__bindgen_anon_1.Transition = D3D12_RESOURCE_TRANSITION_BARRIER {
            pResource: self.handle,
            Subresource: ALL_SUBRESOURCES,
            StateBefore: self.state,
            StateAfter: new_state,
        };
        unsafe { call!(device.commands, ResourceBarrier(1, &barrier)) };
        self.state = new_state;
    }
}

impl StagingLayout {
    /// Asks the device for the footprint of each mip level, and places them one after another.
    fn new(device: &Device, description: &D3D12_RESOURCE_DESC) -> StagingLayout {
        let mut layout = StagingLayout::default();
        for mip in 0..u32::from(description.MipLevels) {
            let offset = layout.size.next_multiple_of(PLACEMENT_ALIGNMENT);
            let level_count = 1;
            let mut footprint = Footprint::default();
            let mut level_size = 0;
            unsafe {
                call!(
                    device.handle,
                    GetCopyableFootprints(
                        description,
                        mip,
                        level_count,
                        offset,
                        &mut footprint.placement,
                        &mut footprint.row_count,
                        &mut footprint.row_size,
                        &mut level_size,
                    )
                );
            }
            layout.footprints.push(footprint);
            layout.size = offset + level_size;
        }
        layout
    }

    /// Creates a staging buffer, in the state that Direct3D requires of its type of heap.
    fn create_buffer(&self, device: &Device, transfer: Transfer) -> Result<*mut ID3D12Resource> {
        let (heap_type, state) = match transfer {
            Transfer::Upload => (D3D12_HEAP_TYPE_UPLOAD, D3D12_RESOURCE_STATE_GENERIC_READ),
            Transfer::Download => (D3D12_HEAP_TYPE_READBACK, D3D12_RESOURCE_STATE_COPY_DEST),
        };
        create_in_heap(device, heap_type, &buffer_description(self.size), state)
    }

    /// Spreads tightly packed contents over the rows of a staging buffer, and zeroes the rest.
    fn write(&self, staging: *mut ID3D12Resource, contents: &[u8]) -> Result<()> {
        let mapped = self.map(staging)?;
        mapped.fill(0);

        let mut rest = contents;
        for row in self.rows() {
            let length = row.len().min(rest.len());
            mapped[row][..length].copy_from_slice(&rest[..length]);
            rest = &rest[length..];
        }
        unsafe { call!(staging, Unmap(0, null())) };
        Ok(())
    }

    /// Returns the rows of a staging buffer, packed tightly.
    fn read(&self, staging: *mut ID3D12Resource) -> Result<Vec<u8>> {
        let mapped = self.map(staging)?;
        let mut contents = Vec::new();
        for row in self.rows() {
            contents.extend_from_slice(&mapped[row]);
        }
        Ok(contents)
    }

    /// Maps the whole of a staging buffer. The slice is valid until the buffer is unmapped.
    fn map(&self, staging: *mut ID3D12Resource) -> Result<&'static mut [u8]> {
        let mut start = null_mut();
        unsafe {
            check(call!(staging, Map(0, null(), &mut start)), "Map")?;
            Ok(slice::from_raw_parts_mut(start.cast(), self.size as usize))
        }
    }

    /// Returns the range of bytes of each row of each mip level, without its padding.
    fn rows(&self) -> Vec<Range<usize>> {
        let mut rows = Vec::new();
        for footprint in &self.footprints {
            let level_start = footprint.placement.Offset as usize;
            let pitch = footprint.placement.Footprint.RowPitch as usize;
            for row in 0..footprint.row_count as usize {
                let start = level_start + row * pitch;
                rows.push(start..start + footprint.row_size as usize);
            }
        }
        rows
    }
}

/// Creates a committed resource, which is one that has its memory to itself.
fn create_in_heap(
    device: &Device,
    heap_type: D3D12_HEAP_TYPE,
    description: &D3D12_RESOURCE_DESC,
    state: D3D12_RESOURCE_STATES,
) -> Result<*mut ID3D12Resource> {
    let heap = D3D12_HEAP_PROPERTIES {
        Type: heap_type,
        ..Default::default()
    };
    let flags = D3D12_HEAP_FLAG_NONE;
    let no_clear_value = null();
    unsafe {
        create!(
            device.handle,
            CreateCommittedResource(&heap, flags, description, state, no_clear_value)
        )
    }
}
