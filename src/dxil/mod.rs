//! The DXIL back end.
//!
//! ```text
//! IR -> translate -> dead code, branches -> registers, handles -> metadata -> bitcode -> signed container
//! ```
//!
//! Everything that the validator derives again (flags, usage masks, the pipeline state) is derived here from the
//! finished scalar code, and not from the IR. What the validator would refuse is noted when it is translated, and is an
//! error if it is still there once dead code has gone.

mod barriers;
mod branches;
mod builder;
mod container;
mod dead_code;
mod debug;
mod dependence;
mod entry;
mod flags;
mod fold;
mod functions;
mod handles;
mod kind;
mod listing;
mod llvm;
mod mangling;
mod mesh;
mod metadata;
mod mirror;
mod ops;
mod package;
mod passes;
mod program;
mod reflection;
mod registers;
mod resources;
mod runtime_data;
mod signature;
mod state;
mod subobjects;
mod translate;
mod unique_names;
mod usage;

use self::builder::Builder;
pub use self::container::compiler_version;
use self::dependence::Dependence;
use self::flags::Flags;
use self::mirror::TypeMirror;
pub use self::passes::pipeline;
use self::program::{Entry, Program};
use self::resources::Resources;
use self::subobjects::Subobject;
use self::unique_names::UniqueNames;
use self::usage::Usage;
use crate::base::{Code, Diagnostic, Result, Span};
use crate::ir;
use crate::rootsig::RootSignature;
use crate::target::Options;

/// Libraries before this are only for linking offline.
const FIRST_LIBRARY_MODEL: u8 = 3;
const FIRST_VALIDATOR_WITH_SUBOBJECTS: u8 = 4;

/// A finished shader or library.
pub struct Shader<'a> {
    program: Program<'a>,
    module: llvm::Module,
    description: Vec<container::Part>,
}

impl Shader<'_> {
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
pub fn emit<'a>(
    source: &'a ir::Module,
    root: Option<&RootSignature>,
    options: &'a Options,
) -> Result<Shader<'a>> {
    let (cx, library, model) = (&source.cx, &source.library, options.profile.model);
    let validator = program::validator(options)?;
    if options.profile.stage().is_none() && model.0 < FIRST_LIBRARY_MODEL {
        let error =
            Diagnostic::unsupported(Span::NONE, format_args!("DXIL for `{}`", options.profile));
        return Err(error
            .help("Direct3D loads libraries from `lib_6_3` on")
            .into());
    } else if let Some(first) = library
        .subobjects
        .first()
        .filter(|_| validator < FIRST_VALIDATOR_WITH_SUBOBJECTS)
    {
        return Err(Diagnostic::error(
            Code::DxilUnavailable,
            first.span,
            "a subobject needs validator 1.4",
        )
        .into());
    }
    let mut program = Program {
        cx,
        library,
        options,
        model,
        validator,
        entries: Vec::new(),
        resources: Resources::default(),
        subobjects: library
            .subobjects
            .iter()
            .map(|it| Subobject::of(it, options))
            .collect::<Result<_>>()?,
        usages: Vec::new(),
        flags: Flags::empty(),
        dependence: None,
    };
    let mut b = Builder::new(llvm::Module::new(options.native_16bit), model);
    let (mut mirror, mut symbols) = (TypeMirror::new(&cx.types), UniqueNames::default());
    functions::translate(source, &mut program, &mut b, &mut mirror, &mut symbols)?;

    let live = clean_up(&mut b, options);
    if let Some(fault) = b
        .faults
        .iter()
        .find(|fault| live[fault.instruction.index()])
    {
        let loc = b.module[fault.instruction].loc;
        return Err(cx
            .with_call_chain(Diagnostic::error(fault.code, loc.span, &fault.message), loc)
            .into());
    }
    derive(&mut program, &b.module)?;
    let root = root.zip(program.stage());
    if let Some((root, stage)) = root {
        root.check_bindings(
            stage,
            program.resources.bound().map(|record| record.binding()),
        )?;
    }

    if program.stage().is_none() {
        program
            .resources
            .declare(cx, &mut b, &mut mirror, &mut symbols);
    }
    handles::make(&mut b, &program.resources);
    let mut module = b.module;
    module.put_allocas_first();
    metadata::describe(&mut module, &program, &mut mirror);
    let root = root
        .map(|(root, _)| root)
        .filter(|_| !options.dxil.strip_root_signature);
    Ok(Shader {
        description: container::describe(&program, &module, root),
        program,
        module,
    })
}

/// Finds what the live code uses, and holds it to Direct3D's limits.
fn derive(program: &mut Program, module: &llvm::Module) -> Result<()> {
    for entry in &mut program.entries {
        let functions = [entry.function].into_iter().chain(entry.patch_function);
        let blocks = functions.flat_map(|function| &module.functions[function as usize].blocks);
        entry.signatures.note_uses(
            module,
            blocks.flat_map(|&block| module.blocks[block].instructions()),
        )?;
    }
    program
        .resources
        .bind(program.cx, module, program.options)?;
    program.usages = Usage::of_all(program, module);
    program.flags = Flags::of_module(program, &program.usages);
    for index in 0..program.entries.len() {
        program.entries[index].group_bytes =
            entry::check(program, &program.entries[index], module)?;
    }
    program.dependence = program.shader().map(|entry| Dependence::of(module, entry));
    Ok(())
}

/// Dead lanes can empty a branch, and a branch that goes can leave its condition dead. Returns which values are live.
fn clean_up(b: &mut Builder, options: &Options) -> Vec<bool> {
    b.forget_all();
    let mut live = dead_code::remove(&mut b.module);
    if b.module
        .functions
        .iter()
        .any(|function| function.blocks.len() > 1)
    {
        for function in 0..b.module.functions.len() {
            if !b.module.functions[function].blocks.is_empty() {
                branches::simplify(b, function, options.optimise);
            }
        }
        live = dead_code::remove(&mut b.module);
    }
    dead_code::narrow_loads(&mut b.module);
    live
}
