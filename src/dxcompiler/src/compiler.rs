//! The compiler object. `IDxcCompiler3` takes one list of arguments. The two older interfaces take
//! separate parameters, which are joined into such a list.

use hlslc::dxc::Arguments;

use crate::arguments::{DxcDefine, SeparateArguments, read_defines, read_words};
use crate::blob::{Blob, DxcBuffer, IDxcBlob, IDxcBlobEncoding};
use crate::com::{
    Class, ComPtr, Guid, HResult, IUnknown, In, Out, OutAny, OutPtr, Result, Vtable, WideChar,
    WideStr, copy_for_host, interface, to_wide,
};
use crate::encoding::CodePage;
use crate::includes::{FileReader, IDxcIncludeHandler};
use crate::result::{IDxcOperationResult, IDxcResult, OperationResult, kind};
use crate::version::{IDxcVersionInfo2, IDxcVersionInfo3, Versioned};
use crate::{shared, worker};

interface! {
    /// The first interface of the compiler.
    IDxcCompiler: IUnknown = "8c210bf3-011f-4422-8d70-6f9acb8db617" {
        fn Compile(
            source: In<dyn IDxcBlob>,
            source_name: WideStr,
            entry: WideStr,
            profile: WideStr,
            words: *const WideStr,
            word_count: u32,
            defines: *const DxcDefine,
            define_count: u32,
            includes: In<dyn IDxcIncludeHandler>,
            result: OutPtr<dyn IDxcOperationResult>,
        ) -> Result;
        fn Preprocess(
            source: In<dyn IDxcBlob>,
            source_name: WideStr,
            words: *const WideStr,
            word_count: u32,
            defines: *const DxcDefine,
            define_count: u32,
            includes: In<dyn IDxcIncludeHandler>,
            result: OutPtr<dyn IDxcOperationResult>,
        ) -> Result;
        fn Disassemble(object: In<dyn IDxcBlob>, listing: OutPtr<dyn IDxcBlobEncoding>) -> Result;
    }

    /// Adds a compile that also gives the PDB, and its name for the host to free.
    IDxcCompiler2: IDxcCompiler = "a005a9d9-b8bb-4594-b5c9-0e633bec4d37" {
        fn CompileWithDebug(
            source: In<dyn IDxcBlob>,
            source_name: WideStr,
            entry: WideStr,
            profile: WideStr,
            words: *const WideStr,
            word_count: u32,
            defines: *const DxcDefine,
            define_count: u32,
            includes: In<dyn IDxcIncludeHandler>,
            result: OutPtr<dyn IDxcOperationResult>,
            pdb_name: Out<*mut WideChar>,
            pdb: OutPtr<dyn IDxcBlob>,
        ) -> Result;
    }

    /// The current interface of the compiler.
    IDxcCompiler3: IUnknown = "228b4687-5a6a-4730-900c-9702b2203f54" {
        fn Compile(
            source: Option<&DxcBuffer>,
            words: *const WideStr,
            word_count: u32,
            includes: In<dyn IDxcIncludeHandler>,
            iid: Option<&Guid>,
            result: OutAny,
        ) -> Result;
        fn Disassemble(object: Option<&DxcBuffer>, iid: Option<&Guid>, result: OutAny) -> Result;
    }
}

/// The compiler has no state, so it costs nothing to make, and threads may share one.
pub struct Compiler;

impl Versioned for Compiler {}

impl Class for Compiler {
    const INTERFACES: &[Vtable<Self>] = &[
        Vtable::of::<dyn IDxcCompiler3>(),
        Vtable::of::<dyn IDxcCompiler2>(),
        Vtable::of::<dyn IDxcVersionInfo2>(),
        Vtable::of::<dyn IDxcVersionInfo3>(),
    ];
}

/// Compiles `source`, whose encoding is `code_page`. A wrong argument or a wrong shader is not a
/// failure of the call, but the status of its result. If the host cannot take a PDB, the debug
/// information goes in the object.
fn compile(
    source: &[u8],
    code_page: CodePage,
    words: &[String],
    includes: In<dyn IDxcIncludeHandler>,
    can_take_pdb: bool,
) -> OperationResult {
    let mut arguments = match Arguments::parse(words) {
        Ok(arguments) => arguments,
        Err(error) => return OperationResult::of_compile(error.into(), CodePage::UTF8),
    };
    if !can_take_pdb {
        arguments.embed_debug_info();
    }
    let text_code_page = if arguments.wants_wide_text() {
        CodePage::WIDE
    } else {
        CodePage::UTF8
    };
    let source = match code_page.or(text_code_page, source).decode(source) {
        Ok(text) => text,
        Err(status) => {
            let message = "the source is not text in the encoding that was given for it";
            return OperationResult::failure(status, message);
        }
    };

    let files = FileReader {
        handler: includes.get(),
        default_code_page: text_code_page,
    };
    let outputs = if files.calls_host() {
        worker::run_and_serve(
            |ask| shared::compiler().compile_dxc_on_this_thread(&source, arguments, ask),
            |file| files.read(file),
        )
    } else {
        worker::run(|| {
            shared::compiler()
                .compile_dxc_on_this_thread(&source, arguments, &|file| files.read(file))
        })
    };
    match outputs {
        Ok(outputs) => OperationResult::of_compile(outputs, text_code_page),
        Err(error) => error.into(),
    }
}

