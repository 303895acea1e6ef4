//! Finds the shared library for the tests, which load it as any host does.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

/// Returns the path of the library: `$DXCOMPILER_TEST_LIBRARY`, or else a fresh debug build. Cargo
/// does not build a shared library for its package's tests.
pub fn library() -> &'static Path {
    static LIBRARY: OnceLock<PathBuf> = OnceLock::new();
    LIBRARY.get_or_init(|| match std::env::var_os("DXCOMPILER_TEST_LIBRARY") {
        Some(path) => std::path::absolute(path).unwrap(),
        None => build_library(),
    })
}

fn build_library() -> PathBuf {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let output = Command::new(env!("CARGO"))
        .args(["build", "--quiet", "--workspace", "--lib", "--target-dir"])
        .arg(target)
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    target.join(format!("debug/{DLL_PREFIX}dxcompiler{DLL_SUFFIX}"))
}
