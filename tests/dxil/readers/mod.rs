//! Readers for what the DXIL back end writes: its assembly, and the parts of its containers. They
//! follow Direct3D's formats and share no code with the compiler.

mod assembly;
pub mod numbers;
mod pipeline_state;
mod runtime_data;
mod signature;

pub use self::assembly::Assembly;
pub use self::pipeline_state::PipelineState;
pub use self::runtime_data::RuntimeData;
pub use self::signature::Signature;

/// Reads the string that starts at `offset` and ends at a zero byte.
fn string_at(bytes: &[u8], offset: u32) -> &str {
    std::ffi::CStr::from_bytes_until_nul(&bytes[offset as usize..])
        .expect("a zero byte ends the string")
        .to_str()
        .expect("the string is UTF-8")
}
