//! The object that makes blobs, include handlers and lists of arguments. It has two interfaces:
//! `IDxcUtils`, and the older `IDxcLibrary`, whose methods are the same under other names.

use std::ffi::c_void;

use hlslc::container::{Container, container_in_pdb};

use crate::arguments::{
    CompilerArgs, DxcDefine, IDxcCompilerArgs, SeparateArguments, read_defines, read_words,
};
use crate::blob::{Blob, DxcBuffer, IDxcBlob, IDxcBlobEncoding, IDxcBlobUtf8, IDxcBlobWide};
use crate::com::{
    Class, ComPtr, Guid, HResult, IUnknown, In, Out, OutAny, OutPtr, Result, Vtable, WideStr,
    host_slice, interface,
};
use crate::encoding::CodePage;
use crate::includes::{DiskIncludeHandler, IDxcIncludeHandler, read_file};
use crate::stream::{BlobStream, IStream};

/// The place for a new blob.
type OutBlob<'a> = OutPtr<'a, dyn IDxcBlobEncoding>;

interface! {
    /// The current interface of the utilities.
    IDxcUtils: IUnknown = "4605c4cb-2019-492a-ada4-65f20bb7d67f" {
        /// An offset and a size of 0 stand for the whole blob.
        fn CreateBlobFromBlob(whole: In<dyn IDxcBlob>, offset: u32, size: u32, blob: OutPtr<dyn IDxcBlob>) -> Result;
        /// The host keeps the bytes alive as long as the blob.
        fn CreateBlobFromPinned(start: *const u8, size: u32, code_page: CodePage, blob: OutBlob) -> Result;
        /// The blob takes the bytes over, and frees them with `allocator`.
        fn MoveToBlob(start: *const u8, allocator: In<dyn IMalloc>, size: u32, code_page: CodePage, blob: OutBlob) -> Result;
        /// The blob has a copy of the bytes.
        fn CreateBlob(start: *const u8, size: u32, code_page: CodePage, blob: OutBlob) -> Result;
        fn LoadFile(path: WideStr, code_page: Option<&CodePage>, blob: OutBlob) -> Result;
        fn CreateReadOnlyStreamFromBlob(blob: In<dyn IDxcBlob>, stream: OutPtr<dyn IStream>) -> Result;
        fn CreateDefaultIncludeHandler(handler: OutPtr<dyn IDxcIncludeHandler>) -> Result;
        fn GetBlobAsUtf8(blob: In<dyn IDxcBlob>, string: OutPtr<dyn IDxcBlobUtf8>) -> Result;
        fn GetBlobAsWide(blob: In<dyn IDxcBlob>, string: OutPtr<dyn IDxcBlobWide>) -> Result;
        /// Points into the host's own buffer.
        fn GetDxilContainerPart(container: Option<&DxcBuffer>, fourcc: u32, start: Out<*const u8>, size: Out<u32>) -> Result;
        fn CreateReflection(data: Option<&DxcBuffer>, iid: Option<&Guid>, reflection: OutAny) -> Result;
        fn BuildArguments(
            source_name: WideStr,
            entry: WideStr,
            profile: WideStr,
            words: *const WideStr,
            word_count: u32,
            defines: *const DxcDefine,
            define_count: u32,
            arguments: OutPtr<dyn IDxcCompilerArgs>,
        ) -> Result;
        fn GetPDBContents(pdb: In<dyn IDxcBlob>, hash: OutPtr<dyn IDxcBlob>, container: OutPtr<dyn IDxcBlob>) -> Result;
    }

