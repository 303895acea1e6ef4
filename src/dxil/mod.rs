//! The DXIL back end.
//!
//! ```text
//! IR -> translate -> dead code, branches -> registers, handles -> metadata -> bitcode -> signed container
//! ```
//!
//! Everything that the validator derives again (flags, usage masks, the pipeline state) is derived here from the
//! finished scalar code, and not from the IR. What the validator would refuse is noted when it is translated, and is an
//! error if it is still there once dead code has gone.

mod branches;
mod builder;
mod container;
mod dead_code;
mod dependence;
mod entry;
mod flags;
mod fold;
mod listing;
mod llvm;
mod metadata;
mod ops;
mod registers;
mod resources;
mod signature;
mod translate;

use self::builder::Builder;
use self::dependence::Dependence;
use self::flags::Flags;
use self::llvm::Attributes;
use self::resources::Resources;
use self::signature::Signatures;
use self::translate::Translation;
use crate::base::{Diagnostic, Result, Span};
use crate::ir::{self, Context, EntryPoint};
use crate::rootsig::RootSignature;
use crate::target::{Options, ShaderModel, Stage, Stages};

/// Modules say that they are for validator 1.8, the first that knows every shader model here.
const VALIDATOR_MINOR: u32 = 8;

/// What is known about a shader besides its code.
struct Program<'a> {
    cx: &'a Context,
    entry: &'a EntryPoint,
    options: &'a Options,
    model: ShaderModel,
    signatures: Signatures,
    resources: Resources,
}

impl Program<'_> {
    fn threads(&self) -> Option<[u32; 3]> {
        self.entry.threads.filter(|_| Stages::GROUPS.has(self.entry.stage))
    }
}

/// A finished shader.
pub struct Shader<'a> {
    program: Program<'a>,
    module: llvm::Module,
    description: Vec<container::Part>,
}

impl Shader<'_> {
    /// The signed container.
    pub fn container(&self) -> Vec<u8> {
        let code = container::code(container::kind(&self.program), self.program.model.0, &self.module.bitcode());
        container::assemble(&self.description.iter().chain(&code).collect::<Vec<_>>())
    }

    /// The module as LLVM assembly, after a comment that lists its interface.
    pub fn text(&self) -> String {
        listing::preamble(&self.program) + &self.module.to_string()
    }
}

/// The signed container that holds only a root signature.
pub fn root_signature_container(root: &RootSignature) -> Vec<u8> {
    container::assemble(&[&container::root_signature(root)])
}

/// Compiles a module that the shared passes have finished with.
pub fn emit<'a>(source: &'a ir::Module, root: Option<&RootSignature>, options: &'a Options) -> Result<Shader<'a>> {
    let (cx, model) = (&source.cx, options.profile.model);
    let ([entry], Some(Stage::Vertex | Stage::Pixel | Stage::Compute)) = (&source.entries[..], options.profile.stage())
    else {
        return Err(Diagnostic::unsupported(Span::NONE, format_args!("DXIL for `{}`", options.profile)).into());
    };
    let (mut signatures, mut resources) = (Signatures::of(cx, entry, model)?, Resources::default());
    let mut b = Builder::new(llvm::Module::new(options.native_16bit), entry.stage, model);
    let attributes =
        Attributes::Defined { helpers_in_waves: entry.waves_include_helpers, denormals: options.dxil.denormals };
    let main = b.module.add_function(entry.name.clone(), vec![llvm::types::VOID], attributes);
    Translation { cx, options, signatures: &signatures, resources: &mut resources, b: &mut b }
        .function(&source.functions[entry.function], main)?;

    let live = clean_up(&mut b, options);
    if let Some(fault) = b.faults.iter().find(|fault| live[fault.instruction.index()]) {
        let loc = b.module[fault.instruction].loc;
        return Err(cx.with_call_chain(Diagnostic::error(fault.code, loc.span, &fault.message), loc).into());
    }
    signatures.note_uses(&b.module)?;
    resources.bind(cx, &b.module, entry.stage, options)?;
    let program = Program { cx, entry, options, model, signatures, resources };
    entry::check(&program, &b.module, &live)?;
    if let Some(root) = root {
        root.check_bindings(entry.stage, program.resources.bound().map(|record| record.binding()))?;
    }

    let flags = Flags::of(&program, &b.module);
    let dependence = Dependence::of(&b.module, &b.module.functions[main as usize], &program.signatures);
    program.resources.make_handles(&mut b);
    let mut module = b.module;
    metadata::describe(&mut module, &program, flags, &dependence);
    let root = root.filter(|_| !options.dxil.strip_root_signature);
    Ok(Shader { description: container::describe(&program, flags, &dependence, root), program, module })
}

/// Dead lanes can empty a branch, and a branch that goes can leave its condition dead. Returns which values are live.
fn clean_up(b: &mut Builder, options: &Options) -> Vec<bool> {
    b.forget_all();
    dead_code::remove(&mut b.module);
    for function in 0..b.module.functions.len() {
        if !b.module.functions[function].blocks.is_empty() {
            branches::simplify(b, function, options.optimise);
        }
    }
    let live = dead_code::remove(&mut b.module);
    dead_code::narrow_loads(&mut b.module);
    live
}
