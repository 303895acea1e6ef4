//! What happens where a call returns to the host: a result becomes a plain value, and a panic
//! stops.

use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};
use std::ptr;
use std::sync::Once;

use super::{HResult, Result};

/// A type that a method may return.
///
/// No struct implements this. On Windows a C++ method returns even a small struct through a hidden
/// pointer after `this`, which an `extern "system"` function does not do.
pub trait Returned {
    /// The integer or pointer that the host receives.
    type Abi;
    /// What the host receives when the method panics.
    const AFTER_PANIC: Self::Abi;

    fn into_abi(self) -> Self::Abi;
}

impl Returned for Result {
    type Abi = HResult;
    const AFTER_PANIC: HResult = HResult::DXC_E_GENERAL_INTERNAL_ERROR;

    fn into_abi(self) -> HResult {
        self.err().unwrap_or(HResult::S_OK)
    }
}

/// A `BOOL` fills 32 bits of its register, which suits hosts that read one byte and those that
/// read four.
impl Returned for bool {
    type Abi = u32;
    const AFTER_PANIC: u32 = 0;

    fn into_abi(self) -> u32 {
        self.into()
    }
}

/// Implements [`Returned`] for types that the host receives as they are.
macro_rules! returned_unchanged {
    ($([$($generics:tt)*] $type:ty = $after_panic:expr;)*) => {$(
        impl<$($generics)*> Returned for $type {
            type Abi = $type;
            const AFTER_PANIC: $type = $after_panic;

            fn into_abi(self) -> $type {
                self
            }
        }
    )*};
}

returned_unchanged! {
    [] () = ();
    [] i32 = 0;
    [] u32 = 0;
    [] u64 = 0;
    [] usize = 0;
    [T] *const T = ptr::null();
    [] *mut c_void = ptr::null_mut();
}

/// Runs the body of a function that the host has called. No panic gets past it.
pub fn guard<R: Returned>(body: impl FnOnce() -> R) -> R::Abi {
    match panic::catch_unwind(AssertUnwindSafe(body)) {
        Ok(returned) => returned.into_abi(),
        Err(_) => R::AFTER_PANIC,
    }
}

/// Stops panics from printing. The library has its own copy of Rust's runtime, so a host that is
/// written in Rust keeps its hook.
pub fn silence_panics() {
    static SILENCED: Once = Once::new();
    SILENCED.call_once(|| panic::set_hook(Box::new(|_| {})));
}
