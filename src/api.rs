//! The library's public face: [`compile`] and what it takes and gives.

use std::path::{Component, Path, PathBuf};
use std::{fmt, io};

use crate::base::files::FileSystem;
use crate::driver::flags::{self, table, usage};
use crate::driver::{Goal, Pdb, Report, Request, Session, Severity};
use crate::reflection::Reflection;
use crate::target::{DebugLevel, Extras, Target};

/// How to compile. What is not named is found from the shader, as by `hlslc FILE -o OUTPUT`.
///
/// Nothing is checked until [`compile`], which reports a mistake as [`ErrorKind::Options`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    flags: Vec<std::ffi::OsString>,
}

impl Options {
    /// DXC's defaults for `target`.
    pub fn new(target: Target) -> Options {
        Options { flags: Vec::new() }.flags((target == Target::Spirv).then_some("-spirv"))
    }

    /// The stage and the shader model, such as `ps_6_0`.
    pub fn profile(self, profile: &str) -> Options {
        self.flags(["-T", profile])
    }

    /// The entry point's name.
    pub fn entry(self, name: &str) -> Options {
        self.flags(["-E", name])
    }

    /// Defines a macro.
    pub fn define(self, name: &str, value: impl fmt::Display) -> Options {
        self.flags(["-D", &format!("{name}={value}")])
    }

    /// Adds a folder to those in which includes are sought.
    pub fn include_dir(mut self, folder: impl AsRef<Path>) -> Options {
        self.flags.extend(["-I".into(), folder.as_ref().into()]);
        self
    }

    /// Adds flags as the command takes them, one word each: `["-HV", "2018", "-Zi"]`.
    ///
    /// Those that name an output or concern the terminal belong to the command alone.
    pub fn flags(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Options {
        self.flags
            .extend(words.into_iter().map(|word| word.as_ref().into()));
        self
    }

    fn request(&self) -> crate::base::Result<Request> {
        let known: Vec<_> = table::all().map(|flag| &flag.usage).collect();
        let flags::Arguments { given, words } = flags::split(self.flags.clone(), &known)?;
        if let Some(word) = words.into_iter().next() {
            let not_a_flag = || usage(format!("`{}` is not a flag", word.text.display()));
            return Err(word.unknown_flag.unwrap_or_else(not_a_flag).into());
        }
        let mut request = Request {
            infers_entry: true,
            ..Request::default()
        };
        given
            .into_iter()
            .try_for_each(|given| request.apply(given))?;
        request.options.extras = Extras::REFLECTION;
        request
            .options
            .extras
            .set(Extras::PDB, request.options.debug.level != DebugLevel::None);
        Ok(request)
    }
}

/// What a compile made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// A signed DXIL container, or SPIR-V in little-endian words.
    pub binary: Vec<u8>,
    /// Its bindings, layouts, inputs and outputs. A root signature alone has none of them.
    pub reflection: Reflection,
    /// The debug information of DXIL, under `-Zi` or `-Zs`.
    pub pdb: Option<Pdb>,
    /// In source order.
    pub warnings: Vec<Diagnostic>,
}

/// Why a compile made nothing. It displays as its diagnostics, one after another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Error {
    /// Whose fault it is.
    pub kind: ErrorKind,
    /// At least one error, and any warnings, in source order.
    pub diagnostics: Vec<Diagnostic>,
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The shader has errors, or an include cannot be read.
    Shader,
    /// The [`Options`] are wrong.
    Options,
    /// hlslc broke one of its own rules, or could not start its thread.
    Internal,
}

/// An error or a warning. It displays as `file:line:column: error: message`, with a line for each note.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the compile.
    pub severity: Severity,
    /// An error's code such as `E0300`, or a warning's flag such as `-Wconversion`.
    pub code: Option<String>,
    /// What is wrong, in one line.
    pub message: String,
    /// Where, if it has a place in a file.
    pub location: Option<Location>,
    text: String,
}

/// A range of a file. Lines and columns count from 1, columns in characters, and the end is exclusive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file's name, after any `#line`.
    pub file: String,
    /// The first line.
    pub line: usize,
    /// The first column.
    pub column: usize,
    /// The last line.
    pub end_line: usize,
    /// The column after the last.
    pub end_column: usize,
}

impl Diagnostic {
    fn new(report: Report) -> Diagnostic {
        let text = report.to_string();
        let location = report.location.map(|at| Location {
            file: at.file,
            line: at.line as usize,
            column: at.column,
            end_line: at.end_line as usize,
            end_column: at.end_column,
        });
        Diagnostic {
            severity: report.severity,
            code: report.code,
            message: report.message,
            location,
            text,
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.text.trim_end())
    }
}

