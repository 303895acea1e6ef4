//! What must hold for any input at all. Each function panics when it does not.
//!
//! `tests/fuzz` hands these functions to libFuzzer, and the tests here give them damaged shaders.

mod mutation;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::io;
use std::path::Path;

use bumpalo::Bump;

pub use self::mutation::mutate;
use crate::base::files::FileSystem;
use crate::base::{Diagnostics, Result, SourceMap, Symbols};
use crate::driver::flags::{self, table};
use crate::driver::{Goal, Job, Request, STACK_SIZE, Session, Severity};
use crate::syntax;
use crate::target::{DebugLevel, Extras};

const MAIN: &str = "main.hlsl";

/// A word that shows a stage to be in the text, with the stage's profile and the entry point it has when there is no `main`.
const STAGES: &[(&str, &str, &str)] = &[
    ("[shader(", "lib", "main"),
    ("DispatchMesh", "as", "amplification"),
    ("SetMeshOutputCounts", "ms", "mesh"),
    ("maxvertexcount", "gs", "geometry"),
    ("patchconstantfunc", "hs", "hull"),
    ("SV_DomainLocation", "ds", "domain"),
    ("numthreads", "cs", "main"),
    ("SV_Target", "ps", "pixel"),
    ("SV_Position", "vs", "vertex"),
];

/// The input is the main file, and what follows its first form feed is every file that it includes. Its first
/// `//@ flags` line gives flags, as in the execution tests.
struct Input<'a>(&'a [u8]);

impl FileSystem for Input<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut parts = self.0.splitn(2, |&byte| byte == b'\x0c');
        parts
            .nth(usize::from(path != Path::new(MAIN)))
            .map(Vec::from)
            .ok_or(io::ErrorKind::NotFound.into())
    }
}

impl Input<'_> {
    fn has(&self, word: &str) -> bool {
        memchr::memmem::find(self.0, word.as_bytes()).is_some()
    }

    fn job(&self, flags: &str, goal: Goal) -> Result<Job> {
        let text = String::from_utf8_lossy(self.0);
        let own = text
            .lines()
            .find_map(|line| line.strip_prefix("//@ flags"))
            .unwrap_or("");
        let words = flags
            .split_whitespace()
            .chain(own.split_whitespace())
            .map(OsString::from)
            .collect();
        let known: Vec<_> = table::all().map(|flag| &flag.usage).collect();
        let mut request = Request::default();
        flags::split(words, &known)?
            .given
            .into_iter()
            .try_for_each(|given| request.apply(given))?;
        request.options.extras = Extras::all();
        request
            .options
            .extras
            .set(Extras::PDB, request.options.debug.level != DebugLevel::None);
        request.job(goal)
    }

    /// A compile gives its product or an error, and never both.
    fn is_accepted(&self, flags: &str, goal: Goal) -> bool {
        let Ok(job) = self.job(flags, goal) else {
            return false;
        };
        let outcome = Session::default().compile(Path::new(MAIN), &job, self);
        let failed = outcome
            .reports
            .iter()
            .any(|report| report.severity == Severity::Error);
        assert_eq!(failed, outcome.product.is_none());
        !failed
    }
}

fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(STACK_SIZE)
            .spawn_scoped(scope, work);
        thread
            .expect("there is room for a stack")
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Preprocesses the input and prints the result. Returns whether it was accepted, as the others do.
pub fn preprocess(bytes: &[u8]) -> bool {
    let input = Input(bytes);
    with_deep_stack(|| input.is_accepted("", Goal::Preprocessed))
}

/// Parses the input, mending its syntax errors. The parser gives up only after an error.
pub fn parse(bytes: &[u8]) -> bool {
    let input = Input(bytes);
    with_deep_stack(|| {
        let (mut symbols, mut sources, mut faults) = (
            Symbols::default(),
            SourceMap::default(),
            Diagnostics::default(),
        );
        let Ok(Job { options, .. }) = input.job("", Goal::Check) else {
            return false;
        };
        let mut tokens = syntax::preprocess(
            Path::new(MAIN),
            &input,
            &options,
            &mut symbols,
            &mut sources,
            &mut faults,
        );
        let has_tree = !tokens.is_cut_short
            && syntax::parse(
                &mut tokens,
                &Bump::new(),
                &mut symbols,
                &sources,
                &mut faults,
            )
            .declarations
            .is_some();
        assert!(has_tree || faults.error_count() > 0);
        faults.error_count() == 0
    })
}

/// Compiles the input as the text of a root signature, in both versions.
pub fn root_signature(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes).replace(['\n', '\r'], " ");
    let source = format!("#define main \"{text}\"\n");
    let input = Input(source.as_bytes());
    let accepts = |flags| input.is_accepted(flags, Goal::Binary);
    with_deep_stack(|| accepts("-T rootsig_1_0") | accepts("-T rootsig_1_1"))
}

/// Compiles each stage of the input for both targets, with its assembly. The IR verifier runs after every pass.
pub fn compile(bytes: &[u8]) -> bool {
    const {
        assert!(
            cfg!(debug_assertions) || cfg!(test),
            "the IR verifier needs debug assertions"
        )
    };
    let input = Input(bytes);
    let model = if input.has("model 6") { "6_8" } else { "6_5" };
    let stages = STAGES.iter().filter(|(word, ..)| input.has(word));
    let commands = stages.flat_map(|&(_, prefix, entry)| {
        let entry = if input.has("main") { "main" } else { entry };
        ["", "-spirv -fspv-target-env=vulkan1.3"]
            .map(|target| format!("-T {prefix}_{model} -E {entry} {target}"))
    });
    with_deep_stack(|| {
        commands
            .filter(|flags| input.is_accepted(flags, Goal::Assembly))
            .count()
            > 0
    })
}
