//! The library's public face: the [`Compiler`], and what it takes and gives.

pub mod dxc;
mod files;
mod options;
mod results;

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use self::files::CallerFiles;
pub(crate) use self::files::normalised;
pub use self::options::Options;
pub use self::results::{Diagnostic, Error, ErrorKind, Location, Output};
use crate::driver::{self, Caches, Workers};

/// A compiler that is kept and asked again. Any number of threads may use one at once.
///
/// Each compile runs on one of the compiler's own threads, whose stack is large enough for any
/// shader. Those threads are started when they are first needed, and end when the compiler is
/// dropped.
///
/// The compiles share work: common headers are checked once, and so is a file with many entry
/// points, and permutations whose tokens are equal are compiled once. That changes only the time.
/// Every include is read again for each compile, and what a compile gives never depends on the
/// compiles before it. The caches keep at most about 144 MiB.
///
/// ```
/// use hlslc::{Compiler, Options, Target};
///
/// let compiler = Compiler::new();
/// let source = "float4 main() : SV_Target { return GREY; }";
/// for grey in [0.25, 0.5] {
///     let options = Options::new(Target::Dxil).define("GREY", grey);
///     let output = compiler.compile("grey.hlsl", source, &options, |path| std::fs::read(path))?;
///     assert!(output.binary.starts_with(b"DXBC"));
/// }
/// # Ok::<(), hlslc::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Compiler {
    pub(crate) workers: Workers,
    pub(crate) caches: Arc<Caches>,
}

impl Compiler {
    /// Makes a compiler. It starts no thread until the first compile.
    pub fn new() -> Compiler {
        Compiler::default()
    }

    /// Compiles `source`, which is UTF-8 unless a byte-order mark says otherwise. `name` is its
    /// path in messages.
    ///
    /// `include` is asked for each path at which an `#include` might be: beside the files that are
    /// open, and then in each [`include_dir`](Options::include_dir). It answers
    /// [`io::ErrorKind::NotFound`] to go on to the next. The paths have `.` and `..` resolved as
    /// far as their text allows. It runs on the calling thread, and nothing else reads a source.
    ///
    /// # Bugs in hlslc
    ///
    /// A panic in the compiler comes back as [`ErrorKind::Internal`], after the program's panic
    /// hook has seen it. Under `panic = "abort"`, which WebAssembly always has, Rust cannot catch
    /// one.
    pub fn compile(
        &self,
        name: impl AsRef<Path>,
        source: impl AsRef<[u8]>,
        options: &Options,
        mut include: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Output, Error> {
        let input = Input {
            name: name.as_ref().to_owned(),
            source: source.as_ref().to_owned(),
            options: options.clone(),
        };
        let caches = Arc::clone(&self.caches);
        self.run(
            move |include| input.compile(include, &caches),
            &mut |path: PathBuf| include(&path),
        )?
    }

    /// Frees the memory that earlier compiles have left for later ones.
    pub fn clear_caches(&self) {
        self.caches.clear();
    }

    /// Runs `work` on a worker, while this thread answers its requests for files with `read`.
    fn run<Request: Send + 'static, T: Send + 'static>(
        &self,
        work: impl FnOnce(&dyn Fn(Request) -> io::Result<Vec<u8>>) -> T + Send + 'static,
        read: &mut dyn FnMut(Request) -> io::Result<Vec<u8>>,
    ) -> Result<T, Error> {
        if cfg!(target_family = "wasm") {
            // WebAssembly has no threads, so the compile uses the caller's stack.
            let read = RefCell::new(read);
            return Ok(work(&|request| read.borrow_mut()(request)));
        }

        let (ask, requests) = mpsc::channel();
        let (answer, answers) = mpsc::channel();
        let work = move || {
            work(&|request| {
                _ = ask.send(request);
                answers.recv().map_err(io::Error::other)?
            })
        };
        let running = self.workers.start(work).map_err(Error::internal)?;
        // The loop ends when the work does, which drops `ask`.
        for request in requests {
            _ = answer.send(read(request));
        }
        running.wait().map_err(Error::internal)
    }
}

/// Compiles one source with a new [`Compiler`]. See [`Compiler::compile`].
pub fn compile(
    name: impl AsRef<Path>,
    source: impl AsRef<[u8]>,
    options: &Options,
    include: impl FnMut(&Path) -> io::Result<Vec<u8>>,
) -> Result<Output, Error> {
    Compiler::new().compile(name, source, options, include)
}

/// The arguments of a compile, owned so that they can be sent to a worker.
struct Input {
    name: PathBuf,
    source: Vec<u8>,
    options: Options,
}

impl Input {
    fn compile(
        &self,
        include: &dyn Fn(PathBuf) -> io::Result<Vec<u8>>,
        caches: &Caches,
    ) -> Result<Output, Error> {
        let files = CallerFiles {
            name: &self.name,
            source: &self.source,
            include,
        };
        let outcome = self.options.request().and_then(|mut request| {
            driver::compile(
                &self.name,
                &mut request,
                &files,
                caches,
                driver::emit_binary,
            )
        });
        Output::from_outcome(outcome.map_err(|error| Error::in_options(*error))?)
    }
}