#[cfg(not(target_family = "wasm"))]
impl Error {
    fn internal(message: String) -> Error {
        let report = Report {
            severity: Severity::Error,
            ..Report::note(format!("internal error: {message}"))
        };
        Error {
            kind: ErrorKind::Internal,
            diagnostics: vec![Diagnostic::new(report)],
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(
            self.diagnostics
                .iter()
                .map(|diagnostic| &diagnostic.text[..])
                .collect::<String>()
                .trim_end(),
        )
    }
}

impl std::error::Error for Error {}

/// Compiles `source`, which is UTF-8 unless a byte-order mark says otherwise. `name` is its path in messages.
///
/// `include` is asked for each path at which an `#include` might be: beside the files that are open, and then in each
/// [`include_dir`](Options::include_dir). It answers [`io::ErrorKind::NotFound`] to go on to the next. The paths have
/// `.` and `..` resolved as far as their text allows. It runs on the calling thread, and nothing else reads a file.
///
/// # Faults in hlslc
///
/// The compile runs on a thread of its own, with a large stack, and a panic there comes back as
/// [`ErrorKind::Internal`]. The program's panic hook sees it first. Under `panic = "abort"`, which WebAssembly always
/// has, Rust cannot catch one.
pub fn compile(
    name: impl AsRef<Path>,
    source: impl AsRef<[u8]>,
    options: &Options,
    mut include: impl FnMut(&Path) -> io::Result<Vec<u8>>,
) -> Result<Output, Error> {
    let (name, source) = (name.as_ref(), source.as_ref());
    isolate(
        &|include| {
            run(
                &Files {
                    name,
                    source,
                    include,
                },
                options,
            )
        },
        &mut include,
    )
}

fn run(files: &Files, options: &Options) -> Result<Output, Error> {
    let outcome = options.request().and_then(|mut request| {
        request.compile(&mut Session::default(), files.name, Goal::Binary, files)
    });
    let outcome = outcome.map_err(|fault| Error {
        kind: ErrorKind::Options,
        diagnostics: vec![Diagnostic::new(Report::unplaced(*fault))],
    })?;
    let diagnostics = outcome.reports.into_iter().map(Diagnostic::new).collect();
    match outcome.product {
        Some(product) => Ok(Output {
            binary: product.binary,
            reflection: product.reflection.unwrap_or_default(),
            pdb: product.pdb,
            warnings: diagnostics,
        }),
        None => Err(Error {
            kind: ErrorKind::Shader,
            diagnostics,
        }),
    }
}

type Read<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;
type Include<'a> = &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>;

/// Runs `work` on a thread with room for a compile, while this one answers its requests for files.
#[cfg(not(target_family = "wasm"))]
fn isolate(
    work: &(dyn Fn(Read) -> Result<Output, Error> + Sync),
    include: Include,
) -> Result<Output, Error> {
    use std::sync::mpsc;
    std::thread::scope(|scope| {
        let ((ask, questions), (answer, answers)) = (mpsc::channel(), mpsc::channel());
        let read = move |path: &Path| {
            _ = ask.send(path.to_owned());
            answers.recv().map_err(io::Error::other)?
        };
        let thread = std::thread::Builder::new()
            .name("hlslc".into())
            .stack_size(crate::driver::STACK_SIZE);
        let thread = thread.spawn_scoped(scope, move || work(&read));
        let thread =
            thread.map_err(|error| Error::internal(format!("cannot start a thread: {error}")))?;
        questions
            .iter()
            .for_each(|path| _ = answer.send(include(&path)));
        thread.join().unwrap_or_else(|panic| {
            let text = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            Err(Error::internal(text.unwrap_or("a panic").into()))
        })
    })
}

/// WebAssembly has no threads.
#[cfg(target_family = "wasm")]
fn isolate(
    work: &(dyn Fn(Read) -> Result<Output, Error> + Sync),
    include: Include,
) -> Result<Output, Error> {
    let include = std::cell::RefCell::new(include);
    work(&|path| include.borrow_mut()(path))
}

struct Files<'a> {
    name: &'a Path,
    source: &'a [u8],
    include: Read<'a>,
}

impl FileSystem for Files<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if self.same_file(path, self.name) {
            Ok(self.source.into())
        } else {
            (self.include)(&normalised(path))
        }
    }

    fn same_file(&self, first: &Path, second: &Path) -> bool {
        normalised(first) == normalised(second)
    }
}

fn normalised(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        match part {
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(part),
        }
    }
    normal
}
