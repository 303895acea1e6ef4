//! A stream that reads a blob.

use std::ffi::{c_ulong, c_void};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::blob::{IDxcBlob, IDxcBlobUtf8};
use crate::com::{Class, ComPtr, HResult, IUnknown, Out, OutPtr, Result, Vtable, interface};

interface! {
    /// Reads and writes bytes in order.
    ISequentialStream: IUnknown = "0c733a30-2a1c-11ce-ade5-00aa0044773d" {
        /// Returns `S_FALSE` if the stream ends before `size` bytes.
        fn Read(buffer: *mut u8, size: c_ulong, read: Out<c_ulong>) -> Result;
        fn Write(buffer: *const u8, size: c_ulong, written: Out<c_ulong>) -> Result;
    }

    /// Adds seeking, and much that a stream over a blob refuses.
    IStream: ISequentialStream = "0000000c-0000-0000-c000-000000000046" {
        fn Seek(distance: i64, origin: u32, position: Out<u64>) -> Result;
        fn SetSize(size: u64) -> Result;
        fn CopyTo(target: *mut c_void, size: u64, read: Out<u64>, written: Out<u64>) -> Result;
        fn Commit(flags: u32) -> Result;
        fn Revert() -> Result;
        fn LockRegion(offset: u64, size: u64, kind: u32) -> Result;
        fn UnlockRegion(offset: u64, size: u64, kind: u32) -> Result;
        fn Stat(statistics: Out<StreamStatistics>, flags: u32) -> Result;
        fn Clone(copy: OutPtr<dyn IStream>) -> Result;
    }
}

/// The origins of `Seek`.
const SEEK_SET: u32 = 0;
const SEEK_CURRENT: u32 = 1;
const SEEK_END: u32 = 2;

/// A `STATSTG`.
#[repr(C)]
pub struct StreamStatistics {
    name: *const c_void,
    storage_type: u32,
    size: u64,
    /// Three times, a class and four words of modes, none of which a blob has.
    unused: [u32; 14],
}

const STGTY_STREAM: u32 = 2;

pub struct BlobStream {
    blob: ComPtr<dyn IDxcBlob>,
    /// The size of the stream, which leaves out the NUL of a string in UTF-8.
    size: usize,
    position: Mutex<usize>,
}

impl BlobStream {
    pub fn new(blob: ComPtr<dyn IDxcBlob>) -> BlobStream {
        let mut size = blob.bytes().len();
        if blob.cast::<dyn IDxcBlobUtf8>().is_some() {
            size = size.saturating_sub(1);
        }
        BlobStream {
            blob,
            size,
            position: Mutex::new(0),
        }
    }

    fn position(&self) -> MutexGuard<'_, usize> {
        self.position.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Class for BlobStream {
    const INTERFACES: &[Vtable<Self>] = &[Vtable::of::<dyn IStream>()];
}

impl ISequentialStream for BlobStream {
    unsafe fn Read(&self, buffer: *mut u8, size: c_ulong, read: Out<c_ulong>) -> Result {
        if buffer.is_null() {
            return Err(HResult::E_POINTER);
        }
        let mut position = self.position();
        let rest = &self.blob.bytes()[*position..self.size];
        let count = rest.len().min(size as usize);
        // SAFETY: The host's buffer has room for `size` bytes.
        unsafe { buffer.copy_from(rest.as_ptr(), count) };
        *position += count;
        read.set_if_wanted(count as c_ulong);
        if count < size as usize {
            return Err(HResult::S_FALSE);
        }
        Ok(())
    }

    unsafe fn Write(&self, _: *const u8, _: c_ulong, _: Out<c_ulong>) -> Result {
        Err(HResult::STG_E_ACCESSDENIED)
    }
}

impl IStream for BlobStream {
    unsafe fn Seek(&self, distance: i64, origin: u32, new_position: Out<u64>) -> Result {
        let mut position = self.position();
        let start = match origin {
            SEEK_SET => 0,
            SEEK_CURRENT => *position,
            SEEK_END => self.size,
            _ => return Err(HResult::STG_E_INVALIDFUNCTION),
        };
        match (start as u64).checked_add_signed(distance) {
            Some(target) if target <= self.size as u64 => *position = target as usize,
            _ => return Err(HResult::E_FAIL),
        }
        new_position.set_if_wanted(*position as u64);
        Ok(())
    }

    unsafe fn SetSize(&self, _: u64) -> Result {
        Err(HResult::STG_E_ACCESSDENIED)
    }

    unsafe fn Stat(&self, statistics: Out<StreamStatistics>, _: u32) -> Result {
        statistics.set(StreamStatistics {
            name: std::ptr::null(),
            storage_type: STGTY_STREAM,
            size: self.size as u64,
            unused: [0; 14],
        })
    }

    // DXC's stream has none of the rest either.

    unsafe fn CopyTo(&self, _: *mut c_void, _: u64, _: Out<u64>, _: Out<u64>) -> Result {
        Err(HResult::E_NOTIMPL)
    }

    unsafe fn Commit(&self, _: u32) -> Result {
        Err(HResult::E_NOTIMPL)
    }

    unsafe fn Revert(&self) -> Result {
        Err(HResult::E_NOTIMPL)
    }

    unsafe fn LockRegion(&self, _: u64, _: u64, _: u32) -> Result {
        Err(HResult::E_NOTIMPL)
    }

    unsafe fn UnlockRegion(&self, _: u64, _: u64, _: u32) -> Result {
        Err(HResult::E_NOTIMPL)
    }

    unsafe fn Clone(&self, copy: OutPtr<dyn IStream>) -> Result {
        copy.set_with(|| Err(HResult::E_NOTIMPL))
    }
}
