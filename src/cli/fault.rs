//! Faults in hlslc itself: how they are reported, and how one compile's fault spares the others.
//!
//! The release build aborts on a panic, which keeps it small and quick. So nothing unwinds: the hook never returns.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::cell::Cell;
use std::ffi::OsString;
use std::sync::mpsc;
use std::{io, thread};

use super::{Status, write};
use crate::driver::STACK_SIZE;
use crate::driver::text::printable;

/// Takes the report of a fault.
type Waiter = Box<dyn FnOnce(String)>;

thread_local! {
    /// Who is waiting for this thread's result, if the process is to outlive a fault on it.
    static WAITER: Cell<Option<Waiter>> = const { Cell::new(None) };
}

pub fn install_hook() {
    std::panic::set_hook(Box::new(|panic| {
        let report = describe(panic);
        let Some(waiter) = WAITER.take() else {
            write::print_error(&report);
            Status::Internal.exit()
        };
        waiter(report);
        loop {
            thread::park();
        }
    }));
}

/// Runs `work` on a thread with room for a compile. A fault comes back as its report.
pub fn isolate<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, String> {
    let (sender, receiver) = mpsc::channel();
    let run = move || {
        let waiter = sender.clone();
        WAITER.set(Some(Box::new(move |report| _ = waiter.send(Err(report)))));
        _ = sender.send(Ok(work()));
    };
    spawn(run).map_err(no_stack)?;
    receiver.recv().expect("the thread or its hook answers")
}

/// Runs `work`, which ends the process, with room for a compile. Returns only the report of why it could not.
pub fn on_deep_stack(work: fn() -> !) -> String {
    spawn(move || work()).map_or_else(no_stack, |thread| {
        thread.join().expect("the hook never returns")
    })
}

fn spawn<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<thread::JoinHandle<T>> {
    thread::Builder::new().stack_size(STACK_SIZE).spawn(work)
}

fn no_stack(error: io::Error) -> String {
    format!(
        "error: cannot reserve a stack of {} MiB: {error}\n",
        STACK_SIZE >> 20
    )
}

fn describe(panic: &std::panic::PanicHookInfo) -> String {
    let command: Vec<String> = std::env::args_os().map(quoted).collect();
    let backtrace = Some(Backtrace::capture())
        .filter(|backtrace| backtrace.status() == BacktraceStatus::Captured);
    printable(&format!(
        "internal error: hlslc {} {panic}\nThis is a fault in hlslc, not in the shader. To reproduce it:\n  {}\n{}",
        env!("CARGO_PKG_VERSION"),
        command.join(" "),
        backtrace
            .map(|backtrace| backtrace.to_string())
            .unwrap_or_default(),
    ))
}

/// As the system's shell takes it.
fn quoted(argument: OsString) -> String {
    let text = argument.to_string_lossy();
    let is_plain =
        |c: char| c.is_alphanumeric() || "-_=./:,+@".contains(c) || std::path::is_separator(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        text.into()
    } else if cfg!(windows) {
        format!("\"{}\"", text.replace('"', "\\\""))
    } else {
        format!("'{}'", text.replace('\'', "'\\''"))
    }
}
