//! Blobs: the objects in which bytes and text pass between the host and the library.
//!
//! Any blob may say which code page it has. A *string blob* is one in UTF-8 or in wide characters
//! that is empty or ends with a NUL. Only such a blob has `IDxcBlobUtf8` or `IDxcBlobWide`.

use std::borrow::Cow;
use std::ffi::c_char;

use crate::com::{
    Bool, Class, ComPtr, Guid, HResult, IUnknown, Interface, Out, Result, Vtable, WideChar,
    host_slice, interface, to_wide,
};
use crate::encoding::CodePage;

interface! {
    /// Some bytes.
    IDxcBlob: IUnknown = "8ba5fb08-5195-40e2-ac58-0d989c3a0102" {
        fn GetBufferPointer() -> *const u8;
        fn GetBufferSize() -> usize;
    }

    /// Bytes that may have a code page.
    IDxcBlobEncoding: IDxcBlob = "7241d424-2646-4191-97c0-98e96e42fc68" {
        fn GetEncoding(known: Out<Bool>, code_page: Out<CodePage>) -> Result;
    }

    /// A string in UTF-8. Its length leaves out the NUL, which the buffer's size counts.
    IDxcBlobUtf8: IDxcBlobEncoding = "3da636c9-ba71-4024-a301-30cbf125305b" {
        fn GetStringPointer() -> *const c_char;
        fn GetStringLength() -> usize;
    }

    /// A string of wide characters. Its length counts characters, and leaves out the NUL.
    IDxcBlobWide: IDxcBlobEncoding = "a3f84eab-0faa-497e-a39c-ee6ed60b2d84" {
        fn GetStringPointer() -> *const WideChar;
        fn GetStringLength() -> usize;
    }
}

/// Bytes that the host lends for one call, with their code page.
#[repr(C)]
pub struct DxcBuffer {
    start: *const u8,
    size: usize,
    pub code_page: CodePage,
}

impl DxcBuffer {
    pub fn bytes(&self) -> Result<&[u8]> {
        // SAFETY: Only the host makes a `DxcBuffer`, and it lends the bytes with it.
        unsafe { host_slice(self.start, self.size) }
    }
}

/// Our own blob.
pub struct Blob {
    /// The bytes are kept as a pointer, because the host may write to them.
    start: *const u8,
    size: usize,
    code_page: Option<CodePage>,
    /// This keeps the bytes alive.
    _owner: Box<dyn Send + Sync>,
}

// SAFETY: The library never writes to the bytes, and their owner is `Send` and `Sync`.
unsafe impl Send for Blob {}
// SAFETY: As for `Send`.
unsafe impl Sync for Blob {}

/// What an empty blob points to. Some hosts read any blob as a string, and some take no null.
static EMPTY_STRING: WideChar = 0;

impl Blob {
    /// Makes a blob of binary data.
    pub fn binary(bytes: Vec<u8>) -> Blob {
        Blob::owning(bytes, None)
    }

    /// Makes a string blob in UTF-8. As in DXC, an empty one has the size 0.
    pub fn utf8(text: impl Into<Vec<u8>>) -> Blob {
        let mut bytes = text.into();
        if !bytes.is_empty() {
            bytes.push(0);
        }
        Blob::owning(bytes, Some(CodePage::UTF8))
    }

    /// Makes a string blob of wide characters.
    pub fn wide(text: &str) -> Blob {
        let characters = if text.is_empty() {
            Vec::new()
        } else {
            to_wide(text)
        };
        Blob::owning(characters, Some(CodePage::WIDE))
    }