    /// The older interface of the utilities.
    IDxcLibrary: IUnknown = "e5204dc7-d18c-4c3c-bdfb-851673980fe7" {
        fn SetMalloc(allocator: In<dyn IMalloc>) -> Result;
        fn CreateBlobFromBlob(whole: In<dyn IDxcBlob>, offset: u32, size: u32, blob: OutPtr<dyn IDxcBlob>) -> Result;
        fn CreateBlobFromFile(path: WideStr, code_page: Option<&CodePage>, blob: OutBlob) -> Result;
        fn CreateBlobWithEncodingFromPinned(start: *const u8, size: u32, code_page: CodePage, blob: OutBlob) -> Result;
        fn CreateBlobWithEncodingOnHeapCopy(start: *const u8, size: u32, code_page: CodePage, blob: OutBlob) -> Result;
        fn CreateBlobWithEncodingOnMalloc(start: *const u8, allocator: In<dyn IMalloc>, size: u32, code_page: CodePage, blob: OutBlob) -> Result;
        fn CreateIncludeHandler(handler: OutPtr<dyn IDxcIncludeHandler>) -> Result;
        fn CreateStreamFromBlobReadOnly(blob: In<dyn IDxcBlob>, stream: OutPtr<dyn IStream>) -> Result;
        fn GetBlobAsUtf8(blob: In<dyn IDxcBlob>, string: OutBlob) -> Result;
        fn GetBlobAsWide(blob: In<dyn IDxcBlob>, string: OutBlob) -> Result;
    }

    /// An allocator of the host's. Its later methods are never called, and are left out.
    IMalloc: IUnknown = "00000002-0000-0000-c000-000000000046" {
        fn Alloc(size: usize) -> *mut c_void;
        fn Realloc(memory: *mut c_void, size: usize) -> *mut c_void;
        fn Free(memory: *mut c_void) -> ();
    }
}

pub struct Utils;

impl Class for Utils {
    const INTERFACES: &[Vtable<Self>] = &[
        Vtable::of::<dyn IDxcUtils>(),
        Vtable::of::<dyn IDxcLibrary>(),
    ];
}

/// Memory that the host has handed over, with the allocator that frees it.
struct HostMemory {
    start: *mut c_void,
    allocator: ComPtr<dyn IMalloc>,
}

// SAFETY: The pointer is only used to free the memory, once.
unsafe impl Send for HostMemory {}
// SAFETY: As for `Send`.
unsafe impl Sync for HostMemory {}

impl Drop for HostMemory {
    fn drop(&mut self) {
        // SAFETY: The memory came from this allocator, and its blob is gone.
        unsafe { self.allocator.Free(self.start) };
    }
}

/// Converts a blob to a string in UTF-8.
fn as_utf8(blob: In<dyn IDxcBlob>) -> Result<Blob> {
    Ok(Blob::utf8(blob.get().ok_or(HResult::E_POINTER)?.text()?))
}

/// Converts a blob to a string of wide characters.
fn as_wide(blob: In<dyn IDxcBlob>) -> Result<Blob> {
    let blob = blob.get().ok_or(HResult::E_POINTER)?;
    match str::from_utf8(&blob.text()?) {
        Ok(text) => Ok(Blob::wide(text)),
        Err(_) => Err(HResult::DXC_E_STRING_ENCODING_FAILED),
    }
}

impl IDxcUtils for Utils {
    unsafe fn CreateBlobFromBlob(
        &self,
        whole: In<dyn IDxcBlob>,
        offset: u32,
        size: u32,
        blob: OutPtr<dyn IDxcBlob>,
    ) -> Result {
        blob.set_with(|| {
            let whole = whole.get().ok_or(HResult::E_POINTER)?;
            if offset == 0 && size == 0 {
                return Ok(whole);
            }
            Ok(ComPtr::new(Blob::within(
                &whole,
                offset as usize,
                size as usize,
            )?))
        })
    }

    unsafe fn CreateBlobFromPinned(
        &self,
        start: *const u8,
        size: u32,
        code_page: CodePage,
        blob: OutBlob,
    ) -> Result {
        // SAFETY: The host passes the bytes with their size, and keeps them as long as the blob.
        blob.set_with(|| unsafe {
            let bytes = code_page.without_own_mark(host_slice(start, size as usize)?);
            Ok(ComPtr::new(Blob::borrowing(bytes, Some(code_page), ())))
        })
    }

    unsafe fn MoveToBlob(
        &self,
        start: *const u8,
        allocator: In<dyn IMalloc>,
        size: u32,
        code_page: CodePage,
        blob: OutBlob,
    ) -> Result {
        // SAFETY: The host passes the bytes with their size, and only `owner` frees them.
        blob.set_with(|| unsafe {
            let bytes = code_page.without_own_mark(host_slice(start, size as usize)?);
            let owner = HostMemory {
                start: start.cast_mut().cast(),
                allocator: allocator.get().ok_or(HResult::E_INVALIDARG)?,
            };
            Ok(ComPtr::new(Blob::borrowing(bytes, Some(code_page), owner)))
        })
    }

