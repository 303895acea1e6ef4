//! The SPIR-V back end: what its modules declare, as `spirv-dis` shows it.

mod bindings;
mod code;
mod flags;
mod interface;
mod layouts;
mod primitives;
mod rays;
mod vulkan_only;

use crate::support;

/// Asserts that a shader is refused for SPIR-V, with `message` and a place in the source.
#[track_caller]
fn assert_refused(source: &str, flags: &str, message: &str) {
    let printed = support::refusal(source, &format!("-spirv {flags}"));
    assert!(
        printed.contains(message) && printed.contains("shader.hlsl:"),
        "expected `{message}` at a line:\n{printed}"
    );
}
