//! Makes Rust declarations from vkd3d's headers. The `windows` crate's would not do: on Linux they have the system's
//! calling convention, and vkd3d keeps that of Windows.

use std::env;
use std::path::PathBuf;

fn main() {
    println!("cargo::rerun-if-env-changed=HLSLC_TEST_TOOLS");
    let default = || {
        env::home_dir()
            .expect("a home folder")
            .join(".cache/hlslc-tests")
    };
    let tools = env::var_os("HLSLC_TEST_TOOLS").map_or_else(default, PathBuf::from);
    let headers = tools.join("vkd3d/root/usr/include/vkd3d");
    assert!(
        headers.is_dir(),
        "{} is missing: `tests/run` unpacks vkd3d",
        headers.display()
    );

    let bindings = bindgen::builder()
        .header_contents("direct3d.h", "#include <vkd3d_windows.h>\n#include <vkd3d_d3d12.h>")
        .clang_arg(format!("-I{}", headers.display()))
        .allowlist_type("ID3D12Device|ID3D12GraphicsCommandList|ID3D12CommandQueue|ID3D12Fence|ID3D12DescriptorHeap")
        .allowlist_type(
            "ID3D10Blob|D3D12_(FEATURE_DATA_.*|ROOT_SIGNATURE_DESC)|D3D_(ROOT_SIGNATURE_VERSION|FEATURE_LEVEL)",
        )
        .prepend_enum_name(false)
        .derive_default(true)
        .layout_tests(false)
        .formatter(bindgen::Formatter::None)
        .generate()
        .expect("vkd3d's headers parse");
    let output = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it")).join("direct3d.rs");
    bindings.write_to_file(output).expect("a writable folder");
}
