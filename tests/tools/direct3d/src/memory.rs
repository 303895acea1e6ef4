//! Buffers and textures, filled through an upload heap and read through a readback heap.

use std::ptr::{null, null_mut};

use anyhow::Result;

use crate::api::*;
use crate::device::Device;
use crate::job::Image;

/// A resource that a shader uses.
pub struct Memory {
    pub resource: *mut ID3D12Resource,
    state: D3D12_RESOURCE_STATES,
    /// Where each subresource lies in a staging buffer.
    footprints: Vec<Footprint>,
    staging_bytes: u64,
    /// The bytes of its contents, which for a buffer may be fewer than it has room for.
    length: usize,
    is_buffer: bool,
}

#[derive(Default)]
struct Footprint {
    placement: D3D12_PLACED_SUBRESOURCE_FOOTPRINT,
    rows: u32,
    row_bytes: u64,
}

pub fn buffer_description(bytes: u64) -> D3D12_RESOURCE_DESC {
    D3D12_RESOURCE_DESC {
        Dimension: D3D12_RESOURCE_DIMENSION_BUFFER,
        Width: bytes,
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

pub fn texture_description(image: Image, format: DXGI_FORMAT) -> D3D12_RESOURCE_DESC {
    D3D12_RESOURCE_DESC {
        Dimension: D3D12_RESOURCE_DIMENSION_TEXTURE2D,
        Height: image.height,
        MipLevels: image.mips as u16,
        Format: format,
        Layout: D3D12_TEXTURE_LAYOUT_UNKNOWN,
        ..buffer_description(image.width.into())
    }
}

fn commit(
    device: &Device,
    heap: D3D12_HEAP_TYPE,
    description: &D3D12_RESOURCE_DESC,
    state: D3D12_RESOURCE_STATES,
) -> Result<*mut ID3D12Resource> {
    let heap = D3D12_HEAP_PROPERTIES {
        Type: heap,
        ..Default::default()
    };
    create("CreateCommittedResource", |id, out| unsafe {
        call!(
            device.handle,
            CreateCommittedResource(
                &heap,
                D3D12_HEAP_FLAG_NONE,
                description,
                state,
                null(),
                id,
                out
            )
        )
    })
}

impl Memory {
    /// Records the commands that fill a new resource and leave it in `state`.
    pub fn new(
        device: &Device,
        mut description: D3D12_RESOURCE_DESC,
        mut contents: &[u8],
        state: D3D12_RESOURCE_STATES,
    ) -> Result<Memory> {
        if state == D3D12_RESOURCE_STATE_UNORDERED_ACCESS {
            description.Flags = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS;
        }
        let mut memory = Memory {
            resource: commit(
                device,
                D3D12_HEAP_TYPE_DEFAULT,
                &description,
                D3D12_RESOURCE_STATE_COPY_DEST,
            )?,
            state: D3D12_RESOURCE_STATE_COPY_DEST,
            footprints: Vec::new(),
            staging_bytes: 0,
            length: contents.len(),
            is_buffer: description.Dimension == D3D12_RESOURCE_DIMENSION_BUFFER,
        };
        for mip in 0..description.MipLevels.into() {
            let start = memory.staging_bytes.next_multiple_of(512);
            let mut footprint = Footprint::default();
            let Footprint {
                placement,
                rows,
                row_bytes,
            } = &mut footprint;
            let mut bytes = 0;
            unsafe {
                call!(
                    device.handle,
                    GetCopyableFootprints(
                        &description,
                        mip,
                        1,
                        start,
                        placement,
                        rows,
                        row_bytes,
                        &mut bytes
                    )
                );
            }
            memory.staging_bytes = start + bytes;
            memory.footprints.push(footprint);
        }

        let upload = memory.staging(
            device,
            D3D12_HEAP_TYPE_UPLOAD,
            D3D12_RESOURCE_STATE_GENERIC_READ,
        )?;
        let mapped = memory.map(upload)?;
        mapped.fill(0);
        for (start, length) in memory.rows() {
            let (row, rest) = contents.split_at(length.min(contents.len()));
            mapped[start..][..row.len()].copy_from_slice(row);
            contents = rest;
        }
        unsafe { call!(upload, Unmap(0, null())) };
        memory.copy(device, upload, true);
        memory.transition(device, state);
        Ok(memory)
    }

    /// Records the commands that copy it out, and returns the buffer to give [`Memory::read`] once they have run.
    pub fn download(&mut self, device: &Device) -> Result<*mut ID3D12Resource> {
        let readback = self.staging(
            device,
            D3D12_HEAP_TYPE_READBACK,
            D3D12_RESOURCE_STATE_COPY_DEST,
        )?;
        self.transition(device, D3D12_RESOURCE_STATE_COPY_SOURCE);
        self.copy(device, readback, false);
        Ok(readback)
    }

    pub fn read(&self, readback: *mut ID3D12Resource) -> Result<Vec<u8>> {
        let mapped = self.map(readback)?;
        let mut contents = Vec::new();
        for (start, length) in self.rows() {
            contents.extend(&mapped[start..][..length]);
        }
        contents.truncate(self.length);
        Ok(contents)
    }

    fn staging(
        &self,
        device: &Device,
        heap: D3D12_HEAP_TYPE,
        state: u32,
    ) -> Result<*mut ID3D12Resource> {
        commit(device, heap, &buffer_description(self.staging_bytes), state)
    }

    fn map(&self, staging: *mut ID3D12Resource) -> Result<&'static mut [u8]> {
        let mut start = null_mut();
        unsafe {
            check(call!(staging, Map(0, null(), &mut start)), "Map")?;
            Ok(std::slice::from_raw_parts_mut(
                start.cast(),
                self.staging_bytes as usize,
            ))
        }
    }

    /// The offset and the length of each row in a staging buffer. A buffer is one row.
    fn rows(&self) -> impl Iterator<Item = (usize, usize)> {
        self.footprints.iter().flat_map(
            |Footprint {
                 placement,
                 rows,
                 row_bytes,
             }| {
                let start = |row: u32| {
                    placement.Offset as usize + (row * placement.Footprint.RowPitch) as usize
                };
                (0..*rows).map(move |row| (start(row), *row_bytes as usize))
            },
        )
    }

    fn copy(&self, device: &Device, staging: *mut ID3D12Resource, is_upload: bool) {
        for (mip, footprint) in (0..).zip(&self.footprints) {
            let own = D3D12_TEXTURE_COPY_LOCATION {
                pResource: self.resource,
                Type: D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX,
                __bindgen_anon_1: D3D12_TEXTURE_COPY_LOCATION__bindgen_ty_1 {
                    SubresourceIndex: mip,
                },
            };
            let staged = D3D12_TEXTURE_COPY_LOCATION {
                pResource: staging,
                Type: D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
                __bindgen_anon_1: D3D12_TEXTURE_COPY_LOCATION__bindgen_ty_1 {
                    PlacedFootprint: footprint.placement,
                },
            };
            let (to, from) = if is_upload {
                (own, staged)
            } else {
                (staged, own)
            };
            unsafe {
                if self.is_buffer {
                    call!(
                        device.commands,
                        CopyBufferRegion(to.pResource, 0, from.pResource, 0, footprint.row_bytes)
                    );
                } else {
                    call!(
                        device.commands,
                        CopyTextureRegion(&to, 0, 0, 0, &from, null())
                    );
                }
            }
        }
    }

    fn transition(&mut self, device: &Device, state: D3D12_RESOURCE_STATES) {
        let mut barrier = D3D12_RESOURCE_BARRIER {
            Type: D3D12_RESOURCE_BARRIER_TYPE_TRANSITION,
            ..Default::default()
        };
        barrier.__bindgen_anon_1.Transition = D3D12_RESOURCE_TRANSITION_BARRIER {
            pResource: self.resource,
            // All of its subresources.
            Subresource: u32::MAX,
            StateBefore: std::mem::replace(&mut self.state, state),
            StateAfter: state,
        };
        unsafe { call!(device.commands, ResourceBarrier(1, &barrier)) };
    }
}
