//! Direct3D 12's C interface, and the way to call it.

#![allow(
    non_camel_case_types,
    non_snake_case,
    non_upper_case_globals,
    dead_code,
    clippy::all
)]

use std::ffi::c_void;

use anyhow::{Result, ensure};

include!(concat!(env!("OUT_DIR"), "/direct3d.rs"));

/// Calls a method of a COM object.
macro_rules! call {
    ($object:expr, $method:ident($($argument:expr),* $(,)?)) => {{
        let object = $object;
        ((*(*object).lpVtbl).$method.expect("the interface has the method"))(object, $($argument),*)
    }};
}
pub(crate) use call;

/// Each of vkd3d's objects has one table of methods, so asking for `IUnknown` gives all of its interfaces.
const IID_IUNKNOWN: GUID = GUID {
    Data1: 0,
    Data2: 0,
    Data3: 0,
    Data4: [0xc0, 0, 0, 0, 0, 0, 0, 0x46],
};

pub fn check(result: HRESULT, what: &str) -> Result<()> {
    ensure!(result >= 0, "{what} failed with {result:#x}");
    Ok(())
}

/// The object that a function makes when it is given an interface's ID and a place for the pointer. The process is
/// short, so no object is released.
pub fn create<T>(
    what: &str,
    make: impl FnOnce(*const GUID, *mut *mut c_void) -> HRESULT,
) -> Result<*mut T> {
    let mut object = std::ptr::null_mut();
    check(make(&IID_IUNKNOWN, &mut object), what)?;
    Ok(object.cast())
}
