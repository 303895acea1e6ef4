//! The device, its one command list, and what it supports.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use anyhow::Result;
use libloading::Library;

use crate::api::*;

type CreateDevice = unsafe extern "win64" fn(
    *mut IUnknown,
    D3D_FEATURE_LEVEL,
    *const GUID,
    *mut *mut c_void,
) -> HRESULT;
type SerializeRootSignature = unsafe extern "win64" fn(
    *const D3D12_ROOT_SIGNATURE_DESC,
    D3D_ROOT_SIGNATURE_VERSION,
    *mut *mut ID3D10Blob,
    *mut *mut ID3D10Blob,
) -> HRESULT;

pub struct Device {
    pub handle: *mut ID3D12Device,
    /// It is open for recording until [`Device::finish`].
    pub commands: *mut ID3D12GraphicsCommandList,
    library: Library,
}

impl Device {
    pub fn open() -> Result<Device> {
        unsafe {
            let library = Library::new("libvkd3d-utils.so.1")?;
            let create_device = *library.get::<CreateDevice>(b"D3D12CreateDevice")?;
            let handle: *mut ID3D12Device = create("D3D12CreateDevice", |id, out| {
                create_device(null_mut(), D3D_FEATURE_LEVEL_11_0, id, out)
            })?;
            let kind = D3D12_COMMAND_LIST_TYPE_DIRECT;
            let allocator = create("CreateCommandAllocator", |id, out| {
                call!(handle, CreateCommandAllocator(kind, id, out))
            })?;
            let commands = create("CreateCommandList", |id, out| {
                call!(
                    handle,
                    CreateCommandList(0, kind, allocator, null_mut(), id, out)
                )
            })?;
            Ok(Device {
                handle,
                commands,
                library,
            })
        }
    }

    fn support<T>(&self, feature: D3D12_FEATURE, mut data: T) -> Result<T> {
        let size = size_of::<T>() as u32;
        let result = unsafe {
            call!(
                self.handle,
                CheckFeatureSupport(feature, (&raw mut data).cast(), size)
            )
        };
        check(result, "CheckFeatureSupport").map(|()| data)
    }

    /// The highest shader model, with the major version in the upper four bits.
    pub fn shader_model(&self) -> Result<u32> {
        let highest = D3D12_FEATURE_DATA_SHADER_MODEL {
            HighestShaderModel: D3D_HIGHEST_SHADER_MODEL,
        };
        Ok(self
            .support(D3D12_FEATURE_SHADER_MODEL, highest)?
            .HighestShaderModel)
    }

    /// The first optional feature among the bits of an `SFI0` part that the device lacks.
    pub fn missing_feature(&self, needed: u64) -> Result<Option<&'static str>> {
        let first = self.support(
            D3D12_FEATURE_D3D12_OPTIONS,
            D3D12_FEATURE_DATA_D3D12_OPTIONS::default(),
        )?;
        let second = self.support(
            D3D12_FEATURE_D3D12_OPTIONS1,
            D3D12_FEATURE_DATA_D3D12_OPTIONS1::default(),
        )?;
        let features = [
            (0x1, "doubles", first.DoublePrecisionFloatShaderOps != 0),
            (
                0x100,
                "tiled resources",
                first.TiledResourcesTier >= D3D12_TILED_RESOURCES_TIER_2,
            ),
            (
                0x800,
                "typed loads of more formats",
                first.TypedUAVLoadAdditionalFormats != 0,
            ),
            (0x4000, "wave operations", second.WaveOps != 0),
            (0x8000, "64-bit integers", second.Int64ShaderOps != 0),
        ];
        Ok(features
            .into_iter()
            .find(|&(bit, _, has)| needed & bit != 0 && !has)
            .map(|(_, name, _)| name))
    }

    pub fn root_signature(
        &self,
        parameters: &[D3D12_ROOT_PARAMETER],
    ) -> Result<*mut ID3D12RootSignature> {
        let description = D3D12_ROOT_SIGNATURE_DESC {
            NumParameters: parameters.len() as u32,
            pParameters: parameters.as_ptr(),
            NumStaticSamplers: 0,
            pStaticSamplers: null(),
            Flags: D3D12_ROOT_SIGNATURE_FLAG_NONE,
        };
        unsafe {
            let serialize = self
                .library
                .get::<SerializeRootSignature>(b"D3D12SerializeRootSignature")?;
            let mut blob = null_mut();
            let result = serialize(
                &description,
                D3D_ROOT_SIGNATURE_VERSION_1_0,
                &mut blob,
                null_mut(),
            );
            check(result, "D3D12SerializeRootSignature")?;
            let bytes = call!(blob, GetBufferPointer());
            let length = call!(blob, GetBufferSize());
            create("CreateRootSignature", |id, out| {
                call!(self.handle, CreateRootSignature(0, bytes, length, id, out))
            })
        }
    }

    /// Runs what has been recorded, and waits for it.
    pub fn finish(&self) -> Result<()> {
        unsafe {
            check(call!(self.commands, Close()), "Close")?;
            let direct = D3D12_COMMAND_QUEUE_DESC::default();
            let queue: *mut ID3D12CommandQueue = create("CreateCommandQueue", |id, out| {
                call!(self.handle, CreateCommandQueue(&direct, id, out))
            })?;
            let fence: *mut ID3D12Fence = create("CreateFence", |id, out| {
                call!(self.handle, CreateFence(0, D3D12_FENCE_FLAG_NONE, id, out))
            })?;
            call!(queue, ExecuteCommandLists(1, &self.commands.cast()));
            check(call!(queue, Signal(fence, 1)), "Signal")?;
            // Without an event, the call itself waits.
            check(
                call!(fence, SetEventOnCompletion(1, null_mut())),
                "SetEventOnCompletion",
            )
        }
    }
}
