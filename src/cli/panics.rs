//! Tells the user of a bug in hlslc itself, with the command that reproduces it.
//!
//! A panic ends only the compile in which it happens, so the rest of a batch is still built.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::ffi::OsString;
use std::panic::PanicHookInfo;

use super::Status;
use super::outputs::write;
use crate::driver::WorkerError;
use crate::driver::reports::text::printable;

/// Replaces Rust's message for a panic with one for the user of a compiler.
pub fn install_hook() {
    std::panic::set_hook(Box::new(|panic| {
        write::print_error(&describe(panic));
        // Outside a worker nothing would catch the panic, and Rust's own exit code is 101.
        if std::thread::current().name() == Some("main") {
            std::process::exit(Status::Internal as i32);
        }
    }));
}

/// Reports why a worker gave no result, and returns the status for that.
pub fn report(error: &WorkerError) -> Status {
    match error {
        WorkerError::CannotStart(_) => write::print_error(&format!("error: {error}\n")),
        // The hook has printed it.
        WorkerError::Panicked(_) => {}
    }
    Status::Internal
}

fn describe(panic: &PanicHookInfo) -> String {
    let version = env!("CARGO_PKG_VERSION");
    let command: Vec<String> = std::env::args_os().map(shell_quoted).collect();
    let mut text = format!("internal error: hlslc {version} {panic}\n");
    text += "This is a bug in hlslc, not in the shader. To reproduce it:\n";
    text += &format!("  {}\n", command.join(" "));

    // There is a backtrace only if `RUST_BACKTRACE` asks for one.
    let backtrace = Backtrace::capture();
    if backtrace.status() == BacktraceStatus::Captured {
        text += &backtrace.to_string();
    }
    printable(&text)
}

/// Quotes an argument, if it needs that, for the system's shell.
fn shell_quoted(argument: OsString) -> String {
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
