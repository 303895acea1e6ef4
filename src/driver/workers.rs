//! The threads on which compiles run.
//!
//! The checker and the passes recurse over trees, and a tree may be deeper than an ordinary
//! thread's stack allows. So each compile runs on a worker with a large stack. A worker is started
//! when there is work and none is idle, and it is kept for the next compile.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, MutexGuard};
use std::{fmt, io, thread};

/// The size of a worker's stack. It holds the deepest recursion that `base::limits` allows, even in
/// a build without optimisation. Only the pages that a compile touches cost memory.
pub const STACK_SIZE: usize = 128 << 20;

/// A pool of threads with room for a compile. Dropping it ends the idle ones.
#[derive(Debug, Default)]
pub struct Workers {
    idle: Mutex<Vec<Worker>>,
}

#[derive(Debug)]
struct Worker {
    /// The thread runs what it is sent here, and ends when the channel is closed.
    inbox: Sender<Box<dyn FnOnce() + Send>>,
    thread: thread::JoinHandle<()>,
}

/// Why a worker gave no result.
#[derive(Debug)]
pub enum WorkerError {
    /// The system refused to start a thread.
    CannotStart(io::Error),
    /// The work panicked with this message, which means a bug in hlslc.
    Panicked(String),
}

/// Work that a worker has been given, and whose result has not been taken yet. If this is dropped
/// without a wait, the worker finishes the work and then ends.
#[must_use = "the worker returns to its pool only in `wait`"]
pub struct Running<'w, T> {
    pool: &'w Workers,
    worker: Worker,
    result: Receiver<thread::Result<T>>,
}

impl Workers {
    /// Runs `work` on a worker, and waits for its result.
    pub fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, WorkerError> {
        self.start(work)?.wait()
    }

    /// Starts `work` on a worker, and returns at once.
    pub fn start<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<Running<'_, T>, WorkerError> {
        let idle_worker = self.idle().pop();
        let worker = match idle_worker {
            Some(worker) => worker,
            None => Worker::spawn().map_err(WorkerError::CannotStart)?,
        };
        let (sender, result) = mpsc::channel();
        // The work owns all that it changes, so nothing half-changed outlives a panic.
        let task = move || {
            let outcome = panic::catch_unwind(AssertUnwindSafe(work));
            // This fails only if nobody waits for the result any more.
            _ = sender.send(outcome);
        };
        let sent = worker.inbox.send(Box::new(task));
        sent.expect("a worker runs until its inbox is closed");
        Ok(Running {
            pool: self,
            worker,
            result,
        })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.idle.lock().expect("nothing panics under this lock")
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        for Worker { inbox, thread } in self.idle().drain(..) {
            drop(inbox);
            _ = thread.join();
        }
    }
}

impl Worker {
    fn spawn() -> io::Result<Worker> {
        let (inbox, tasks) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
        let thread = thread::Builder::new()
            .name("hlslc".into())
            .stack_size(STACK_SIZE)
            .spawn(move || {
                for task in tasks {
                    task();
                }
            })?;
        Ok(Worker { inbox, thread })
    }
}

impl<T> Running<'_, T> {
    /// Waits for the work to end, and gives the worker back to its pool.
    pub fn wait(self) -> Result<T, WorkerError> {
        let result = self.result.recv().expect("a worker always answers");
        self.pool.idle().push(self.worker);
        result.map_err(|payload| WorkerError::Panicked(panic_message(&*payload)))
    }
}

/// The text of a panic that has been caught.
pub fn panic_message(payload: &(dyn Any + Send)) -> String {
    if let Some(message) = payload.downcast_ref::<String>() {
        message.clone()
    } else if let Some(message) = payload.downcast_ref::<&str>() {
        message.to_string()
    } else {
        "a panic".into()
    }
}

impl fmt::Display for WorkerError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            WorkerError::CannotStart(error) => {
                let size = STACK_SIZE >> 20;
                write!(
                    f,
                    "cannot start a thread with a stack of {size} MiB: {error}"
                )
            }
            WorkerError::Panicked(message) => f.write_str(message),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_is_used_again_even_after_a_panic() {
        let workers = Workers::default();
        let thread_id = || thread::current().id();
        let first = workers.run(thread_id).unwrap();
        let panicked = workers.run::<()>(|| panic!("on purpose"));
        assert_eq!(panicked.unwrap_err().to_string(), "on purpose");
        assert_eq!(workers.run(thread_id).unwrap(), first);
    }

    #[test]
    fn work_that_overlaps_gets_a_worker_each() {
        let workers = Workers::default();
        let (sender, receiver) = mpsc::channel();
        let waiting = workers.start(move || receiver.recv()).unwrap();
        workers.run(move || sender.send(7)).unwrap().unwrap();
        assert_eq!(waiting.wait().unwrap(), Ok(7));
    }
}
