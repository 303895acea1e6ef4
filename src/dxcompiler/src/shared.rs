//! The one `hlslc::Compiler` of the process, whose caches every compile uses.
//!
//! Many engines make a compiler object for each shader, so the caches cannot belong to an object.
//! They are freed when the library is unloaded.

use std::sync::{Arc, Mutex, MutexGuard};

use hlslc::Compiler;

/// Returns the compiler. Its own threads must not be used, since they would outlive the library.
pub fn compiler() -> Arc<Compiler> {
    let mut slot = slot();
    let compiler = slot.get_or_insert_with(|| {
        // SAFETY: The C runtime calls the function when it unloads this library, or at the end of
        // the process. If it cannot be registered, the caches are only never freed.
        unsafe { libc::atexit(drop_compiler) };
        Arc::default()
    });
    Arc::clone(compiler)
}

extern "C" fn drop_compiler() {
    *slot() = None;
}

fn slot() -> MutexGuard<'static, Option<Arc<Compiler>>> {
    static COMPILER: Mutex<Option<Arc<Compiler>>> = Mutex::new(None);
    COMPILER.lock().expect("nothing panics under this lock")
}
