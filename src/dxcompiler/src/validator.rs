//! The validator object.
//!
//! hlslc has no validator of DXIL, and signs each container as it makes it. Hosts still ask for a
//! validation after a compile, mostly to have the container signed. So this object passes a
//! container whose parts and signature hold, and fails any other. It never writes to one.

use hlslc::container::Container;

use crate::blob::{Blob, DxcBuffer, IDxcBlob};
use crate::com::{Class, ComPtr, HResult, IUnknown, In, OutPtr, Result, Vtable, interface};
use crate::result::{IDxcOperationResult, OperationResult, kind};
use crate::version::{IDxcVersionInfo2, Versioned};

interface! {
    /// Validates a container.
    IDxcValidator: IUnknown = "a6e82bd2-1fd7-4826-9811-2857e797f49a" {
        fn Validate(
            shader: In<dyn IDxcBlob>,
            flags: u32,
            result: OutPtr<dyn IDxcOperationResult>,
        ) -> Result;
    }

    /// Adds a validation whose messages take their lines from a debug module.
    IDxcValidator2: IDxcValidator = "458e1fd1-b1b2-4750-a6e1-9c10f03bed92" {
        fn ValidateWithDebug(
            shader: In<dyn IDxcBlob>,
            flags: u32,
            debug_module: Option<&DxcBuffer>,
            result: OutPtr<dyn IDxcOperationResult>,
        ) -> Result;
    }
}

/// The flags of a validation.
const IN_PLACE_EDIT: u32 = 1;
const ROOT_SIGNATURE_ONLY: u32 = 2;
const MODULE_ONLY: u32 = 4;

pub struct Validator;

impl Versioned for Validator {}

impl Class for Validator {
    const INTERFACES: &[Vtable<Self>] = &[
        Vtable::of::<dyn IDxcValidator2>(),
        Vtable::of::<dyn IDxcVersionInfo2>(),
    ];
}

fn validate(shader: ComPtr<dyn IDxcBlob>, flags: u32) -> OperationResult {
    let refuse = |status, problem: &dyn std::fmt::Display| {
        let message = format!(
            "{problem}; hlslc does not validate DXIL, and passes only a container that is signed \
             and whole"
        );
        OperationResult::failure(status, &message)
    };
    if flags == MODULE_ONLY {
        return refuse(HResult::E_NOTIMPL, &"a module alone has no signature");
    }
    let container = match Container::read(shader.bytes()) {
        Ok(container) => container,
        Err(error) => return refuse(HResult::DXC_E_CONTAINER_INVALID, &error),
    };
    if let Err(error) = container.check_integrity() {
        return refuse(HResult::DXC_E_IR_VERIFICATION_FAILED, &error);
    }
    if flags & ROOT_SIGNATURE_ONLY != 0 && container.part(b"RTS0").is_none() {
        let message = "the container has no root signature";
        return OperationResult::failure(HResult::DXC_E_MISSING_PART, message);
    }

    // Unless it allows an edit in place, the host expects a copy that outlives its own bytes.
    let signed = if flags & IN_PLACE_EDIT != 0 {
        shader.clone()
    } else {
        ComPtr::new(Blob::binary(shader.bytes().into()))
    };
    OperationResult::success(kind::OBJECT, signed)
}

impl IDxcValidator for Validator {
    unsafe fn Validate(
        &self,
        shader: In<dyn IDxcBlob>,
        flags: u32,
        result: OutPtr<dyn IDxcOperationResult>,
    ) -> Result {
        result.set_with(|| {
            let shader = shader.get().ok_or(HResult::E_INVALIDARG)?;
            // `MODULE_ONLY` goes with no other flag.
            if flags != MODULE_ONLY && flags & !(IN_PLACE_EDIT | ROOT_SIGNATURE_ONLY) != 0 {
                return Err(HResult::E_INVALIDARG);
            }
            Ok(ComPtr::new(validate(shader, flags)))
        })
    }
}

impl IDxcValidator2 for Validator {
    unsafe fn ValidateWithDebug(
        &self,
        shader: In<dyn IDxcBlob>,
        flags: u32,
        _debug_module: Option<&DxcBuffer>,
        result: OutPtr<dyn IDxcOperationResult>,
    ) -> Result {
        // SAFETY: The arguments are the host's own.
        unsafe { self.Validate(shader, flags, result) }
    }
}
