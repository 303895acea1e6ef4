//! Loads vkd3d, and opens a Direct3D 12 device with one command list.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use anyhow::Result;
use libloading::Library;

use crate::api::*;

/// The library that exports what `d3d12.dll` does on Windows.
const LIBRARY_NAME: &str = "libvkd3d-utils.so.1";

/// The mask of GPUs that stands for the only one.
pub const SINGLE_GPU: u32 = 0;

/// The type of `D3D12CreateDevice`.
type CreateDevice = unsafe extern "win64" fn(
    adapter: *mut IUnknown,
    minimum_level: D3D_FEATURE_LEVEL,
    interface: *const GUID,
    device: *mut *mut c_void,
) -> HRESULT;

/// The type of `D3D12SerializeRootSignature`.
type SerializeRootSignature = unsafe extern "win64" fn(
    description: *const D3D12_ROOT_SIGNATURE_DESC,
    version: D3D_ROOT_SIGNATURE_VERSION,
    serialized: *mut *mut ID3D10Blob,
    errors: *mut *mut ID3D10Blob,
) -> HRESULT;

/// The device of the default adapter.
pub struct Device {
    pub handle: *mut ID3D12Device,
    /// The only command list. It is open for recording until [`Device::submit_and_wait`].
    pub commands: *mut ID3D12GraphicsCommandList,
    library: Library,
}

impl Device {
    pub fn open() -> Result<Device> {
        unsafe {
            let library = Library::new(LIBRARY_NAME)?;
            let create_device = *library.get::<CreateDevice>(b"D3D12CreateDevice")?;
            let default_adapter = null_mut();
            let handle: *mut ID3D12Device =
                create_object("D3D12CreateDevice", |interface, created| {
                    create_device(default_adapter, D3D_FEATURE_LEVEL_11_0, interface, created)
                })?;

            // A command list keeps its commands in the memory of an allocator.
            let list_type = D3D12_COMMAND_LIST_TYPE_DIRECT;
            let allocator = create!(handle, CreateCommandAllocator(list_type))?;
            let no_pipeline = null_mut();
            let commands = create!(
                handle,
                CreateCommandList(SINGLE_GPU, list_type, allocator, no_pipeline)
            )?;
            Ok(Device {
                handle,
                commands,
                library,
            })
        }
    }

    /// Asks what the device supports. `data` is the `D3D12_FEATURE_DATA_` struct that belongs to
    /// `feature`, and is returned with the answer filled in.
    pub fn query_support<T>(&self, feature: D3D12_FEATURE, mut data: T) -> Result<T> {
        let pointer = (&raw mut data).cast();
        let size = size_of::<T>() as u32;
        let result = unsafe { call!(self.handle, CheckFeatureSupport(feature, pointer, size)) };
        check(result, "CheckFeatureSupport")?;
        Ok(data)
    }

    /// Creates a root signature, which tells a pipeline where its shader's registers are bound.
    pub fn create_root_signature(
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

        // The device takes a root signature only in its serialized form.
        unsafe {
            let serialize = self
                .library
                .get::<SerializeRootSignature>(b"D3D12SerializeRootSignature")?;
            let version = D3D_ROOT_SIGNATURE_VERSION_1_0;
            let mut blob = null_mut();
            let result = serialize(&description, version, &mut blob, null_mut());
            check(result, "D3D12SerializeRootSignature")?;

            let bytes = call!(blob, GetBufferPointer());
            let length = call!(blob, GetBufferSize());
            create!(self.handle, CreateRootSignature(SINGLE_GPU, bytes, length))
        }
    }

    /// Runs the commands that have been recorded, and waits until they are done.
    pub fn submit_and_wait(&self) -> Result<()> {
        // The values that the fence has before the commands have run, and after.
        const PENDING: u64 = 0;
        const DONE: u64 = 1;

        let direct_queue = D3D12_COMMAND_QUEUE_DESC::default();
        unsafe {
            check(call!(self.commands, Close()), "Close")?;
            let queue: *mut ID3D12CommandQueue =
                create!(self.handle, CreateCommandQueue(&direct_queue))?;
            let fence: *mut ID3D12Fence =
                create!(self.handle, CreateFence(PENDING, D3D12_FENCE_FLAG_NONE))?;

            call!(queue, ExecuteCommandLists(1, &self.commands.cast()));
            check(call!(queue, Signal(fence, DONE)), "Signal")?;

            // When it is given no event to set, this call itself waits for the fence.
            let result = call!(fence, SetEventOnCompletion(DONE, null_mut()));
            check(result, "SetEventOnCompletion")
        }
    }
}