/// Compiles for one of the older interfaces.
fn compile_blob(
    source: In<dyn IDxcBlob>,
    arguments: SeparateArguments,
    includes: In<dyn IDxcIncludeHandler>,
    can_take_pdb: bool,
) -> Result<OperationResult> {
    let source = source.get().ok_or(HResult::E_INVALIDARG)?;
    let words = arguments.join()?;
    Ok(compile(
        source.bytes(),
        source.code_page(),
        &words,
        includes,
        can_take_pdb,
    ))
}

/// Makes the listing of a container, or of bitcode.
fn disassemble(object: &[u8]) -> OperationResult {
    match worker::run(|| hlslc::container::disassemble(object)) {
        Ok(Ok(listing)) => {
            OperationResult::success(kind::DISASSEMBLY, ComPtr::new(Blob::utf8(listing)))
        }
        Ok(Err(error)) => {
            OperationResult::failure(HResult::DXC_E_CONTAINER_INVALID, &error.to_string())
        }
        Err(error) => error.into(),
    }
}

impl IDxcCompiler3 for Compiler {
    unsafe fn Compile(
        &self,
        source: Option<&DxcBuffer>,
        words: *const WideStr,
        word_count: u32,
        includes: In<dyn IDxcIncludeHandler>,
        iid: Option<&Guid>,
        result: OutAny,
    ) -> Result {
        result.set_with(iid, || {
            let source = source.ok_or(HResult::E_INVALIDARG)?;
            // SAFETY: The host passes the array with its length.
            let words = unsafe { read_words(words, word_count) }?;
            let compiled = compile(source.bytes()?, source.code_page, &words, includes, true);
            Ok(ComPtr::<dyn IDxcResult>::new(compiled))
        })
    }

    unsafe fn Disassemble(
        &self,
        object: Option<&DxcBuffer>,
        iid: Option<&Guid>,
        result: OutAny,
    ) -> Result {
        result.set_with(iid, || {
            let object = object.ok_or(HResult::E_INVALIDARG)?;
            Ok(ComPtr::<dyn IDxcResult>::new(disassemble(object.bytes()?)))
        })
    }
}

impl IDxcCompiler for Compiler {
    unsafe fn Compile(
        &self,
        source: In<dyn IDxcBlob>,
        source_name: WideStr,
        entry: WideStr,
        profile: WideStr,
        words: *const WideStr,
        word_count: u32,
        defines: *const DxcDefine,
        define_count: u32,
        includes: In<dyn IDxcIncludeHandler>,
        result: OutPtr<dyn IDxcOperationResult>,
    ) -> Result {
        // SAFETY: The arguments are the host's own, and the two that are added may be null.
        unsafe {
            self.CompileWithDebug(
                source,
                source_name,
                entry,
                profile,
                words,
                word_count,
                defines,
                define_count,
                includes,
                result,
                Out::NULL,
                Out::NULL,
            )
        }
    }

    unsafe fn Preprocess(
        &self,
        source: In<dyn IDxcBlob>,
        source_name: WideStr,
        words: *const WideStr,
        word_count: u32,
        defines: *const DxcDefine,
        define_count: u32,
        includes: In<dyn IDxcIncludeHandler>,
        result: OutPtr<dyn IDxcOperationResult>,
    ) -> Result {
        result.set_with(|| {
            let mut arguments = SeparateArguments {
                source_name,
                entry: WideStr::NULL,
                profile: WideStr::NULL,
                // SAFETY: The host passes the array with its length.
                words: unsafe { read_words(words, word_count) }?,
                // SAFETY: The host passes the array with its length.
                defines: unsafe { read_defines(defines, define_count) }?,
            };
            arguments.words.push("-P".into());
            Ok(ComPtr::new(compile_blob(
                source, arguments, includes, false,
            )?))
        })
    }

    unsafe fn Disassemble(
        &self,
        object: In<dyn IDxcBlob>,
        listing: OutPtr<dyn IDxcBlobEncoding>,
    ) -> Result {
        listing.set_with(|| {
            let result = disassemble(object.get().ok_or(HResult::E_INVALIDARG)?.bytes());
            let output = result.output(kind::DISASSEMBLY).ok_or(result.status())?;
            output.blob.cast().ok_or(HResult::E_NOINTERFACE)
        })
    }
}

impl IDxcCompiler2 for Compiler {
    unsafe fn CompileWithDebug(
        &self,
        source: In<dyn IDxcBlob>,
        source_name: WideStr,
        entry: WideStr,
        profile: WideStr,
        words: *const WideStr,
        word_count: u32,
        defines: *const DxcDefine,
        define_count: u32,
        includes: In<dyn IDxcIncludeHandler>,
        result: OutPtr<dyn IDxcOperationResult>,
        pdb_name: Out<*mut WideChar>,
        pdb: OutPtr<dyn IDxcBlob>,
    ) -> Result {
        pdb_name.set_if_wanted(std::ptr::null_mut());
        pdb.set_if_wanted(None);
        result.set_with(|| {
            let arguments = SeparateArguments {
                source_name,
                entry,
                profile,
                // SAFETY: The host passes the array with its length.
                words: unsafe { read_words(words, word_count) }?,
                // SAFETY: The host passes the array with its length.
                defines: unsafe { read_defines(defines, define_count) }?,
            };
            let compiled = compile_blob(source, arguments, includes, !pdb.is_null())?;
            if let Some(output) = compiled.output(kind::PDB) {
                if let Some(name) = &output.name
                    && !pdb_name.is_null()
                {
                    pdb_name.set(copy_for_host(&to_wide(name))?)?;
                }
                pdb.set_if_wanted(Some(output.blob.clone()));
            }
            Ok(ComPtr::new(compiled))
        })
    }
}
