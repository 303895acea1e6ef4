//! Runs work on a thread with a large stack, whatever stack the host's thread has.
//!
//! No such thread may outlive the library, and the systems differ in when one can be stopped. So
//! each has a file that provides `run_both`.
//!
//! No thread may touch a thread-local value that has a destructor, because glibc then refuses to
//! unload the library. Rust's `thread::spawn` and its channels have such values. That is why the
//! threads of `hlslc::Compiler` are not used.

mod mailbox;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::any::Any;
use std::io;
use std::panic::{self, AssertUnwindSafe};

use self::mailbox::Mailbox;
#[cfg(unix)]
use self::unix::run_both;
#[cfg(windows)]
use self::windows::run_both;
use crate::com::HResult;

/// Why work gave no result.
pub enum WorkerError {
    CannotStart(io::Error),
    /// The work panicked with this message.
    Panicked(String),
}

impl WorkerError {
    pub fn status(&self) -> HResult {
        match self {
            WorkerError::CannotStart(_) => HResult::E_OUTOFMEMORY,
            WorkerError::Panicked(_) => HResult::DXC_E_GENERAL_INTERNAL_ERROR,
        }
    }

    pub fn message(&self) -> String {
        match self {
            WorkerError::CannotStart(error) => format!("cannot start a thread: {error}"),
            WorkerError::Panicked(message) => format!("internal error: {message}"),
        }
    }
}

/// Runs `work` on a worker, and waits for its result.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, WorkerError> {
    run_beside(work, || (), || ())
}

/// Runs `work` and then `after_work` on a worker, and `meanwhile` on this thread. Only `work` may
/// panic.
fn run_beside<T: Send>(
    work: impl FnOnce() -> T + Send,
    after_work: impl FnOnce() + Send,
    meanwhile: impl FnOnce(),
) -> Result<T, WorkerError> {
    let mut result = None;
    let on_worker = || {
        result = Some(panic::catch_unwind(AssertUnwindSafe(work)));
        after_work();
    };
    run_both(on_worker, meanwhile).map_err(WorkerError::CannotStart)?;
    let result = result.expect("the worker has finished");
    result.map_err(|payload| WorkerError::Panicked(panic_message(&*payload)))
}

/// Runs `work` on a worker. It is given a function whose calls `serve` answers on this thread,
/// since a host expects its callbacks on the thread that called the library.
pub fn run_and_serve<Question: Send, Answer: Send, T: Send>(
    work: impl FnOnce(&dyn Fn(Question) -> Answer) -> T + Send,
    mut serve: impl FnMut(Question) -> Answer,
) -> Result<T, WorkerError> {
    // `None` says that the work has ended, or that `serve` has panicked.
    let questions = Mailbox::<Option<Question>>::new();
    let answers = Mailbox::<Option<Answer>>::new();
    let ask = |question| {
        questions.put(Some(question));
        answers.take().expect("the host's thread answers")
    };

    let answer_all = || {
        while let Some(question) = questions.take() {
            answers.put(panic::catch_unwind(AssertUnwindSafe(|| serve(question))).ok());
        }
    };
    run_beside(|| work(&ask), || questions.put(None), answer_all)
}

fn panic_message(payload: &(dyn Any + Send)) -> String {
    match payload.downcast_ref::<&str>() {
        Some(message) => message.to_string(),
        None => payload.downcast_ref().cloned().unwrap_or_default(),
    }
}
