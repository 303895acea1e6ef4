//! COM's status codes.

use std::io;

/// A status code. A failure has its top bit set.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct HResult(pub u32);

/// What a method returns. The host receives `Ok` as `S_OK`, and `Err` as its code.
pub type Result<T = ()> = std::result::Result<T, HResult>;

impl HResult {
    pub const S_OK: HResult = HResult(0);
    pub const S_FALSE: HResult = HResult(1);
    pub const E_NOTIMPL: HResult = HResult(0x8000_4001);
    pub const E_NOINTERFACE: HResult = HResult(0x8000_4002);
    pub const E_POINTER: HResult = HResult(0x8000_4003);
    pub const E_FAIL: HResult = HResult(0x8000_4005);
    pub const E_OUTOFMEMORY: HResult = HResult(0x8007_000E);
    pub const E_INVALIDARG: HResult = HResult(0x8007_0057);
    pub const E_BOUNDS: HResult = HResult(0x8000_000B);
    pub const E_NOT_VALID_STATE: HResult = HResult(0x8007_139F);
    /// `ERROR_NOT_FOUND`, which DXC's headers define as `ENOTSUP` outside Windows.
    pub const NOT_FOUND: HResult =
        HResult::from_system(if cfg!(windows) { 1168 } else { libc::ENOTSUP });
    pub const REGDB_E_CLASSNOTREG: HResult = HResult(0x8004_0154);
    pub const STG_E_INVALIDFUNCTION: HResult = HResult(0x8003_0001);
    pub const STG_E_ACCESSDENIED: HResult = HResult(0x8003_0005);
    pub const DXC_E_IR_VERIFICATION_FAILED: HResult = HResult(0x80AA_0009);
    pub const DXC_E_STRING_ENCODING_FAILED: HResult = HResult(0x80AA_000C);
    pub const DXC_E_CONTAINER_INVALID: HResult = HResult(0x80AA_000D);
    pub const DXC_E_DUPLICATE_PART: HResult = HResult(0x80AA_0011);
    pub const DXC_E_MISSING_PART: HResult = HResult(0x80AA_0012);
    pub const DXC_E_INCORRECT_ROOT_SIGNATURE: HResult = HResult(0x80AA_0014);
    pub const DXC_E_GENERAL_INTERNAL_ERROR: HResult = HResult(0x80AA_0018);

    /// Wraps an error number of the system, as `HRESULT_FROM_WIN32` does. Outside Windows, DXC
    /// wraps the value of `errno`.
    pub const fn from_system(number: i32) -> HResult {
        HResult(0x8007_0000 | (number as u32 & 0xFFFF))
    }

    /// Turns a failure into `Err`.
    pub fn ok(self) -> Result {
        if self.0.cast_signed() < 0 {
            Err(self)
        } else {
            Ok(())
        }
    }
}

impl From<io::Error> for HResult {
    fn from(error: io::Error) -> HResult {
        match error.raw_os_error() {
            Some(number) => HResult::from_system(number),
            None => HResult::E_FAIL,
        }
    }
}
