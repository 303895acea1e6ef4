//! The `hlslc` command: arguments, files and the terminal.

mod arguments;
mod batch;
#[cfg(test)]
mod book;
mod collisions;
mod compile;
mod completions;
mod depfile;
mod destination;
mod explain;
mod fault;
mod flags;
mod header;
mod invocation;
mod layout;
mod outputs;
mod permute;
#[cfg(test)]
mod reference;
mod render;
mod watch;
mod write;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use self::invocation::{Command, Invocation};
use crate::base::files::Disk;
use crate::driver::{Job, Report, Session};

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
    fault::install_hook();
    // Windows' shells leave `*.hlsl` for the program to expand. Elsewhere these are the arguments as they came.
    let report = fault::on_deep_stack(|| run(wild::args_os().skip(1).collect()).exit());
    write::print_error(&report);
    Status::Internal.exit()
}

/// What is leaked here lasts until the process ends, which gives memory back faster than freeing it would.
fn run(arguments: Vec<OsString>) -> Status {
    let invocation = Box::leak(Box::<Invocation>::default());
    let command = arguments::parse(arguments, invocation);
    let invocation = &*invocation;
    let fail = |status, fault: Box<_>| {
        invocation.style.show(&[Report::unplaced(*fault)]);
        status
    };
    if !invocation.request.warnings.silent {
        invocation.style.show(&invocation.warnings);
    }
    let result = match command {
        Ok(Command::Print(text)) => write::print(text.as_bytes()).map(|()| Status::Success),
        Ok(Command::Compile(task)) => {
            let finished = task.run(invocation, Box::leak(Box::default()), &Disk);
            invocation.style.show(&finished.reports);
            Ok(if finished.succeeded {
                Status::Success
            } else {
                Status::Failure
            })
        }
        Ok(Command::Batch(tasks)) => batch::run(tasks.leak(), invocation),
        Ok(Command::Layout(path, job, configurations)) => {
            layout::run(&path, *job, &configurations, invocation)
        }
        Ok(Command::Check(paths, job)) if invocation.watch => watch::watch(
            &paths,
            |path| check(path, &job, invocation),
            invocation.style,
        ),
        Ok(Command::Check(paths, job)) => Ok(paths
            .iter()
            .map(|path| check(path, &job, invocation).0)
            .fold(Status::Success, Ord::max)),
        Err(fault) => return fail(Status::Usage, fault),
    };
    result.unwrap_or_else(|fault| fail(Status::Failure, fault))
}

/// Returns the paths that the verdict depends on too.
fn check(path: &Path, job: &Job, invocation: &Invocation) -> (Status, Vec<PathBuf>) {
    let outcome = Session::default().compile(path, job, &Disk);
    invocation.style.show(&outcome.reports);
    (
        if outcome.product.is_some() {
            Status::Success
        } else {
            Status::Failure
        },
        outcome.paths,
    )
}