    /// Makes a blob of `units`, which are bytes or wide characters.
    pub fn owning<T: Into<u32> + Send + Sync + 'static>(
        mut units: Vec<T>,
        code_page: Option<CodePage>,
    ) -> Blob {
        Blob {
            start: units.as_mut_ptr().cast(),
            size: size_of_val(units.as_slice()),
            code_page,
            _owner: Box::new(units),
        }
    }

    /// Makes a blob of bytes that lie elsewhere.
    ///
    /// # Safety
    ///
    /// The bytes must stay where they are as long as the blob, which holds `owner`, lives.
    pub unsafe fn borrowing(
        bytes: &[u8],
        code_page: Option<CodePage>,
        owner: impl Send + Sync + 'static,
    ) -> Blob {
        Blob {
            start: bytes.as_ptr(),
            size: bytes.len(),
            code_page,
            _owner: Box::new(owner),
        }
    }

    /// Makes a blob of a range of another one, which it keeps alive.
    pub fn within(whole: &ComPtr<dyn IDxcBlob>, offset: usize, size: usize) -> Result<Blob> {
        let rest = whole.bytes().get(offset..);
        let bytes = rest.and_then(|rest| rest.get(..size));
        // SAFETY: A blob's bytes stay where they are as long as it lives.
        Ok(unsafe { Blob::borrowing(bytes.ok_or(HResult::E_INVALIDARG)?, None, whole.clone()) })
    }

    /// Whether this is a string blob in `code_page`.
    fn is_string(&self, code_page: CodePage) -> bool {
        // SAFETY: The owner keeps the bytes alive.
        let bytes = unsafe { std::slice::from_raw_parts(self.start, self.size) };
        self.code_page == Some(code_page) && (bytes.is_empty() || code_page.is_terminated(bytes))
    }

    fn pointer(&self) -> *const u8 {
        if self.size == 0 {
            (&raw const EMPTY_STRING).cast()
        } else {
            self.start
        }
    }
}

impl Class for Blob {
    const INTERFACES: &[Vtable<Self>] = &[
        Vtable::of::<dyn IDxcBlobUtf8>(),
        Vtable::of::<dyn IDxcBlobWide>(),
    ];

    fn hides(&self, iid: &Guid) -> bool {
        match *iid {
            <dyn IDxcBlobUtf8>::IID => !self.is_string(CodePage::UTF8),
            <dyn IDxcBlobWide>::IID => !self.is_string(CodePage::WIDE),
            _ => false,
        }
    }
}

impl IDxcBlob for Blob {
    unsafe fn GetBufferPointer(&self) -> *const u8 {
        self.pointer()
    }

    unsafe fn GetBufferSize(&self) -> usize {
        self.size
    }
}

impl IDxcBlobEncoding for Blob {
    unsafe fn GetEncoding(&self, known: Out<Bool>, code_page: Out<CodePage>) -> Result {
        known.set(self.code_page.is_some().into())?;
        code_page.set(self.code_page.unwrap_or(CodePage::UNSPECIFIED))
    }
}

impl IDxcBlobUtf8 for Blob {
    unsafe fn GetStringPointer(&self) -> *const c_char {
        self.pointer().cast()
    }

    unsafe fn GetStringLength(&self) -> usize {
        self.size.saturating_sub(1)
    }
}

impl IDxcBlobWide for Blob {
    unsafe fn GetStringPointer(&self) -> *const WideChar {
        self.pointer().cast()
    }

    unsafe fn GetStringLength(&self) -> usize {
        (self.size / size_of::<WideChar>()).saturating_sub(1)
    }
}

/// Reads any blob, ours or the host's.
impl ComPtr<dyn IDxcBlob> {
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: These methods take no arguments, and a blob keeps its bytes while it lives.
        unsafe { host_slice(self.GetBufferPointer(), self.GetBufferSize()) }.unwrap_or_default()
    }

    /// The code page that the blob states, if it does.
    pub fn code_page(&self) -> CodePage {
        let Some(encoded) = self.cast::<dyn IDxcBlobEncoding>() else {
            return CodePage::UNSPECIFIED;
        };
        // There is room for four bytes, since hosts outside Windows disagree on the size of a BOOL.
        let mut known = 0_u32;
        let mut code_page = CodePage::UNSPECIFIED;
        // SAFETY: Both places are valid, and `known` is at least as large and as aligned as a
        // `Bool`.
        let status = unsafe {
            let known = &mut *(&raw mut known).cast::<Bool>();
            encoded.GetEncoding(Out::to(known), Out::to(&mut code_page))
        };
        if status.ok().is_ok() && known != 0 {
            code_page
        } else {
            CodePage::UNSPECIFIED
        }
    }

    /// The blob's text in UTF-8.
    pub fn text(&self) -> Result<Cow<'_, [u8]>> {
        self.code_page().decode(self.bytes())
    }
}
