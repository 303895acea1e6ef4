//! Runs the compiler's stages in order, from a file's name to bytes and reports. Nothing here
//! prints or writes a file.
//!
//! A compile starts as a [`Request`], which collects flags. The request is validated into a
//! [`Job`], the job goes through the [`stages`], and the result is an [`Outcome`]. The functions of
//! this module are the ways to do that: [`preprocess`], [`analyse`] and [`compile`]. They
//! recurse deeply, so they must run on one of the threads of [`Workers`]. They share work with
//! earlier compiles through the [`Caches`].

mod caches;
mod container_edits;
pub mod flags;
mod inference;
mod layouts;
pub mod reports;
mod request;
pub mod stages;
mod workers;

use std::path::{Path, PathBuf};

pub use self::caches::{Caches, Reuse};
use self::container_edits::ContainerEdits;
pub use self::inference::has_entry_point;
pub use self::layouts::take_inventory;
pub use self::reports::{Report, Severity};
pub use self::request::{Job, Request};
use self::stages::{Checked, Lowered, Preprocessed};
pub use self::stages::{Pdb, Product};
pub use self::workers::{STACK_SIZE, WorkerError, Workers, panic_message};
use crate::base::files::FileSystem;
use crate::base::{Diagnostics, Result};
use crate::sema::Program;
use crate::target::ProfileKind;

/// What a compile made, and what it has to say.
#[derive(Debug)]
pub struct Outcome<T = Product> {
    /// The result. It is `None` exactly when one of the reports is an error.
    pub product: Option<T>,
    /// The errors and warnings, in source order.
    pub reports: Vec<Report>,
    /// Every path that was read or looked for, which is what the result depends on.
    pub paths: Vec<PathBuf>,
    pub reuse: Reuse,
}

/// The stages that follow lowering. It returns `None` after it has reported an error.
pub type BackEnd = fn(Lowered, &mut Diagnostics) -> Option<Product>;

/// The [`BackEnd`] of an ordinary compile: the target's passes, and then its binary.
pub fn emit_binary(lowered: Lowered, diagnostics: &mut Diagnostics) -> Option<Product> {
    lowered.legalize(diagnostics)?.emit(diagnostics)
}

/// The [`BackEnd`] that stops after the target's passes, and gives the IR as text.
pub fn print_ir(lowered: Lowered, diagnostics: &mut Diagnostics) -> Option<Product> {
    Some(Product::from_text(lowered.legalize(diagnostics)?.text()))
}

/// Preprocesses a file, and gives the result to `read` unless an error has cut it short.
pub fn preprocess<T>(
    path: &Path,
    job: &Job,
    files: &dyn FileSystem,
    caches: &Caches,
    read: impl FnOnce(&Preprocessed) -> T,
) -> Outcome<T> {
    let preprocessed = Preprocessed::new(path, &job.options, files, caches);
    let product = preprocessed.is_complete().then(|| read(&preprocessed));
    preprocessed.conclude(job, product, Vec::new())
}

/// Parses and checks a file, which needs no entry point, and gives the program to `read` unless it
/// has errors.
pub fn analyse<T>(
    path: &Path,
    job: &Job,
    files: &dyn FileSystem,
    caches: &Caches,
    read: impl FnOnce(&Checked, &Program) -> T,
) -> Outcome<T> {
    let checked = Checked::from_file(path, &job.options, files, caches);
    let product = checked.program().map(|program| read(&checked, program));
    checked.conclude(job, product, Diagnostics::default())
}

/// Compiles a file's entry point, or the file as a library.
///
/// Whatever the request leaves open, of the entry point and the profile, is inferred and added to
/// it. Errors in the shader are in the outcome, and `Err` means that the flags are wrong.
pub fn compile(
    path: &Path,
    request: &mut Request,
    files: &dyn FileSystem,
    caches: &Caches,
    back_end: BackEnd,
) -> Result<Outcome> {
    let job = request.job()?;
    if let ProfileKind::RootSignature { minor } = job.options.profile.kind {
        return Ok(Preprocessed::new(path, &job.options, files, caches).root_signature(&job, minor));
    }
    let checked = Checked::from_file(path, &job.options, files, caches);
    let mut outcome = inference::compile(path, request, &checked, files, back_end)?;
    container_edits::apply(&mut outcome, &job, files);
    Ok(outcome)
}

/// Reads a stored DXIL container in place of compiling, as `-dumpbin` asks, and edits it as the
/// flags say.
pub fn load_container(path: &Path, request: &Request, files: &dyn FileSystem) -> Result<Outcome> {
    let mut stripped_parts = Vec::new();
    for (flag, fourcc) in [
        ("-Qstrip_debug", b"ILDB"),
        ("-Qstrip_reflect", b"STAT"),
        ("-Qstrip_priv", b"PRIV"),
    ] {
        if request.has(flag) {
            stripped_parts.push(fourcc);
        }
    }
    Ok(container_edits::load(
        path,
        &request.job()?,
        &stripped_parts,
        files,
    ))
}
