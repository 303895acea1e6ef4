//! The `hlslc` command: arguments, files and the terminal.
//!
//! `arguments` turns the command line into a `Command`, and this file runs it. Each command has
//! a module of its own. `outputs` writes files, and `render` shows diagnostics.

mod arguments;
#[cfg(test)]
mod book;
mod check;
mod compile;
mod completions;
mod explain;
mod layout;
mod lsp;
mod outputs;
mod panics;
mod render;
mod watch;

use std::sync::Arc;

use self::arguments::Invocation;
use self::outputs::write;
use crate::Compiler;
use crate::base::Result;
use crate::driver::{Caches, Report};

/// What a command line asks for, once it has been validated.
enum Command {
    /// Print this text: the help, a version, an explanation or a script of completions.
    Print(String),
    Compile(compile::Task),
    Batch(Vec<compile::Task>),
    Check(check::CheckArguments),
    Layout(layout::LayoutCommand),
    LanguageServer,
}

/// The process's exit code. A batch ends with the greatest of its compiles' codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    /// A shader has errors, or a file cannot be read or written.
    Failure = 1,
    /// The command line is wrong.
    Usage = 2,
    /// hlslc has panicked, or cannot start a thread.
    Internal = 70,
}

impl Status {
    fn from_success(has_succeeded: bool) -> Status {
        if has_succeeded {
            Status::Success
        } else {
            Status::Failure
        }
    }
}

/// Runs the command with the process's arguments, and ends the process.
pub fn main() -> ! {
    panics::install_hook();

    let words = std::env::args_os().skip(1).collect();
    let mut invocation = Invocation::default();
    let command = arguments::parse(words, &mut invocation);
    let style = invocation.style;
    if !invocation.request.warnings.silent {
        style.show(&invocation.warnings);
    }

    let compiler = Compiler::new();
    let fail = |status, error: Box<_>| {
        style.show(&[Report::unplaced(*error)]);
        status
    };
    let status = match command {
        Ok(command) => run(command, Arc::new(invocation), &compiler)
            .unwrap_or_else(|error| fail(Status::Failure, error)),
        Err(error) => fail(Status::Usage, error),
    };
    std::process::exit(status as i32)
}

fn run(command: Command, invocation: Arc<Invocation>, compiler: &Compiler) -> Result<Status> {
    let caches = Arc::clone(&compiler.caches);
    let result = match command {
        Command::Print(text) => return write::print(text.as_bytes()).map(|()| Status::Success),
        Command::Batch(tasks) => return compile::batch::run(tasks.into(), &invocation, compiler),
        Command::Compile(task) => compiler.workers.run(move || {
            let finished = task.run(&Caches::for_one_compile());
            invocation.style.show(&finished.reports);
            Ok(Status::from_success(finished.has_succeeded))
        }),
        Command::Check(arguments) => compiler
            .workers
            .run(move || Ok(check::run(&arguments, &invocation, &caches))),
        Command::Layout(command) => compiler
            .workers
            .run(move || command.run(&invocation, &caches)),
        Command::LanguageServer => compiler
            .workers
            .run(move || Ok(lsp::run(&invocation.request))),
    };
    result.unwrap_or_else(|error| Ok(panics::report(&error)))
}
