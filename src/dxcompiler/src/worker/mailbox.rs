//! Passes messages between the host's thread and a worker. Rust's own channels would give the
//! host's thread a thread-local value with a destructor.

use std::sync::{Condvar, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

/// How long a thread looks for a message before it sleeps. To wake a thread on an idle core can
/// take a tenth of this, and the answer to an include, or a small compile, comes sooner.
const POLLING_TIME: Duration = Duration::from_micros(500);

const NO_PANIC_UNDER_LOCK: &str = "nothing panics under this lock";

/// A channel for two threads that take turns, so that it holds at most one message.
pub struct Mailbox<T> {
    message: Mutex<Option<T>>,
    arrival: Condvar,
}

impl<T> Mailbox<T> {
    pub fn new() -> Mailbox<T> {
        Mailbox {
            message: Mutex::new(None),
            arrival: Condvar::new(),
        }
    }

    pub fn put(&self, message: T) {
        *self.lock() = Some(message);
        self.arrival.notify_one();
    }

    /// Waits for a message.
    pub fn take(&self) -> T {
        let start = Instant::now();
        while start.elapsed() < POLLING_TIME {
            if let Some(message) = self.lock().take() {
                return message;
            }
            // On a busy machine the core goes to a thread that has work.
            thread::yield_now();
        }

        let mut slot = self.lock();
        loop {
            if let Some(message) = slot.take() {
                return message;
            }
            slot = self.arrival.wait(slot).expect(NO_PANIC_UNDER_LOCK);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Option<T>> {
        self.message.lock().expect(NO_PANIC_UNDER_LOCK)
    }
}
