//! The strings that cross the boundary. Each ends with a NUL.

use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;

use super::{HResult, Result};

/// A `wchar_t`, which holds UTF-16 on Windows and UTF-32 elsewhere.
#[cfg(windows)]
pub type WideChar = u16;
/// A `wchar_t`, which holds UTF-16 on Windows and UTF-32 elsewhere.
#[cfg(not(windows))]
pub type WideChar = u32;

/// Encodes text as wide characters, with a NUL at the end.
pub fn to_wide(text: &str) -> Vec<WideChar> {
    #[cfg(windows)]
    let characters = text.encode_utf16();
    #[cfg(not(windows))]
    let characters = text.chars().map(u32::from);
    characters.chain([0]).collect()
}

/// Decodes wide characters, and fails if they are not Unicode.
fn from_wide(characters: &[WideChar]) -> Result<String> {
    #[cfg(windows)]
    let text = String::from_utf16(characters).ok();
    #[cfg(not(windows))]
    let text: Option<String> = characters.iter().copied().map(char::from_u32).collect();
    text.ok_or(HResult::DXC_E_STRING_ENCODING_FAILED)
}

/// A wide string that the caller lends, or null: an `LPCWSTR`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct WideStr<'a>(*const WideChar, PhantomData<&'a WideChar>);

impl<'a> WideStr<'a> {
    pub const NULL: WideStr<'a> = WideStr(std::ptr::null(), PhantomData);

    /// Lends what [`to_wide`] made to a method that we call.
    pub fn new(characters: &'a [WideChar]) -> WideStr<'a> {
        assert_eq!(characters.last(), Some(&0), "a wide string ends with a NUL");
        WideStr(characters.as_ptr(), PhantomData)
    }

    /// Copies the text, or gives `None` for null.
    pub fn read(self) -> Result<Option<String>> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: The caller lends a string, and nothing after its NUL is read.
        let characters = unsafe {
            let mut length = 0;
            while self.0.add(length).read() != 0 {
                length += 1;
            }
            std::slice::from_raw_parts(self.0, length)
        };
        from_wide(characters).map(Some)
    }
}

/// A string of bytes that the caller lends, or null: an `LPCSTR`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct NarrowStr<'a>(*const c_char, PhantomData<&'a c_char>);

impl<'a> NarrowStr<'a> {
    /// Borrows the string, or gives `None` for null.
    pub fn get(self) -> Option<&'a CStr> {
        if self.0.is_null() {
            return None;
        }
        // SAFETY: The caller lends a string that ends with a NUL.
        Some(unsafe { CStr::from_ptr(self.0) })
    }
}

#[cfg(windows)]
#[link(name = "ole32")]
unsafe extern "system" {
    safe fn CoTaskMemAlloc(size: usize) -> *mut c_void;
}

/// Outside Windows, DXC's headers define `CoTaskMemAlloc` as `malloc`.
#[cfg(not(windows))]
fn CoTaskMemAlloc(size: usize) -> *mut c_void {
    // SAFETY: `malloc` takes any size.
    unsafe { libc::malloc(size) }
}

/// Copies a string and its NUL into memory that the host will free with `CoTaskMemFree`.
pub fn copy_for_host<T: Copy>(characters: &[T]) -> Result<*mut T> {
    let copy = CoTaskMemAlloc(size_of_val(characters)).cast::<T>();
    if copy.is_null() {
        return Err(HResult::E_OUTOFMEMORY);
    }
    // SAFETY: The new memory has room for the characters, and is aligned for any integer.
    unsafe { copy.copy_from_nonoverlapping(characters.as_ptr(), characters.len()) };
    Ok(copy)
}
