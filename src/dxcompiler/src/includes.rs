//! Include handlers: the default one, which reads the disk, and how a compile reads through any.

use std::fs::File;
use std::io::{self, Read};

use hlslc::dxc::FileRequest;

use crate::blob::{Blob, IDxcBlob};
use crate::com::{
    Class, ComPtr, HResult, IUnknown, Out, OutPtr, Result, Vtable, WideStr, interface, to_wide,
};
use crate::encoding::CodePage;

interface! {
    /// Gives the contents of a file. A failure or a null blob means that there is no such file.
    IDxcIncludeHandler: IUnknown = "7f61fc7d-950d-467f-b3e3-3c02fb49187c" {
        fn LoadSource(path: WideStr, contents: OutPtr<dyn IDxcBlob>) -> Result;
    }
}

/// The most that is read of a file. A device may never end, and no shader is nearly as large.
const MAX_FILE_BYTES: u64 = 1 << 30;

/// Reads a file from the disk.
pub fn read_file(path: &str) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    let mut bytes = Vec::new();
    if size < MAX_FILE_BYTES {
        bytes.try_reserve_exact(size as usize + 1)?;
        if (file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)? as u64) < MAX_FILE_BYTES {
            return Ok(bytes);
        }
    }
    Err(io::ErrorKind::FileTooLarge.into())
}

/// The default include handler.
pub struct DiskIncludeHandler;

impl DiskIncludeHandler {
    // Rust may make a copy of a vtable wherever one is named. This is the only place, and is not
    // inlined, so that all these objects have the same one.
    #[inline(never)]
    pub fn create() -> ComPtr<dyn IDxcIncludeHandler> {
        ComPtr::new(DiskIncludeHandler)
    }
}

impl Class for DiskIncludeHandler {
    const INTERFACES: &[Vtable<Self>] = &[Vtable::of::<dyn IDxcIncludeHandler>()];
}

impl IDxcIncludeHandler for DiskIncludeHandler {
    unsafe fn LoadSource(&self, path: WideStr, contents: OutPtr<dyn IDxcBlob>) -> Result {
        contents.set_with(|| {
            let bytes = read_file(&path.read()?.ok_or(HResult::E_POINTER)?)?;
            Ok(ComPtr::new(Blob::binary(bytes)))
        })
    }
}

/// Reads the files of one compile through its include handler.
pub struct FileReader {
    pub handler: Option<ComPtr<dyn IDxcIncludeHandler>>,
    /// The encoding of text that does not state its own.
    pub default_code_page: CodePage,
}

impl FileReader {
    /// Whether the handler is the host's, and so must be called on the host's thread.
    pub fn calls_host(&self) -> bool {
        let handler = self.handler.as_ref();
        handler.is_some_and(|handler| !handler.has_vtable_of(&DiskIncludeHandler::create()))
    }

    /// Reads a file. Text is converted to UTF-8.
    pub fn read(&self, file: FileRequest) -> io::Result<Vec<u8>> {
        let blob = self.load(&file.path).ok_or(io::ErrorKind::NotFound)?;
        if !file.is_text {
            return Ok(blob.bytes().into());
        }
        let code_page = blob.code_page().or(self.default_code_page, blob.bytes());
        match code_page.decode(blob.bytes()) {
            Ok(text) => Ok(text.into_owned()),
            Err(_) => Err(io::ErrorKind::InvalidData.into()),
        }
    }

    fn load(&self, path: &str) -> Option<ComPtr<dyn IDxcBlob>> {
        let handler = self.handler.as_ref()?;
        let path = to_wide(path);
        let mut blob = None;
        // SAFETY: The string and the place outlive the call.
        let status = unsafe { handler.LoadSource(WideStr::new(&path), Out::to(&mut blob)) };
        status.ok().ok()?;
        blob
    }
}
