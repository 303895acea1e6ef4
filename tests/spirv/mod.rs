//! The SPIR-V back end: what its modules declare, as `spirv-dis` shows it.

mod bindings;
mod code;
mod control_flow;
mod descriptor_heaps;
mod flags;
mod geometry;
mod inline_spirv;
mod interface;
mod layouts;
mod mesh;
mod rays;
mod tessellation;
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

/// Returns a pixel shader whose `body` may use the vectors `a` and `b` and the scalar `s`.
fn pixel_shader(declarations: &str, body: &str) -> String {
    format!(
        "{declarations}
        float4 main(float4 a : A, float4 b : B, float s : S) : SV_Target {{
            {body}
        }}"
    )
}
