//! The `hlslc` command: arguments, files and the terminal.

mod arguments;
#[cfg(test)]
mod book;
mod explain;
mod flags;
mod invocation;
mod layout;
mod output;
#[cfg(test)]
mod reference;
mod render;
mod watch;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use self::invocation::{Command, Invocation};
use crate::base::Result;
use crate::base::files::Disk;
use crate::driver::{Job, Report, Session};

/// The checker and the passes recurse over trees whose depth the limits bound. Only what is touched costs memory.
const STACK_SIZE: usize = 512 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    Failure = 1,
    Usage = 2,
    /// A fault in hlslc itself.
    Internal = 70,
}

impl Status {
    /// Ends the process from any thread, without waiting for stacks and heaps to be taken down.
    fn exit(self) -> ! {
        std::process::exit(self as i32)
    }
}

/// Runs the command with the process's arguments, and ends the process.
pub fn main() -> ! {
    std::panic::set_hook(Box::new(|panic| {
        report_panic(panic);
        Status::Internal.exit()
    }));
    let run = || run(std::env::args_os().skip(1).collect()).exit();
    match std::thread::Builder::new().stack_size(STACK_SIZE).spawn(run) {
        Ok(thread) => _ = thread.join(),
        Err(error) => {
            output::print_error(&format!("error: cannot reserve a stack of {} MiB: {error}\n", STACK_SIZE >> 20))
        }
    }
    Status::Internal.exit()
}

fn report_panic(panic: &std::panic::PanicHookInfo) {
    let quoted = |argument: OsString| match argument.to_string_lossy() {
        text if text.contains(|c: char| !c.is_alphanumeric() && !"-_=./:,+@".contains(c)) => {
            format!("'{}'", text.replace('\'', "'\\''"))
        }
        text => text.into(),
    };
    let command: Vec<String> = std::env::args_os().map(quoted).collect();
    output::print_error(&render::printable(&format!(
        "internal error: hlslc {} {panic}\nThis is a fault in hlslc, not in the shader. To reproduce it:\n  {}\n",
        env!("CARGO_PKG_VERSION"),
        command.join(" "),
    )));
    let backtrace = std::backtrace::Backtrace::capture();
    if backtrace.status() == std::backtrace::BacktraceStatus::Captured {
        output::print_error(&backtrace.to_string());
    }
}

fn run(arguments: Vec<OsString>) -> Status {
    let mut invocation = Invocation::default();
    let command = arguments::parse(arguments, &mut invocation);
    let fail = |status, fault: Box<_>| {
        invocation.style.show(&[Report::unplaced(*fault)]);
        status
    };
    let result = match command {
        Ok(Command::Print(text)) => output::print(&text).map(|()| Status::Success),
        Ok(Command::Compile(path, job)) => compile(&path, &job, &invocation),
        Ok(Command::Layout(path, job, configurations)) => layout::run(&path, job, &configurations, &invocation),
        Ok(Command::Check(paths, job)) if invocation.watch => {
            watch::watch(&paths, |path| check(path, &job, &invocation), invocation.style)
        }
        Ok(Command::Check(paths, job)) => {
            Ok(paths.iter().map(|path| check(path, &job, &invocation).0).fold(Status::Success, Ord::max))
        }
        Err(fault) => return fail(Status::Usage, fault),
    };
    result.unwrap_or_else(|fault| fail(Status::Failure, fault))
}

fn compile(path: &Path, job: &Job, invocation: &Invocation) -> Result<Status> {
    // The process ends next, and gives its memory back faster than freeing it would.
    let outcome = Box::leak(Box::<Session>::default()).compile(path, job, &Disk);
    invocation.style.show(&outcome.reports);
    let Some(product) = outcome.product else { return Ok(Status::Failure) };
    let files = [(&invocation.binary_path, &product.binary[..]), (&invocation.text_path, product.text.as_bytes())];
    output::write_files(files.into_iter().filter_map(|(path, bytes)| Some((path.as_deref()?, bytes))))?;
    if invocation.text_path.is_none() {
        output::print(&product.text)?;
    }
    Ok(Status::Success)
}

/// Returns the paths that the verdict depends on too.
fn check(path: &Path, job: &Job, invocation: &Invocation) -> (Status, Vec<PathBuf>) {
    let outcome = Session::default().compile(path, job, &Disk);
    invocation.style.show(&outcome.reports);
    (if outcome.product.is_some() { Status::Success } else { Status::Failure }, outcome.paths)
}
