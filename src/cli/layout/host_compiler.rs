//! Runs the user's C++ compiler for `hlslc layout --check-host`.
//!
//! As in Make, `CXX` names the compiler and `CXXFLAGS` has its flags. It also gets the `-I` and
//! `-D` of the command line, since a header that both sides share needs the same ones.

use std::ffi::OsString;
use std::path::{self, Path};
use std::process::Command;
use std::{env, fs, io};

use crate::base::{Diagnostic, Result};
use crate::driver::flags::usage_error;
use crate::layout::{FileLayouts, HostCheck};
use crate::target::Options;

/// The compiler to use if `CXX` is not set.
const DEFAULT_COMPILER: &str = if cfg!(windows) { "cl" } else { "c++" };

/// The most lines of a failed compiler's messages that are passed on.
const MOST_MESSAGE_LINES: usize = 20;

/// The flags that the two families of compilers spell differently.
struct Dialect {
    /// Includes a file before the source. The path is the next argument.
    force_include: &'static str,
    /// Names the object file. The path is joined to it.
    object_file: &'static str,
}

const GCC: Dialect = Dialect {
    force_include: "-include",
    object_file: "-o",
};

const MSVC: Dialect = Dialect {
    force_include: "-FI",
    object_file: "-Fo",
};

/// Compares the structs of `header` with the files' buffers. Returns the report, and whether they
/// match.
pub fn check(header: &Path, files: &[FileLayouts], options: &Options) -> Result<(String, bool)> {
    let compiler = HostCompiler::new(header, options)?;
    let folder = tempfile::tempdir().map_err(no_scratch_space)?;
    let source = folder.path().join("check.cpp");
    let object = folder.path().join("check.o");

    fs::write(&source, "\n").map_err(no_scratch_space)?;
    let preprocessed = compiler.run(&["-E".into(), source.clone().into()])?;
    let check = HostCheck::new(files, &String::from_utf8_lossy(&preprocessed));

    fs::write(&source, check.source()).map_err(no_scratch_space)?;
    let mut names_object = OsString::from(compiler.dialect.object_file);
    names_object.push(&object);
    compiler.run(&["-c".into(), source.into(), names_object])?;

    let object = fs::read(object).unwrap_or_default();
    check.verdict(&object).ok_or_else(|| {
        let error = usage_error("the C++ compiler has made no plain object file");
        error
            .help("take link-time optimisation out of `CXXFLAGS`")
            .into()
    })
}

fn no_scratch_space(error: io::Error) -> Diagnostic {
    usage_error(format!("cannot write a temporary file: {}", error.kind()))
}

/// A C++ compiler, with the arguments that each of its runs has.
struct HostCompiler<'h> {
    program: String,
    arguments: Vec<OsString>,
    dialect: Dialect,
    header: &'h Path,
}

impl<'h> HostCompiler<'h> {
    fn new(header: &'h Path, options: &Options) -> Result<HostCompiler<'h>> {
        let absolute_header = fs::metadata(header)
            .and_then(|_| path::absolute(header))
            .map_err(|error| {
                usage_error(format!(
                    "cannot read `{}`: {}",
                    header.display(),
                    error.kind()
                ))
            })?;

        // `CXX` may be a path with spaces in it, or a command such as `ccache g++`.
        let command = env::var("CXX").unwrap_or_default();
        let mut words: Vec<&str> = command.split_whitespace().collect();
        if Path::new(&command).is_file() {
            words = vec![&command];
        } else if words.is_empty() {
            words.push(DEFAULT_COMPILER);
        }
        let is_msvc = |word: &&str| {
            let name = Path::new(word).file_stem().unwrap_or_default();
            name.eq_ignore_ascii_case("cl") || name.eq_ignore_ascii_case("clang-cl")
        };
        let dialect = if words.iter().any(is_msvc) { MSVC } else { GCC };

        let flags = env::var("CXXFLAGS").unwrap_or_default();
        let given = words[1..].iter().copied().chain(flags.split_whitespace());
        let mut arguments: Vec<OsString> = given.map(OsString::from).collect();
        for folder in &options.include_dirs {
            arguments.extend(["-I".into(), folder.into()]);
        }
        for (name, value) in &options.defines {
            arguments.push(format!("-D{name}={value}").into());
        }
        // `offsetof` draws a warning in a derived struct, which `-Werror` must not make an error.
        arguments.push("-w".into());
        arguments.extend([dialect.force_include.into(), absolute_header.into()]);

        Ok(HostCompiler {
            program: words[0].into(),
            arguments,
            dialect,
            header,
        })
    }

    /// Runs the compiler with some more arguments, and returns its standard output.
    fn run(&self, arguments: &[OsString]) -> Result<Vec<u8>> {
        let program = &self.program;
        let mut command = Command::new(program);
        let output = command.args(&self.arguments).args(arguments).output();
        let output = output.map_err(|error| {
            let reason = match error.kind() {
                io::ErrorKind::NotFound => "there is no such program".into(),
                kind => kind.to_string(),
            };
            usage_error(format!("cannot run `{program}`: {reason}"))
                .help("name your C++ compiler in the variable `CXX`")
        })?;
        if output.status.success() {
            return Ok(output.stdout);
        }

        // MSVC writes its errors to standard output, unless that has the preprocessed text.
        let messages = [output.stderr, output.stdout];
        let messages = messages.iter().find(|text| !text.is_empty());
        let messages = String::from_utf8_lossy(messages.map_or(&[], Vec::as_slice));
        let header = self.header.display();
        let mut error = usage_error(format!("`{program}` cannot compile `{header}`"));
        for line in messages.lines().take(MOST_MESSAGE_LINES) {
            error = error.note(line);
        }
        let help = "give it the flags that the header needs in the variable `CXXFLAGS`";
        Err(error.help(help).into())
    }
}
