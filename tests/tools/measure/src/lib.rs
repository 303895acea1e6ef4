//! What this package's programs share: the list of compiles for a folder of shaders,
//! and the means to read a compiler's output and to start the Vulkan runner.

pub mod chart;
pub mod compiles;
#[path = "../../gpu/src/job.rs"]
pub mod job;
#[path = "../../../support/language_client.rs"]
pub mod language_client;
#[path = "../../../support/tools.rs"]
pub mod tools;

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, anyhow};
use rspirv::dr::Module;

/// The first bytes of a DXIL container.
const CONTAINER_MAGIC: &[u8] = b"DXBC";

/// Runs a command and returns its stdout. The error for a failure holds all that it printed.
pub fn run(command: &mut Command) -> Result<String> {
    tools::run(command).map_err(|failure| anyhow!(failure))
}

/// Reads a compiler's output as SPIR-V. DXIL is first translated by dxil-spirv, and the translation
/// replaces the file.
pub fn load_as_spirv(path: &Path) -> Result<Module> {
    if fs::read(path)?.starts_with(CONTAINER_MAGIC) {
        run(tools::gpu_runner().arg("--translate").args([path, path]))?;
    }
    rspirv::dr::load_bytes(fs::read(path)?).map_err(|error| anyhow!("unreadable SPIR-V: {error}"))
}