    unsafe fn CreateBlob(
        &self,
        start: *const u8,
        size: u32,
        code_page: CodePage,
        blob: OutBlob,
    ) -> Result {
        blob.set_with(|| {
            // SAFETY: The host passes the bytes with their size.
            let bytes = unsafe { host_slice(start, size as usize) }?;
            let mut copy = code_page.without_own_mark(bytes).to_vec();
            // A copy of text becomes a string blob.
            if let Some(nul) = code_page.terminator()
                && !copy.is_empty()
                && !code_page.is_terminated(&copy)
            {
                copy.extend(nul);
            }
            Ok(ComPtr::new(Blob::owning(copy, Some(code_page))))
        })
    }

    unsafe fn LoadFile(
        &self,
        path: WideStr,
        code_page: Option<&CodePage>,
        blob: OutBlob,
    ) -> Result {
        blob.set_with(|| {
            let mut bytes = read_file(&path.read()?.ok_or(HResult::E_POINTER)?)?;
            if let Some(code_page) = code_page {
                let mark_size = bytes.len() - code_page.without_own_mark(&bytes).len();
                bytes.drain(..mark_size);
            }
            Ok(ComPtr::new(Blob::owning(bytes, code_page.copied())))
        })
    }

    unsafe fn CreateReadOnlyStreamFromBlob(
        &self,
        blob: In<dyn IDxcBlob>,
        stream: OutPtr<dyn IStream>,
    ) -> Result {
        stream.set_with(|| {
            let blob = blob.get().ok_or(HResult::E_POINTER)?;
            Ok(ComPtr::new(BlobStream::new(blob)))
        })
    }

    unsafe fn CreateDefaultIncludeHandler(
        &self,
        handler: OutPtr<dyn IDxcIncludeHandler>,
    ) -> Result {
        handler.set(Some(DiskIncludeHandler::create()))
    }

    unsafe fn GetBlobAsUtf8(
        &self,
        blob: In<dyn IDxcBlob>,
        string: OutPtr<dyn IDxcBlobUtf8>,
    ) -> Result {
        string.set_with(|| as_utf8(blob).map(ComPtr::new))
    }

    unsafe fn GetBlobAsWide(
        &self,
        blob: In<dyn IDxcBlob>,
        string: OutPtr<dyn IDxcBlobWide>,
    ) -> Result {
        string.set_with(|| as_wide(blob).map(ComPtr::new))
    }

    unsafe fn GetDxilContainerPart(
        &self,
        container: Option<&DxcBuffer>,
        fourcc: u32,
        start: Out<*const u8>,
        size: Out<u32>,
    ) -> Result {
        start.set(std::ptr::null())?;
        size.set(0)?;
        let bytes = container.ok_or(HResult::E_INVALIDARG)?.bytes()?;
        let container = Container::read(bytes).or(Err(HResult::DXC_E_CONTAINER_INVALID))?;
        // A container that has not been edited borrows each part from its bytes.
        let part = container.part(&fourcc.to_le_bytes());
        let part = part.ok_or(HResult::DXC_E_MISSING_PART)?;
        start.set(part.as_ptr())?;
        size.set(part.len() as u32)
    }

    unsafe fn CreateReflection(
        &self,
        data: Option<&DxcBuffer>,
        iid: Option<&Guid>,
        reflection: OutAny,
    ) -> Result {
        reflection.set_with(iid, || crate::reflection::create_reflection(data))
    }

    unsafe fn BuildArguments(
        &self,
        source_name: WideStr,
        entry: WideStr,
        profile: WideStr,
        words: *const WideStr,
        word_count: u32,
        defines: *const DxcDefine,
        define_count: u32,
        arguments: OutPtr<dyn IDxcCompilerArgs>,
    ) -> Result {
        arguments.set_with(|| {
            let separate = SeparateArguments {
                source_name,
                entry,
                profile,
                // SAFETY: The host passes the array with its length.
                words: unsafe { read_words(words, word_count) }?,
                // SAFETY: The host passes the array with its length.
                defines: unsafe { read_defines(defines, define_count) }?,
            };
            let list = CompilerArgs::default();
            list.add(&separate.join()?);
            Ok(ComPtr::new(list))
        })
    }

