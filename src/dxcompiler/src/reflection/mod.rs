//! Direct3D 12's reflection interfaces, over the data that `hlslc::container::reflect` gives.
//!
//! Only the object for a whole shader or library counts references. It owns the objects for its
//! functions, buffers, variables and types, which are all made with it and never change.
//!
//! | File | Job |
//! |---|---|
//! | `interfaces`, `descriptions` | The vtables, and the structs that their methods fill in |
//! | `container` | `IDxcContainerReflection` |
//! | `shader`, `library` | The objects for a shader, and for a library and its functions |
//! | `resources` | The bindings and the buffers, which both of those have |
//! | `buffers`, `types` | The objects for buffers, variables and types |
//! | `null` | The object that stands for what a bad index or name asks for |

mod buffers;
mod container;
mod descriptions;
mod interfaces;
mod library;
mod null;
mod resources;
mod shader;
mod types;

use std::ffi::CString;

use hlslc::container::ReadError;
use hlslc::container::reflection::{ProgramKind, ProgramReflection};

pub use self::container::ContainerReflection;
use self::interfaces::{ID3D12LibraryReflection, ID3D12ShaderReflection};
use self::library::LibraryObject;
use self::resources::Resources;
use self::shader::ShaderObject;
use crate::blob::DxcBuffer;
use crate::com::{ComPtr, HResult, IUnknown, Result};
use crate::encoding::CodePage;

/// The work of `IDxcUtils::CreateReflection`.
pub fn create_reflection(data: Option<&DxcBuffer>) -> Result<ComPtr<dyn IUnknown>> {
    match data {
        Some(data) if data.code_page == CodePage::UNSPECIFIED => {
            let program = hlslc::container::reflect(data.bytes()?).map_err(error_code)?;
            Ok(object_for(&program))
        }
        _ => Err(HResult::E_INVALIDARG),
    }
}

fn object_for(program: &ProgramReflection) -> ComPtr<dyn IUnknown> {
    let resources = Resources::new(program);
    match &program.kind {
        ProgramKind::Shader(shader) => {
            let object = ShaderObject::new(shader, program.creator.as_deref(), resources);
            ComPtr::<dyn ID3D12ShaderReflection>::new(object).into_unknown()
        }
        ProgramKind::Library(functions) => {
            let object = LibraryObject::new(functions, resources);
            ComPtr::<dyn ID3D12LibraryReflection>::new(object).into_unknown()
        }
    }
}

fn error_code(error: ReadError) -> HResult {
    if error.is_missing_part() {
        HResult::DXC_E_MISSING_PART
    } else {
        HResult::E_INVALIDARG
    }
}

/// Copies a name for the host, which would not read past a NUL in it.
fn c_string(name: &str) -> CString {
    let before_nul = name.split('\0').next().unwrap_or_default();
    CString::new(before_nul).expect("the text has no NUL")
}
