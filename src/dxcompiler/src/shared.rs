//! The one `hlslc::Compiler` of the process, whose caches every compile uses.
//!
//! Many engines make a compiler object for each shader, so the caches cannot belong to an object.
//! They are freed when the library is unloaded.

use std::sync::OnceLock;

static COMPILER: OnceLock<hlslc::Compiler> = OnceLock::new();

/// Returns the compiler. Its own threads must not be used, since they would outlive the library.
pub fn compiler() -> &'static hlslc::Compiler {
    COMPILER.get_or_init(|| {
        // SAFETY: The C runtime calls the function when it unloads this library, or at the end of
        // the process. If it cannot be registered, the caches are only never freed.
        unsafe { libc::atexit(free_caches) };
        hlslc::Compiler::new()
    })
}

extern "C" fn free_caches() {
    if let Some(compiler) = COMPILER.get() {
        compiler.clear_caches();
    }
}
