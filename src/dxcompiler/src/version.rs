//! The interfaces by which the compiler and the validator tell their version.

use std::ffi::c_char;

use hlslc::dxc::{DXIL_VERSION, VERSION};

use crate::com::{IUnknown, Out, Result, copy_for_host, interface};

interface! {
    /// The newest version of DXIL that is supported.
    IDxcVersionInfo: IUnknown = "b04f5b50-2059-4f12-a8ff-a1e0cde1cc7e" {
        fn GetVersion(major: Out<u32>, minor: Out<u32>) -> Result;
        fn GetFlags(flags: Out<u32>) -> Result;
    }

    /// The commit that was built. The host frees the string.
    IDxcVersionInfo2: IDxcVersionInfo = "fb6904c4-42f0-4b62-9c46-983af7da7c83" {
        fn GetCommitInfo(count: Out<u32>, hash: Out<*mut c_char>) -> Result;
    }

    /// The version as text. The host frees the string.
    IDxcVersionInfo3: IUnknown = "5e13e843-9d25-473c-9ad2-03b2d0b44b1e" {
        fn GetCustomVersionString(version: Out<*mut c_char>) -> Result;
    }
}

/// Gives a class all three interfaces.
pub trait Versioned {}

impl<T: Versioned> IDxcVersionInfo for T {
    unsafe fn GetVersion(&self, major: Out<u32>, minor: Out<u32>) -> Result {
        major.set(DXIL_VERSION.0)?;
        minor.set(DXIL_VERSION.1)
    }

    /// Neither flag is set. One marks a debug build, and the other a build that does not sign.
    unsafe fn GetFlags(&self, flags: Out<u32>) -> Result {
        flags.set(0)
    }
}

impl<T: Versioned> IDxcVersionInfo2 for T {
    /// hlslc records no commit. Hosts put the hash in the keys of their caches, so the version
    /// stands in for it.
    unsafe fn GetCommitInfo(&self, count: Out<u32>, hash: Out<*mut c_char>) -> Result {
        count.set(0)?;
        give_string(&format!("hlslc-{VERSION}"), hash)
    }
}

impl<T: Versioned> IDxcVersionInfo3 for T {
    unsafe fn GetCustomVersionString(&self, version: Out<*mut c_char>) -> Result {
        give_string(&format!("hlslc {VERSION}"), version)
    }
}

fn give_string(text: &str, place: Out<*mut c_char>) -> Result {
    // This fails for a null place, before any memory is allocated.
    place.set(std::ptr::null_mut())?;
    place.set(copy_for_host(format!("{text}\0").as_bytes())?.cast())
}
