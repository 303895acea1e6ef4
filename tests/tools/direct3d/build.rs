//! Generates Rust declarations of Direct3D 12 from vkd3d's headers, with bindgen.
//!
//! The `windows` crate's declarations would not do. On Linux they have the system's calling
//! convention, and vkd3d keeps the calling convention of Windows.

use std::env;
use std::path::PathBuf;

const HEADER: &str = "#include <vkd3d_windows.h>\n#include <vkd3d_d3d12.h>";

/// Patterns for the types to declare. bindgen adds every type that these mention.
const TYPES: [&str; 10] = [
    "ID3D10Blob",
    "ID3D12CommandQueue",
    "ID3D12DescriptorHeap",
    "ID3D12Device",
    "ID3D12Fence",
    "ID3D12GraphicsCommandList",
    "D3D12_FEATURE_DATA_.*",
    "D3D12_ROOT_SIGNATURE_DESC",
    "D3D_FEATURE_LEVEL",
    "D3D_ROOT_SIGNATURE_VERSION",
];

fn main() {
    println!("cargo::rerun-if-env-changed=HLSLC_TEST_TOOLS");
    let headers = tools_folder().join("vkd3d/root/usr/include/vkd3d");
    assert!(
        headers.is_dir(),
        "{} is missing: `tests/run` unpacks vkd3d",
        headers.display()
    );

    let bindings = bindgen::builder()
        .header_contents("direct3d.h", HEADER)
        .clang_arg(format!("-I{}", headers.display()))
        .allowlist_type(TYPES.join("|"))
        // Keep the names that the constants have in C.
        .prepend_enum_name(false)
        .derive_default(true)
        .layout_tests(false)
        .formatter(bindgen::Formatter::None)
        .generate()
        .expect("vkd3d's headers parse");

    let output_folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    bindings
        .write_to_file(output_folder.join("direct3d.rs"))
        .expect("OUT_DIR is writable");
}

/// Returns the folder in which `tests/run` puts what it installs.
fn tools_folder() -> PathBuf {
    if let Some(folder) = env::var_os("HLSLC_TEST_TOOLS") {
        return folder.into();
    }
    let home = env::home_dir().expect("there is a home folder");
    home.join(".cache/hlslc-tests")
}
