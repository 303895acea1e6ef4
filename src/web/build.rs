//! Gives the WebAssembly module a larger stack than the linker's 1 MiB.

/// The checker and the passes recurse. The browser has a limit of its own on the depth of calls.
const STACK_SIZE: usize = 32 << 20;

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg-cdylib=-zstack-size={STACK_SIZE}");
    }
}
