//! The classes that a host can ask `DxcCreateInstance` for.
//!
//! DXC's linker, assembler, optimiser, rewriter, PDB utilities, DIA source and IntelliSense have no
//! row. A host gets the code that DXC gives for a class which it was built without.

use crate::arguments::CompilerArgs;
use crate::com::{ComPtr, Guid, HResult, IUnknown, Result};
use crate::compiler::Compiler;
use crate::container_builder::ContainerBuilder;
use crate::reflection::ContainerReflection;
use crate::utils::Utils;
use crate::validator::Validator;

/// Makes a new object of one class.
type Constructor = fn() -> Result<ComPtr<dyn IUnknown>>;

/// Each row has a class's identifier and its constructor.
#[rustfmt::skip]
const CLASSES: &[(Guid, Constructor)] = &[
    // CLSID_DxcCompiler
    (Guid::parse("73e22d93-e6ce-47f3-b5bf-f0664f39c1b0"), || Ok(ComPtr::new(Compiler))),
    // CLSID_DxcUtils, which is also CLSID_DxcLibrary
    (Guid::parse("6245d6af-66e0-48fd-80b4-4d271796748c"), || Ok(ComPtr::new(Utils))),
    // CLSID_DxcCompilerArgs
    (Guid::parse("3e56ae82-224d-470f-a1a1-fe3016ee9f9d"), || Ok(ComPtr::new(CompilerArgs::default()))),
    // CLSID_DxcValidator
    (Guid::parse("8ca3e215-f728-4cf3-8cdd-88af917587a1"), || Ok(ComPtr::new(Validator))),
    // CLSID_DxcContainerBuilder
    (Guid::parse("94134294-411f-4574-b4d0-8741e25240d2"), || Ok(ComPtr::new(ContainerBuilder::default()))),
    // CLSID_DxcContainerReflection
    (Guid::parse("b9f54489-55b8-400c-ba3a-1675e4728b91"), || Ok(ComPtr::new(ContainerReflection::default()))),
];

/// Makes an object of the class that `class` identifies.
pub fn create(class: Option<&Guid>) -> Result<ComPtr<dyn IUnknown>> {
    let class = class.ok_or(HResult::E_POINTER)?;
    match CLASSES.iter().find(|(identifier, _)| identifier == class) {
        Some((_, constructor)) => constructor(),
        None => Err(HResult::REGDB_E_CLASSNOTREG),
    }
}
