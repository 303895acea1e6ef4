//! Runs the compiler's stages on the bytes of a fuzz input.
//!
//! The public API cannot stop after a stage or print assembly, so this file calls the driver.

use std::ffi::OsString;
use std::path::Path;
use std::{io, panic, thread};

use bumpalo::Bump;

use crate::base::files::FileSystem;
use crate::base::{Diagnostics, Result, SourceMap, Symbols};
use crate::driver::flags::{self, table};
use crate::driver::{Goal, Job, Request, STACK_SIZE, Session, Severity};
use crate::syntax;
use crate::target::{DebugLevel, Extras, Options};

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
        self.run("", Goal::Preprocessed)
    }

    pub fn parse(&self) -> bool {
        match self.job("", Goal::Check) {
            Ok(job) => with_compiler_stack(|| self.parse_with(&job.options)),
            Err(_) => false,
        }
    }

    pub fn compile(&self, flags: &str) -> bool {
        self.run(flags, Goal::Binary)
    }

    pub fn compile_with_assembly(&self, flags: &str) -> bool {
        self.run(flags, Goal::Assembly)
    }

    /// Runs the driver as far as `goal`, and asserts that it gives a product or an error.
    fn run(&self, flags: &str, goal: Goal) -> bool {
        let Ok(job) = self.job(flags, goal) else {
            return false;
        };
        with_compiler_stack(|| {
            let outcome = Session::default().compile(Path::new(MAIN_FILE), &job, self);
            let has_error = outcome
                .reports
                .iter()
                .any(|report| report.severity == Severity::Error);
            assert_eq!(has_error, outcome.product.is_none());
            !has_error
        })
    }

    /// Runs the preprocessor and the parser, and asserts that they give a tree or an error.
    fn parse_with(&self, options: &Options) -> bool {
        let mut symbols = Symbols::default();
        let mut sources = SourceMap::default();
        let mut diagnostics = Diagnostics::default();
        let mut tokens = syntax::preprocess(
            Path::new(MAIN_FILE),
            self,
            options,
            &mut symbols,
            &mut sources,
            &mut diagnostics,
        );

        let mut has_tree = false;
        if !tokens.is_cut_short {
            let arena = Bump::new();
            let parsed = syntax::parse(
                &mut tokens,
                &arena,
                &mut symbols,
                &sources,
                &mut diagnostics,
            );
            has_tree = parsed.declarations.is_some();
        }

        let has_error = diagnostics.error_count() > 0;
        assert!(has_tree || has_error);
        !has_error
    }

    /// Reads `flags` followed by the input's own flags, and asks for every output that they allow.
    fn job(&self, flags: &str, goal: Goal) -> Result<Job> {
        let words = format!("{flags} {}", self.flags);
        let words = words.split_whitespace().map(OsString::from).collect();
        let known_flags: Vec<_> = table::all().map(|flag| &flag.usage).collect();

        let mut request = Request::default();
        for given in flags::split(words, &known_flags)?.given {
            request.apply(given)?;
        }

        let has_debug_info = request.options.debug.level != DebugLevel::None;
        request.options.extras = Extras::all();
        request.options.extras.set(Extras::PDB, has_debug_info);
        request.job(goal)
    }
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