    unsafe fn GetPDBContents(
        &self,
        pdb: In<dyn IDxcBlob>,
        hash: OutPtr<dyn IDxcBlob>,
        container: OutPtr<dyn IDxcBlob>,
    ) -> Result {
        hash.set_if_wanted(None);
        container.set_with(|| {
            let pdb = pdb.get().ok_or(HResult::E_POINTER)?;
            let bytes = container_in_pdb(pdb.bytes()).or(Err(HResult::E_FAIL))?;
            let contents = Container::read(&bytes).or(Err(HResult::E_FAIL))?;
            if !hash.is_null() {
                // The digest follows four bytes of flags.
                let digest = contents.part(b"HASH").and_then(|part| part.get(4..));
                let digest = digest.ok_or(HResult::DXC_E_MISSING_PART)?;
                hash.set(Some(ComPtr::new(Blob::binary(digest.into()))))?;
            }
            Ok(ComPtr::new(Blob::binary(bytes)))
        })
    }
}

impl IDxcLibrary for Utils {
    /// DXC refuses this too.
    unsafe fn SetMalloc(&self, _allocator: In<dyn IMalloc>) -> Result {
        Err(HResult::E_NOTIMPL)
    }

    unsafe fn CreateBlobFromBlob(
        &self,
        whole: In<dyn IDxcBlob>,
        offset: u32,
        size: u32,
        blob: OutPtr<dyn IDxcBlob>,
    ) -> Result {
        // SAFETY: The arguments are the host's own.
        unsafe { IDxcUtils::CreateBlobFromBlob(self, whole, offset, size, blob) }
    }

    unsafe fn CreateBlobFromFile(
        &self,
        path: WideStr,
        code_page: Option<&CodePage>,
        blob: OutBlob,
    ) -> Result {
        // SAFETY: The arguments are the host's own.
        unsafe { self.LoadFile(path, code_page, blob) }
    }

    unsafe fn CreateBlobWithEncodingFromPinned(
        &self,
        start: *const u8,
        size: u32,
        code_page: CodePage,
        blob: OutBlob,
    ) -> Result {
        // SAFETY: The arguments are the host's own.
        unsafe { self.CreateBlobFromPinned(start, size, code_page, blob) }
    }

    unsafe fn CreateBlobWithEncodingOnHeapCopy(
        &self,
        start: *const u8,
        size: u32,
        code_page: CodePage,
        blob: OutBlob,
    ) -> Result {
        // SAFETY: The arguments are the host's own.
        unsafe { self.CreateBlob(start, size, code_page, blob) }
    }

    unsafe fn CreateBlobWithEncodingOnMalloc(
        &self,
        start: *const u8,
        allocator: In<dyn IMalloc>,
        size: u32,
        code_page: CodePage,
        blob: OutBlob,
    ) -> Result {
        // SAFETY: The arguments are the host's own.
        unsafe { self.MoveToBlob(start, allocator, size, code_page, blob) }
    }

    unsafe fn CreateIncludeHandler(&self, handler: OutPtr<dyn IDxcIncludeHandler>) -> Result {
        handler.set(Some(DiskIncludeHandler::create()))
    }

    unsafe fn CreateStreamFromBlobReadOnly(
        &self,
        blob: In<dyn IDxcBlob>,
        stream: OutPtr<dyn IStream>,
    ) -> Result {
        // SAFETY: The arguments are the host's own.
        unsafe { self.CreateReadOnlyStreamFromBlob(blob, stream) }
    }

    unsafe fn GetBlobAsUtf8(&self, blob: In<dyn IDxcBlob>, string: OutBlob) -> Result {
        string.set_with(|| as_utf8(blob).map(ComPtr::new))
    }

    unsafe fn GetBlobAsWide(&self, blob: In<dyn IDxcBlob>, string: OutBlob) -> Result {
        string.set_with(|| as_wide(blob).map(ComPtr::new))
    }
}
