//! The result of an operation: its status, and its outputs as blobs.

use hlslc::ErrorKind;
use hlslc::dxc::{self, OutputKind};

use crate::blob::{Blob, IDxcBlob, IDxcBlobEncoding, IDxcBlobWide};
use crate::com::{
    Class, ComPtr, Guid, HResult, IUnknown, Out, OutAny, OutPtr, Result, Vtable, interface,
};
use crate::encoding::CodePage;
use crate::worker::WorkerError;

interface! {
    /// A status, the primary output and the errors.
    IDxcOperationResult: IUnknown = "cedb484a-d4e9-445a-b991-ca21ca157dc2" {
        fn GetStatus(status: Out<HResult>) -> Result;
        fn GetResult(primary: OutPtr<dyn IDxcBlob>) -> Result;
        fn GetErrorBuffer(errors: OutPtr<dyn IDxcBlobEncoding>) -> Result;
    }

    /// Every output, by its `DXC_OUT_KIND`.
    IDxcResult: IDxcOperationResult = "58346cda-dde7-4497-9461-6f87af5e0659" {
        fn HasOutput(kind: u32) -> bool;
        fn GetOutput(
            kind: u32,
            iid: Option<&Guid>,
            output: OutAny,
            name: OutPtr<dyn IDxcBlobWide>,
        ) -> Result;
        fn GetNumOutputs() -> u32;
        fn GetOutputByIndex(index: u32) -> u32;
        fn PrimaryOutput() -> u32;
    }
}

/// The values of `DXC_OUT_KIND` that this library names. [`OutputKind`] has those of a compile.
pub mod kind {
    use super::OutputKind;

    pub const NONE: u32 = 0;
    pub const OBJECT: u32 = OutputKind::Object as u32;
    pub const ERRORS: u32 = OutputKind::Errors as u32;
    pub const PDB: u32 = OutputKind::Pdb as u32;
    pub const DISASSEMBLY: u32 = 5;
}

/// The result of a compile, a validation or any other operation. It always has errors, which may
/// be empty.
pub struct OperationResult {
    status: HResult,
    /// The kind of the output that `GetResult` gives.
    primary: u32,
    outputs: Vec<Output>,
}

pub struct Output {
    kind: u32,
    pub name: Option<String>,
    pub blob: ComPtr<dyn IDxcBlob>,
}

impl Output {
    fn unnamed(kind: u32, blob: ComPtr<dyn IDxcBlob>) -> Output {
        Output {
            kind,
            name: None,
            blob,
        }
    }
}

impl OperationResult {
    /// The result of an operation that has made one output, and has nothing to say.
    pub fn success(kind: u32, blob: ComPtr<dyn IDxcBlob>) -> OperationResult {
        let no_errors = Output::unnamed(kind::ERRORS, ComPtr::new(Blob::utf8("")));
        let mut outputs = vec![Output::unnamed(kind, blob), no_errors];
        outputs.sort_by_key(|output| output.kind);
        OperationResult {
            status: HResult::S_OK,
            primary: kind,
            outputs,
        }
    }

    /// The result of an operation that has failed. Its object is empty.
    pub fn failure(status: HResult, message: &str) -> OperationResult {
        let errors = Blob::utf8(format!("hlslc: error: {message}\n"));
        OperationResult {
            status,
            primary: kind::OBJECT,
            outputs: vec![
                Output::unnamed(kind::OBJECT, ComPtr::new(Blob::binary(Vec::new()))),
                Output::unnamed(kind::ERRORS, ComPtr::new(errors)),
            ],
        }
    }

    /// The result of a compile. Its text is given in `code_page`, which is UTF-8 or wide.
    pub fn of_compile(compiled: dxc::Outputs, code_page: CodePage) -> OperationResult {
        let status = match compiled.error {
            None => HResult::S_OK,
            Some(ErrorKind::Options) => HResult::E_INVALIDARG,
            Some(ErrorKind::Internal) => HResult::DXC_E_GENERAL_INTERNAL_ERROR,
            Some(_) => HResult::E_FAIL,
        };
        let mut outputs = Vec::new();
        for output in compiled.list {
            let blob = if !output.kind.is_text() {
                Blob::binary(output.bytes)
            } else if code_page == CodePage::WIDE {
                Blob::wide(&String::from_utf8_lossy(&output.bytes))
            } else {
                Blob::utf8(output.bytes)
            };
            outputs.push(Output {
                kind: output.kind as u32,
                name: output.name,
                blob: ComPtr::new(blob),
            });
        }
        OperationResult {
            status,
            primary: compiled.primary.map_or(kind::NONE, |kind| kind as u32),
            outputs,
        }
    }

    pub fn status(&self) -> HResult {
        self.status
    }

    pub fn output(&self, kind: u32) -> Option<&Output> {
        self.outputs.iter().find(|output| output.kind == kind)
    }
}

impl From<WorkerError> for OperationResult {
    fn from(error: WorkerError) -> OperationResult {
        OperationResult::failure(error.status(), &error.message())
    }
}

impl Class for OperationResult {
    const INTERFACES: &[Vtable<Self>] = &[Vtable::of::<dyn IDxcResult>()];
}

impl IDxcOperationResult for OperationResult {
    unsafe fn GetStatus(&self, status: Out<HResult>) -> Result {
        status.set(self.status)
    }

    unsafe fn GetResult(&self, primary: OutPtr<dyn IDxcBlob>) -> Result {
        primary.set(self.output(self.primary).map(|output| output.blob.clone()))
    }

    unsafe fn GetErrorBuffer(&self, errors: OutPtr<dyn IDxcBlobEncoding>) -> Result {
        let output = self.output(kind::ERRORS);
        errors.set(output.and_then(|output| output.blob.cast()))
    }
}

impl IDxcResult for OperationResult {
    unsafe fn HasOutput(&self, kind: u32) -> bool {
        self.output(kind).is_some()
    }

    unsafe fn GetOutput(
        &self,
        kind: u32,
        iid: Option<&Guid>,
        output: OutAny,
        name: OutPtr<dyn IDxcBlobWide>,
    ) -> Result {
        name.set_if_wanted(None);
        let found = self.output(kind).ok_or(HResult::E_INVALIDARG);
        output.set_with(iid, || Ok(found?.blob.clone()))?;
        if let Some(text) = &found?.name {
            name.set_if_wanted(Some(ComPtr::new(Blob::wide(text))));
        }
        Ok(())
    }

    unsafe fn GetNumOutputs(&self) -> u32 {
        self.outputs.len() as u32
    }

    unsafe fn GetOutputByIndex(&self, index: u32) -> u32 {
        match self.outputs.get(index as usize) {
            Some(output) => output.kind,
            None => kind::NONE,
        }
    }

    unsafe fn PrimaryOutput(&self) -> u32 {
        self.primary
    }
}
