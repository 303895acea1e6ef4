//! The classes that a host can ask `DxcCreateInstance` for.

use crate::com::{ComPtr, Guid, HResult, IUnknown, Result};

/// Makes a new object of one class.
type Constructor = fn() -> Result<ComPtr<dyn IUnknown>>;

/// Each row has a class's identifier and its constructor.
#[rustfmt::skip]
const CLASSES: &[(Guid, Constructor)] = &[
    // CLSID_DxcContainerReflection
    (Guid::parse("b9f54489-55b8-400c-ba3a-1675e4728b91"), || Err(HResult::E_NOTIMPL)),
];

/// Makes an object of the class that `class` identifies.
pub fn create(class: Option<&Guid>) -> Result<ComPtr<dyn IUnknown>> {
    let class = class.ok_or(HResult::E_POINTER)?;
    match CLASSES.iter().find(|(identifier, _)| identifier == class) {
        Some((_, constructor)) => constructor(),
        None => Err(HResult::REGDB_E_CLASSNOTREG),
    }
}
