//! Runs the compiler's stages on the bytes of a fuzz input.
//!
//! The public API cannot stop after a stage or print assembly, so this file calls the driver.

use std::ffi::OsString;
use std::path::Path;
use std::{io, panic, thread};

use crate::base::files::FileSystem;
use crate::base::{Diagnostics, Result};
use crate::driver::flags::{self, table};
use crate::driver::stages::{Checked, Preprocessed};
use crate::driver::{self, Caches, Outcome, Request, STACK_SIZE, Severity};
use crate::target::{DebugLevel, Extras};

const MAIN_FILE: &str = "main.hlsl";
const FORM_FEED: u8 = 0x0c;

/// The files and the flags that the bytes of a fuzz input stand for. Each method that runs the
/// compiler returns whether it accepted the input.
pub struct FuzzInput<'a> {
    /// The bytes before the first form feed.
    main_file: &'a [u8],
    /// The bytes after the first form feed, which every `#include` finds.
    included_file: Option<&'a [u8]>,
    /// The rest of the first line that starts with `//@ flags`.
    flags: String,
}

impl FileSystem for FuzzInput<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path == Path::new(MAIN_FILE) {
            return Ok(self.main_file.to_vec());
        }
        match self.included_file {
            Some(bytes) => Ok(bytes.to_vec()),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

impl<'a> FuzzInput<'a> {
    pub fn new(bytes: &'a [u8]) -> FuzzInput<'a> {
        let text = String::from_utf8_lossy(bytes);
        let flags = text.lines().find_map(|line| line.strip_prefix("//@ flags"));

        let mut files = bytes.splitn(2, |&byte| byte == FORM_FEED);
        FuzzInput {
            main_file: files.next().unwrap_or_default(),
            included_file: files.next(),
            flags: flags.unwrap_or_default().into(),
        }
    }

    pub fn preprocess(&self) -> bool {
        let Ok(job) = self.request("").and_then(|request| request.job()) else {
            return false;
        };
        let path = Path::new(MAIN_FILE);
        with_compiler_stack(|| {
            is_accepted(&driver::preprocess(
                path,
                &job,
                self,
                &Caches::default(),
                |file: &Preprocessed| file.source_text(),
            ))
        })
    }

    /// Runs the front end, and asserts that it gives a program or an error. Returns whether the
    /// syntax is right.
    pub fn parse(&self) -> bool {
        let Ok(job) = self.request("").and_then(|request| request.job()) else {
            return false;
        };
        with_compiler_stack(|| {
            let caches = Caches::default();
            let checked = Checked::from_file(Path::new(MAIN_FILE), &job.options, self, &caches);
            let product = checked.program().map(|_| ());
            is_accepted(&checked.conclude(&job, product, Diagnostics::default()));
            !checked.has_syntax_errors()
        })
    }

    /// Compiles the input with every output that the flags allow.
    pub fn compile(&self, flags: &str) -> bool {
        let Ok(mut request) = self.request(flags) else {
            return false;
        };
        let has_debug_info = request.options.debug.level != DebugLevel::None;
        request.options.extras = Extras::all();
        request.options.extras.set(Extras::PDB, has_debug_info);
        with_compiler_stack(|| {
            let outcome = driver::compile(
                Path::new(MAIN_FILE),
                &mut request,
                self,
                &Caches::default(),
                driver::emit_binary,
            );
            outcome.is_ok_and(|outcome| is_accepted(&outcome))
        })
    }

    /// Reads `flags`, followed by the input's own flags.
    fn request(&self, flags: &str) -> Result<Request> {
        let words = format!("{flags} {}", self.flags);
        let words = words.split_whitespace().map(OsString::from).collect();
        let known_flags: Vec<_> = table::all().map(|flag| &flag.spec).collect();

        let mut request = Request::default();
        for flag in flags::split(words, &known_flags)?.flags {
            request.apply(flag)?;
        }
        Ok(request)
    }
}

/// Asserts that an outcome has a product or an error, and not both. Returns whether it has the
/// product.
fn is_accepted<T>(outcome: &Outcome<T>) -> bool {
    let has_error = outcome
        .reports
        .iter()
        .any(|report| report.severity == Severity::Error);
    assert_eq!(has_error, outcome.product.is_none());
    !has_error
}

/// Runs `work` on a thread whose stack is as large as a compile needs, and passes on its panic.
fn with_compiler_stack(work: impl FnOnce() -> bool + Send) -> bool {
    thread::scope(|scope| {
        let thread = thread::Builder::new()
            .stack_size(STACK_SIZE)
            .spawn_scoped(scope, work)
            .expect("there is room for a stack");
        thread
            .join()
            .unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}
