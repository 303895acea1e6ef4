//! What `compare` and `benchmark` share: the compiles that a folder stands for, and the way to the GPU runner.

pub mod compiles;
#[path = "../../gpu/src/job.rs"]
pub mod job;
#[path = "../../../support/tools.rs"]
pub mod tools;

use std::path::Path;

use anyhow::{Result, anyhow};
use rspirv::dr::Module;

/// Reads a compiler's output as SPIR-V. DXIL is translated by dxil-spirv, and the translation replaces the file.
pub fn load_as_spirv(path: &Path) -> Result<Module> {
    if std::fs::read(path)?.starts_with(b"DXBC") {
        tools::run(tools::gpu_runner().arg("--translate").args([path, path]))
            .map_err(|failure| anyhow!(failure))?;
    }
    rspirv::dr::load_bytes(std::fs::read(path)?)
        .map_err(|error| anyhow!("unreadable SPIR-V: {error}"))
}
