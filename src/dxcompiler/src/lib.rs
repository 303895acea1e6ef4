//! hlslc as `dxcompiler`, the shared library that engines load in place of DXC's.
//!
//! The library exports two functions, which make COM objects. The program that loads it is called
//! the *host*. `com` has the mechanism, and each other module declares a few of DXC's interfaces
//! and implements them over the public API of `hlslc`.

mod arguments;
mod blob;
mod classes;
mod com;
mod compiler;
mod container_builder;
mod encoding;
mod includes;
mod reflection;
mod result;
mod shared;
mod stream;
mod utils;
mod validator;
mod version;
mod worker;

use crate::com::{Guid, HResult, IUnknown, In, OutAny};

/// Makes an object of the class `class`, and gives the host its interface `iid`.
///
/// # Safety
///
/// Each pointer must be null or valid.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn DxcCreateInstance(
    class: Option<&Guid>,
    iid: Option<&Guid>,
    object: OutAny,
) -> HResult {
    com::silence_panics();
    com::guard(|| object.set_with(iid, || classes::create(class)))
}

/// The same as [`DxcCreateInstance`]. The host's allocator is not used.
///
/// # Safety
///
/// Each pointer must be null or valid.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn DxcCreateInstance2(
    _allocator: In<dyn IUnknown>,
    class: Option<&Guid>,
    iid: Option<&Guid>,
    object: OutAny,
) -> HResult {
    com::silence_panics();
    com::guard(|| object.set_with(iid, || classes::create(class)))
}
