//! Outside Windows a worker is kept for the next call, because starting one takes nearly as long as
//! a small compile. The idle workers are stopped when the library is unloaded.

use std::ffi::c_void;
use std::mem::{self, MaybeUninit};
use std::ptr::{self, null_mut};
use std::sync::{Arc, Mutex, MutexGuard, Once};
use std::{io, process};

use hlslc::dxc::STACK_SIZE;

use super::mailbox::Mailbox;

/// A function that a worker is to call once.
type Work<'w> = &'w mut (dyn FnMut() + Send);

struct Worker {
    thread: libc::pthread_t,
    mail: Arc<Mail>,
    /// The process that has the thread. A child of `fork` inherits this record, but no thread.
    process: u32,
}

// SAFETY: A thread's handle may be used by any thread. On some systems it is a pointer.
unsafe impl Send for Worker {}

/// What a worker shares with the thread that uses it.
struct Mail {
    /// `None` tells the worker to end.
    work: Mailbox<Option<Work<'static>>>,
    done: Mailbox<()>,
}

/// Runs one function on a worker and the other on this thread, and waits for both. Neither may
/// panic.
pub fn run_both(on_worker: impl FnOnce() + Send, on_this_thread: impl FnOnce()) -> io::Result<()> {
    let idle_worker = idle_workers().pop();
    let worker = match idle_worker {
        Some(worker) => worker,
        None => Worker::start()?,
    };

    let mut on_worker = Some(on_worker);
    let mut work = || on_worker.take().expect("work is done once")();
    // SAFETY: The worker has stopped using the function when it says that it is done, and nothing
    // leaves this frame before that.
    let work = unsafe { mem::transmute::<Work<'_>, Work<'static>>(&mut work) };
    worker.mail.work.put(Some(work));
    on_this_thread();
    worker.mail.done.take();

    idle_workers().push(worker);
    Ok(())
}

fn idle_workers() -> MutexGuard<'static, Vec<Worker>> {
    static IDLE: Mutex<Vec<Worker>> = Mutex::new(Vec::new());
    let mut idle = IDLE.lock().expect("nothing panics under this lock");
    let process = process::id();
    idle.retain(|worker| worker.process == process);
    idle
}

impl Worker {
    fn start() -> io::Result<Worker> {
        static REGISTERED: Once = Once::new();
        // SAFETY: The C runtime calls the function when it unloads this library, or at the end of
        // the process.
        REGISTERED.call_once(|| _ = unsafe { libc::atexit(stop_idle_workers) });

        let mail = Arc::new(Mail {
            work: Mailbox::new(),
            done: Mailbox::new(),
        });
        let mut attributes = MaybeUninit::uninit();
        let mut thread = MaybeUninit::uninit();
        // SAFETY: The attributes are initialised before use. The worker keeps the mail until its
        // thread has been joined.
        let error = unsafe {
            let attributes = attributes.as_mut_ptr();
            libc::pthread_attr_init(attributes);
            let mut error = libc::pthread_attr_setstacksize(attributes, STACK_SIZE);
            if error == 0 {
                let argument = ptr::from_ref(&*mail).cast_mut().cast();
                error = libc::pthread_create(thread.as_mut_ptr(), attributes, serve, argument);
            }
            libc::pthread_attr_destroy(attributes);
            error
        };
        if error != 0 {
            return Err(io::Error::from_raw_os_error(error));
        }
        Ok(Worker {
            // SAFETY: The thread has been created.
            thread: unsafe { thread.assume_init() },
            mail,
            process: process::id(),
        })
    }
}

/// The function of a worker's thread.
extern "C" fn serve(mail: *mut c_void) -> *mut c_void {
    reset_floating_point();
    // SAFETY: `Worker::start` passes mail that outlives the thread.
    let mail = unsafe { &*mail.cast::<Mail>() };
    while let Some(work) = mail.work.take() {
        work();
        mail.done.put(());
    }
    null_mut()
}

extern "C" fn stop_idle_workers() {
    let workers = mem::take(&mut *idle_workers());
    for worker in workers {
        worker.mail.work.put(None);
        // SAFETY: The thread belongs to this process, and is joined once.
        unsafe { libc::pthread_join(worker.thread, null_mut()) };
    }
}

/// Restores IEEE arithmetic. A thread inherits its creator's modes, and many
/// engines flush denormals to zero, which would change the constants that are folded.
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
