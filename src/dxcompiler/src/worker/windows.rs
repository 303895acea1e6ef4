//! On Windows a worker is started for one call, and is joined before that call returns.
//!
//! A thread cannot end while the loader's lock is held, as it is when a library is unloaded. So a
//! worker that was kept could never be stopped safely.

use std::{io, thread};

use hlslc::dxc::STACK_SIZE;

/// Runs one function on a worker and the other on this thread, and waits for both. Neither may
/// panic.
pub fn run_both(on_worker: impl FnOnce() + Send, on_this_thread: impl FnOnce()) -> io::Result<()> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_SIZE);
        let worker = builder.spawn_scoped(scope, on_worker)?;
        on_this_thread();
        // The end of the scope waits only for the function. This waits for the thread itself.
        _ = worker.join();
        Ok(())
    })
}
