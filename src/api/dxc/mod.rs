//! Compiles as DXC's library does: with DXC's own arguments, and with all of its outputs.
//!
//! This suits a program that already builds arguments for DXC. Nothing is inferred, so `-T` is
//! needed, and the source's name is one of the arguments. The object has the same bytes that the
//! command writes for those arguments, but for [`Arguments::embed_debug_info`].
//!
//! ```
//! use hlslc::Compiler;
//! use hlslc::dxc::{Arguments, OutputKind};
//!
//! let source = "float4 main() : SV_Target { return GREY; }";
//! let arguments = Arguments::parse(["grey.hlsl", "-T", "ps_6_0", "-D", "GREY=0.5", "-Zi"])?;
//! let outputs = Compiler::new().compile_dxc(source, arguments, |file| std::fs::read(&file.path));
//! assert_eq!(outputs.error, None);
//! assert!(outputs.get(OutputKind::Object).unwrap().bytes.starts_with(b"DXBC"));
//! assert!(outputs.get(OutputKind::Pdb).is_some());
//! # Ok::<(), hlslc::Error>(())
//! ```

mod arguments;
mod files;
mod outputs;

use std::io;
use std::path::Path;
use std::sync::Arc;

pub use self::arguments::Arguments;
pub use self::files::FileRequest;
use self::files::HandlerFiles;
pub use self::outputs::{Output, OutputKind, Outputs};
use super::{Compiler, Error, ErrorKind};
use crate::base::Result;
use crate::driver::{self, Caches, Outcome, Product, Report};
use crate::target::ShaderModel;

/// The size of the stack that [`Compiler::compile_dxc_on_this_thread`] needs for the deepest shader
/// that hlslc accepts. A common shader touches very little of it.
pub const STACK_SIZE: usize = driver::STACK_SIZE;

/// The newest version of DXIL that hlslc writes, as major and minor. DXC's library gives this as
/// its own version, and programs choose a shader model by it.
pub const DXIL_VERSION: (u32, u32) = (1, ShaderModel::NEWEST.0 as u32);

/// The version of hlslc.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

impl Compiler {
    /// Compiles `source` as DXC's library would. See the module [`dxc`](crate::dxc).
    ///
    /// `read` is asked for every other file, on the calling thread. It answers
    /// [`io::ErrorKind::NotFound`] to make the search for an include go on.
    pub fn compile_dxc(
        &self,
        source: impl AsRef<[u8]>,
        arguments: Arguments,
        mut read: impl FnMut(FileRequest) -> io::Result<Vec<u8>>,
    ) -> Outputs {
        let source = source.as_ref().to_owned();
        let caches = Arc::clone(&self.caches);
        let outputs = self.run(
            move |read| compile(&source, arguments, read, &caches),
            &mut read,
        );
        outputs.unwrap_or_else(Outputs::from)
    }

    /// The same as [`Compiler::compile_dxc`], for a program that manages its own threads.
    ///
    /// The calling thread must have a stack of [`STACK_SIZE`]. A panic in hlslc is not caught.
    pub fn compile_dxc_on_this_thread(
        &self,
        source: &[u8],
        arguments: Arguments,
        read: &dyn Fn(FileRequest) -> io::Result<Vec<u8>>,
    ) -> Outputs {
        compile(source, arguments, read, &self.caches)
    }
}

fn compile(
    source: &[u8],
    mut arguments: Arguments,
    read: &dyn Fn(FileRequest) -> io::Result<Vec<u8>>,
    caches: &Caches,
) -> Outputs {
    let files = HandlerFiles::new(&arguments, source, read);
    let outcome = match run_stages(&mut arguments, &files, caches) {
        Ok(outcome) => outcome,
        Err(error) => return Error::in_options(*error).into(),
    };

    let mut outputs = Outputs {
        error: None,
        primary: Some(arguments.primary_output),
        list: Vec::new(),
    };
    if outcome.product.is_none() {
        outputs.error = Some(ErrorKind::Shader);
    }
    let mut add = |kind, bytes| {
        let name = arguments.output_names.get(&kind).cloned();
        outputs.list.push(Output { kind, name, bytes });
    };

    // After an error the primary output still exists, and is empty.
    let product = outcome.product.unwrap_or_default();
    let primary = match arguments.primary_output {
        OutputKind::Preprocessed => product.text.into(),
        OutputKind::Dependencies => files.make_rule(arguments.rule_target()).into(),
        _ => product.binary,
    };
    add(arguments.primary_output, primary);
    add(OutputKind::Errors, messages(&outcome.reports, &arguments));
    if arguments.lists_includes {
        add(OutputKind::Remarks, files.include_list().into());
    }

    let parts = [
        (OutputKind::Hash, product.hash),
        (OutputKind::Reflection, product.reflection_container),
        (OutputKind::RootSignature, product.root_signature),
    ];
    for (kind, bytes) in parts {
        if let Some(bytes) = bytes {
            add(kind, bytes);
        }
    }
    if let Some(pdb) = product.pdb {
        outputs.list.push(Output {
            kind: OutputKind::Pdb,
            name: Some(pdb.name),
            bytes: pdb.bytes,
        });
    }
    outputs.list.sort_by_key(|output| output.kind);
    outputs
}

/// Runs as many stages as the primary output needs.
fn run_stages(arguments: &mut Arguments, files: &HandlerFiles, caches: &Caches) -> Result<Outcome> {
    let path = Path::new(&arguments.source_name);
    let request = &mut arguments.request;
    request.separates_debug_info |= !arguments.embeds_debug_info;
    Ok(match arguments.primary_output {
        OutputKind::Preprocessed => {
            driver::preprocess(path, &request.job()?, files, caches, |file| {
                Product::from_text(file.source_text())
            })
        }
        OutputKind::Dependencies => {
            driver::preprocess(path, &request.job()?, files, caches, |_| Product::default())
        }
        _ => driver::compile(path, request, files, caches, driver::emit_binary)?,
    })
}

fn messages(reports: &[Report], arguments: &Arguments) -> Vec<u8> {
    let text: String = reports.iter().map(arguments.format_report).collect();
    text.into()
}
