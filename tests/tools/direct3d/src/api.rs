//! Direct3D 12's C interface, which `build.rs` generates, and the macros that call it.
//!
//! Direct3D's objects are COM objects. Each starts with `lpVtbl`, a pointer to its table of
//! methods, and a method takes the object as its first argument. The process is short, so no object
//! is ever released.

// The generated declarations have the names and the style of C, and most are not used.
#![allow(
    non_camel_case_types,
    non_snake_case,
    non_upper_case_globals,
    dead_code,
    clippy::all
)]

use std::ffi::c_void;
use std::ptr::null_mut;

use anyhow::{Result, ensure};

include!(concat!(env!("OUT_DIR"), "/direct3d.rs"));

/// Calls a method of a COM object. `call!(list, Close())` is `list->Close()` in C++.
macro_rules! call {
    ($object:expr, $method:ident($($argument:expr),* $(,)?)) => {{
        let object = $object;
        let method = (*(*object).lpVtbl).$method.expect("the interface has the method");
        method(object, $($argument),*)
    }};
}
pub(crate) use call;

/// Calls a method that creates an object, and returns the object as [`create_object`] does. The
/// macro adds the method's last two arguments, as `IID_PPV_ARGS` does in C++.
macro_rules! create {
    ($object:expr, $method:ident($($argument:expr),* $(,)?)) => {
        create_object(stringify!($method), |interface, created| {
            call!($object, $method($($argument,)* interface, created))
        })
    };
}
pub(crate) use create;

/// The id of the interface `IUnknown`. Each of vkd3d's objects has one table of methods, so asking
/// an object for `IUnknown` gives all of its interfaces.
const IID_IUNKNOWN: GUID = GUID {
    Data1: 0,
    Data2: 0,
    Data3: 0,
    Data4: [0xc0, 0, 0, 0, 0, 0, 0, 0x46],
};

/// Turns the result of the named function into an error if it is negative, which means a failure.
pub fn check(result: HRESULT, function_name: &str) -> Result<()> {
    ensure!(result >= 0, "{function_name} failed with {result:#x}");
    Ok(())
}

/// Calls a function that takes the id of an interface and a place for a pointer, and returns the
/// object that it creates. The caller must name the object's true type as `T`.
pub fn create_object<T>(
    function_name: &str,
    function: impl FnOnce(*const GUID, *mut *mut c_void) -> HRESULT,
) -> Result<*mut T> {
    let mut object = null_mut();
    check(function(&IID_IUNKNOWN, &mut object), function_name)?;
    Ok(object.cast())
}
