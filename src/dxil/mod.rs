//! The DXIL back end, which turns the IR into a signed Direct3D 12 shader container.
//!
//! ```text
//! IR -> translate -> optimize -> analyze the interface -> lower handles -> metadata    (emit)
//!    -> bitcode, reflection, debug information -> signed container                     (package)
//! ```
//!
//! Direct3D's validator derives the shader flags, the usage masks and the pipeline state again from
//! the code, and compares them with the container's. So they are derived here from the finished
//! scalar code too, and not from the IR.
//!
//! A module imports only from the rows below its own:
//!
//! | Module | Job |
//! |---|---|
//! | `passes` | Lists the passes over the IR that must run before [`emit`] |
//! | `package` | Decides which parts go into the container and into the files beside it |
//! | `container/` | The bytes of each part, of the container and of the PDB |
//! | `translate/`, `optimize/`, `metadata/` | Make the code, clean it up, and describe it |
//! | `interface/`, `debug/` | Signatures, resources and shader flags; debug information |
//! | `builder/`, `abi/` | Append and fold instructions; HLSL's types and names in LLVM |
//! | `source_loc` | Converts source locations between the IR and `llvm/` |
//! | `ops` | Where each of DXIL's operations is valid, and its attributes |
//! | `llvm/` | The LLVM 3.7 module and its bitcode |
//! | `shader_kind` | DXIL's table of the kinds of shader |
//!
//! The one exception is that `package` adds methods to [`Shader`].

mod abi;
mod builder;
pub mod container;
mod debug;
mod interface;
mod llvm;
pub mod metadata;
mod ops;
mod optimize;
mod package;
mod passes;
mod shader_kind;
mod source_loc;
mod translate;

use self::abi::{TypeConverter, UniqueNames};
use self::builder::Builder;
use self::container::ContainerPart;
use self::debug::DebugValueLog;
use self::interface::ProgramInfo;
use self::interface::resources::ResourceRecord;
pub use self::interface::{ComponentType, ShaderFlags, StageProps};
use self::llvm::Module;
pub use self::llvm::bitcode_codes;
pub use self::passes::pipeline;
use crate::base::Result;
use crate::ir;
use crate::rootsig::RootSignature;
use crate::target::Options;

/// A compiled shader or library, which [`Shader::package`] can put into a container.
pub struct Shader<'a> {
    program: ProgramInfo<'a>,
    module: Module,
    /// The container's parts that come before the code, such as the signatures.
    interface_parts: Vec<ContainerPart>,
    /// The values of the source's variables. The log is empty without `-Zi`.
    debug_values: DebugValueLog,
}

/// Returns a signed container that holds only a root signature.
pub fn root_signature_container(root: &RootSignature) -> Vec<u8> {
    container::assemble(&[&container::root_signature_part(root)])
}

/// Compiles a module of the IR that the passes have finished with. A shader's resources are checked
/// against the root signature, if there is one. A library ignores it.
pub fn emit<'a>(
    source: &'a ir::Module,
    root: Option<&RootSignature>,
    options: &'a Options,
) -> Result<Shader<'a>> {
    let cx = &source.cx;
    let mut program = ProgramInfo::new(source, options)?;
    let mut b = Builder::new(Module::new(options.native_16bit), program.model);
    let mut converter = TypeConverter::new(&cx.types);
    let mut symbols = UniqueNames::default();

    let debug_values =
        translate::translate_module(source, &mut program, &mut b, &mut converter, &mut symbols)?;
    let live = optimize::optimize(&mut b, options);
    if source.entries.iter().any(|entry| entry.node.is_some()) {
        optimize::check_node_handles(&mut b);
    }
    b.report_deferred_errors(cx, &live)?;
    interface::analyze(&mut program, &b.module)?;

    let mut embedded_root = None;
    if let Some(root) = root
        && let Some(stage) = program.stage()
    {
        let bindings = program
            .resources
            .bound()
            .map(ResourceRecord::root_signature_binding);
        root.check_bindings(stage, bindings)?;
        if !options.dxil.strip_root_signature {
            embedded_root = Some(root);
        }
    }

    // The resources have their registers now, so the ops that create handles can be made.
    if program.stage().is_none() {
        let resources = &mut program.resources;
        translate::declare_resource_globals(&mut b, cx, resources, &mut converter, &mut symbols);
    }
    translate::lower_handles(&mut b, &program.resources);

    let mut module = b.module;
    module.put_allocas_first();
    metadata::add_named_metadata(&mut module, &program, &mut converter);
    let interface_parts = container::interface_parts(&program, &module, embedded_root);
    Ok(Shader {
        program,
        module,
        interface_parts,
        debug_values,
    })
}
