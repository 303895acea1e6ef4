//! Runs work on a thread with a large stack, whatever stack the host's thread has.
//!
//! The thread is started for one call, and is joined before that call returns. So the library owns
//! no thread between calls: unloading it, forking, and releasing an object under Windows' loader
//! lock are all safe. That is why no `hlslc::Compiler`, which keeps its threads, is used.
//!
//! The host's thread must touch no thread-local value that has a destructor, because glibc then
//! refuses to unmap the library. Rust's `thread::spawn` and its channels have such values.

use std::any::Any;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Condvar, Mutex, MutexGuard};

use hlslc::dxc::STACK_SIZE;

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

/// Runs `work` on a new thread, and waits for its result.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, WorkerError> {
    run_and_serve(|_| work(), |()| ())
}

/// Runs `work` on a new thread. It is given a function whose calls `serve` answers on this thread,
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

    let mut result = None;
    let on_worker = || {
        result = Some(panic::catch_unwind(AssertUnwindSafe(|| work(&ask))));
        questions.put(None);
    };
    let on_this_thread = || {
        while let Some(question) = questions.take() {
            answers.put(panic::catch_unwind(AssertUnwindSafe(|| serve(question))).ok());
        }
    };
    run_both(on_worker, on_this_thread).map_err(WorkerError::CannotStart)?;
    let result = result.expect("the worker has been joined");
    result.map_err(|payload| WorkerError::Panicked(panic_message(&*payload)))
}

fn panic_message(payload: &(dyn Any + Send)) -> String {
    match payload.downcast_ref::<&str>() {
        Some(message) => message.to_string(),
        None => payload.downcast_ref().cloned().unwrap_or_default(),
    }
}

/// A channel for two threads that take turns, so that it holds at most one message.
struct Mailbox<T> {
    message: Mutex<Option<T>>,
    arrival: Condvar,
}

impl<T> Mailbox<T> {
    fn new() -> Mailbox<T> {
        Mailbox {
            message: Mutex::new(None),
            arrival: Condvar::new(),
        }
    }

    fn put(&self, message: T) {
        *self.lock() = Some(message);
        self.arrival.notify_one();
    }

    /// Waits for a message.
    fn take(&self) -> T {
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

const NO_PANIC_UNDER_LOCK: &str = "nothing panics under this lock";

/// Runs one function on a new thread and the other on this one, and waits for both. Neither may
/// panic.
#[cfg(windows)]
fn run_both(on_worker: impl FnOnce() + Send, on_this_thread: impl FnOnce()) -> io::Result<()> {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(STACK_SIZE);
        let worker = builder.spawn_scoped(scope, on_worker)?;
        on_this_thread();
        // The end of the scope waits only for the function. This waits for the thread itself.
        _ = worker.join();
        Ok(())
    })
}

/// Runs one function on a new thread and the other on this one, and waits for both. Neither may
/// panic.
#[cfg(unix)]
fn run_both<F: FnOnce() + Send>(on_worker: F, on_this_thread: impl FnOnce()) -> io::Result<()> {
    use std::ffi::c_void;
    use std::mem::MaybeUninit;
    use std::ptr::null_mut;

    extern "C" fn start<F: FnOnce()>(function: *mut c_void) -> *mut c_void {
        reset_floating_point();
        // SAFETY: The pointer is to `function` below, which only this thread uses until the join.
        if let Some(function) = unsafe { (*function.cast::<Option<F>>()).take() } {
            function();
        }
        null_mut()
    }

    let mut function = Some(on_worker);
    let mut attributes = MaybeUninit::uninit();
    let mut worker = MaybeUninit::uninit();
    // SAFETY: The attributes are initialised before use. `function` outlives the thread.
    let error = unsafe {
        let attributes = attributes.as_mut_ptr();
        libc::pthread_attr_init(attributes);
        let mut error = libc::pthread_attr_setstacksize(attributes, STACK_SIZE);
        if error == 0 {
            let argument = (&raw mut function).cast();
            error = libc::pthread_create(worker.as_mut_ptr(), attributes, start::<F>, argument);
        }
        libc::pthread_attr_destroy(attributes);
        error
    };
    if error != 0 {
        return Err(io::Error::from_raw_os_error(error));
    }

    on_this_thread();
    // SAFETY: The thread was started, and is joined once.
    unsafe { libc::pthread_join(worker.assume_init(), null_mut()) };
    Ok(())
}

/// Restores IEEE arithmetic. Outside Windows a thread inherits its creator's modes, and many
/// engines flush denormals to zero, which would change the constants that are folded.
#[cfg(unix)]
fn reset_floating_point() {
    #[cfg(target_arch = "x86_64")]
    {
        /// Rounding to nearest, with denormals kept and every exception masked.
        const DEFAULT_MXCSR: u32 = 0x1F80;
        // SAFETY: These are the modes that Rust's code assumes.
        unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &DEFAULT_MXCSR) };
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: Zero stands for the modes that Rust's code assumes.
    unsafe {
        std::arch::asm!("msr fpcr, xzr");
    }
}
