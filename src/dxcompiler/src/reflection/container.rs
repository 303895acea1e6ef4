//! `IDxcContainerReflection`, which lists the parts of a container and reflects those that hold a
//! module.

use std::sync::{Mutex, PoisonError};

use hlslc::container::{Container, container_in_pdb, is_pdb};

use super::{error_code, object_for};
use crate::blob::{Blob, IDxcBlob};
use crate::com::{
    Class, ComPtr, Guid, HResult, IUnknown, In, Out, OutAny, OutPtr, Result, Vtable, interface,
};

interface! {
    /// Reads one container at a time. The kind of a part is its four characters as a number.
    IDxcContainerReflection: IUnknown = "d2c21b26-8350-4bdc-976a-331ce6f4c54c" {
        /// Takes a container or a PDB. Null lets go of the one that is loaded.
        fn Load(container: In<dyn IDxcBlob>) -> Result;
        fn GetPartCount(count: Out<u32>) -> Result;
        fn GetPartKind(index: u32, kind: Out<u32>) -> Result;
        fn GetPartContent(index: u32, content: OutPtr<dyn IDxcBlob>) -> Result;
        fn FindFirstPartKind(kind: u32, index: Out<u32>) -> Result;
        fn GetPartReflection(index: u32, iid: Option<&Guid>, reflection: OutAny) -> Result;
    }
}

#[derive(Default)]
pub struct ContainerReflection {
    loaded: Mutex<Option<ComPtr<dyn IDxcBlob>>>,
}

impl ContainerReflection {
    fn loaded(&self) -> Result<ComPtr<dyn IDxcBlob>> {
        let loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        loaded.clone().ok_or(HResult::E_NOT_VALID_STATE)
    }
}

fn read(blob: &ComPtr<dyn IDxcBlob>) -> Result<Container<'_>> {
    Container::read(blob.bytes()).map_err(error_code)
}

/// Returns the container that a blob is, or that it holds as a PDB.
fn checked_container(mut blob: ComPtr<dyn IDxcBlob>) -> Result<ComPtr<dyn IDxcBlob>> {
    if is_pdb(blob.bytes()) {
        let container = container_in_pdb(blob.bytes()).map_err(error_code)?;
        blob = ComPtr::new(Blob::binary(container));
    }
    read(&blob)?;
    Ok(blob)
}

impl Class for ContainerReflection {
    const INTERFACES: &[Vtable<Self>] = &[Vtable::of::<dyn IDxcContainerReflection>()];
}

impl IDxcContainerReflection for ContainerReflection {
    unsafe fn Load(&self, container: In<dyn IDxcBlob>) -> Result {
        let container = container.get().map(checked_container).transpose()?;
        *self.loaded.lock().unwrap_or_else(PoisonError::into_inner) = container;
        Ok(())
    }

    unsafe fn GetPartCount(&self, count: Out<u32>) -> Result {
        count.set(read(&self.loaded()?)?.parts().len() as u32)
    }

    unsafe fn GetPartKind(&self, index: u32, kind: Out<u32>) -> Result {
        let blob = self.loaded()?;
        let container = read(&blob)?;
        let part = container.parts().get(index as usize);
        kind.set(u32::from_le_bytes(part.ok_or(HResult::E_BOUNDS)?.fourcc))
    }

    unsafe fn GetPartContent(&self, index: u32, content: OutPtr<dyn IDxcBlob>) -> Result {
        content.set_with(|| {
            let blob = self.loaded()?;
            let container = read(&blob)?;
            let part = container.parts().get(index as usize);
            // A container that has not been edited borrows each part from its bytes.
            let data = &part.ok_or(HResult::E_BOUNDS)?.data;
            let offset = data.as_ptr().addr() - blob.bytes().as_ptr().addr();
            Ok(ComPtr::new(Blob::within(&blob, offset, data.len())?))
        })
    }

    unsafe fn FindFirstPartKind(&self, kind: u32, index: Out<u32>) -> Result {
        index.set(0)?;
        let blob = self.loaded()?;
        let container = read(&blob)?;
        let mut parts = container.parts().iter();
        let found = parts.position(|part| part.fourcc == kind.to_le_bytes());
        index.set(found.ok_or(HResult::NOT_FOUND)? as u32)
    }

    unsafe fn GetPartReflection(
        &self,
        index: u32,
        iid: Option<&Guid>,
        reflection: OutAny,
    ) -> Result {
        reflection.set_with(iid, || {
            let blob = self.loaded()?;
            let container = read(&blob)?;
            let part = container.parts().get(index as usize);
            let fourcc = &part.ok_or(HResult::E_BOUNDS)?.fourcc;
            if !matches!(fourcc, b"DXIL" | b"ILDB" | b"STAT") {
                return Err(HResult::E_NOTIMPL);
            }
            let program = container.reflect_part(fourcc).map_err(error_code)?;
            Ok(object_for(&program))
        })
    }
}
