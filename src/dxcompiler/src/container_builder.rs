//! The object that adds parts to a container and removes them. `hlslc::container::Container` has
//! the rules.

use std::sync::{Mutex, MutexGuard, PoisonError};

use hlslc::container::{Container, EditError};

use crate::blob::{Blob, IDxcBlob};
use crate::com::{Class, ComPtr, HResult, IUnknown, In, OutPtr, Result, Vtable, interface};
use crate::result::{IDxcOperationResult, OperationResult, kind};

interface! {
    /// Edits one container. A part is named by its four characters, the first in the lowest byte.
    IDxcContainerBuilder: IUnknown = "334b1f50-2292-4b35-99a1-25588d8c17fe" {
        fn Load(container: In<dyn IDxcBlob>) -> Result;
        fn AddPart(fourcc: u32, contents: In<dyn IDxcBlob>) -> Result;
        fn RemovePart(fourcc: u32) -> Result;
        fn SerializeContainer(result: OutPtr<dyn IDxcOperationResult>) -> Result;
    }
}

#[derive(Default)]
pub struct ContainerBuilder(Mutex<Option<Loaded>>);

/// A container with its edits so far.
struct Loaded {
    /// This borrows from the blob, so it comes first and is dropped first.
    container: Container<'static>,
    _blob: ComPtr<dyn IDxcBlob>,
}

impl ContainerBuilder {
    fn lock(&self) -> MutexGuard<'_, Option<Loaded>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `action` on the container, which must have been loaded.
    fn with_container<T>(&self, action: impl FnOnce(&mut Container) -> Result<T>) -> Result<T> {
        let mut loaded = self.lock();
        action(&mut loaded.as_mut().ok_or(HResult::E_INVALIDARG)?.container)
    }
}

impl From<EditError> for HResult {
    fn from(error: EditError) -> HResult {
        match error {
            EditError::Duplicate => HResult::DXC_E_DUPLICATE_PART,
            EditError::Missing => HResult::DXC_E_MISSING_PART,
            _ => HResult::E_INVALIDARG,
        }
    }
}

impl Class for ContainerBuilder {
    const INTERFACES: &[Vtable<Self>] = &[Vtable::of::<dyn IDxcContainerBuilder>()];
}

impl IDxcContainerBuilder for ContainerBuilder {
    unsafe fn Load(&self, container: In<dyn IDxcBlob>) -> Result {
        let blob = container.get().ok_or(HResult::E_INVALIDARG)?;
        // SAFETY: The bytes live as long as the blob, which `Loaded` keeps beside their reader.
        let bytes: &'static [u8] = unsafe { &*std::ptr::from_ref(blob.bytes()) };
        let container = Container::read(bytes).or(Err(HResult::E_INVALIDARG))?;

        let mut loaded = self.lock();
        if loaded.is_some() {
            return Err(HResult::E_INVALIDARG);
        }
        *loaded = Some(Loaded {
            container,
            _blob: blob,
        });
        Ok(())
    }

    unsafe fn AddPart(&self, fourcc: u32, contents: In<dyn IDxcBlob>) -> Result {
        let contents = contents.get().ok_or(HResult::E_INVALIDARG)?;
        let bytes = contents.bytes().to_vec();
        // As in DXC, a part may not be a whole container. That is a common mistake with `RTS0`.
        if Container::read(&bytes).is_ok() {
            return Err(HResult::E_INVALIDARG);
        }
        self.with_container(|container| Ok(container.add_part(&fourcc.to_le_bytes(), bytes)?))
    }

    unsafe fn RemovePart(&self, fourcc: u32) -> Result {
        self.with_container(|container| Ok(container.remove_part(&fourcc.to_le_bytes())?))
    }

    unsafe fn SerializeContainer(&self, result: OutPtr<dyn IDxcOperationResult>) -> Result {
        result.set_with(|| {
            let written = self.with_container(|container| Ok(container.to_bytes()))?;
            Ok(ComPtr::new(match written {
                Ok(bytes) => {
                    OperationResult::success(kind::OBJECT, ComPtr::new(Blob::binary(bytes)))
                }
                Err(error) => OperationResult::failure(
                    HResult::DXC_E_INCORRECT_ROOT_SIGNATURE,
                    &error.to_string(),
                ),
            }))
        })
    }
}
