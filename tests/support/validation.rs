//! Validates a compiler's output: SPIR-V with `spirv-val`, and DXIL with Microsoft's `dxv`.
//!
//! `dxv` is optional. Without it a DXIL container is only checked for its magic number, and the
//! test in `tests/interop/dxv.rs` is reported as skipped to show that.

use std::fs;
use std::ops::Range;
use std::path::Path;

use super::tools;

/// The bytes of a DXIL container that hold the hash with which it is signed.
const CONTAINER_HASH: Range<usize> = 4..20;

/// Validates the file that a compile with these flags wrote.
pub fn validate(output: &Path, flags: &str) -> Result<(), String> {
    let flags: Vec<&str> = flags.split_whitespace().collect();
    if flags.contains(&"-spirv") {
        return validate_spirv(output, &flags);
    }

    // `dxv` takes only containers that hold a shader. A word such as `rootsig_1_1` is the profile,
    // unless it is the value of `-force-rootsig-ver`.
    let is_root_signature_alone = flags.iter().any(|flag| flag.starts_with("rootsig_"))
        && !flags.contains(&"-force-rootsig-ver");
    if is_root_signature_alone {
        return Ok(());
    }
    validate_dxil(output)
}

/// Runs `spirv-val` for the environment and the buffer layout that the compiler's flags ask for.
fn validate_spirv(module: &Path, flags: &[&str]) -> Result<(), String> {
    let last_environment = flags
        .iter()
        .rev()
        .find_map(|flag| flag.strip_prefix("-fspv-target-env="));
    // DXC and `spirv-val` spell two of the environments differently.
    let environment = match last_environment {
        None => "vulkan1.0",
        Some("vulkan1.1spirv1.4") => "vulkan1.1spv1.4",
        Some("universal1.5") => "spv1.5",
        Some(same) => same,
    };

    let is_packed =
        flags.contains(&"-fvk-use-dx-layout") || flags.contains(&"-fvk-use-scalar-layout");
    let layout = if is_packed {
        "--scalar-block-layout"
    } else {
        "--relax-block-layout"
    };

    let mut command = tools::spirv_tool("spirv-val");
    command
        .args(["--target-env", environment, layout])
        .arg(module);
    tools::run(&mut command)?;
    Ok(())
}

/// Runs `dxv`, which also signs a copy of the container, and compares the two hashes.
fn validate_dxil(path: &Path) -> Result<(), String> {
    let container = read_output(path)?;
    if !container.starts_with(b"DXBC") {
        return Err("the output is not a DXIL container".into());
    }
    if !tools::is_on_path("dxv") {
        return Ok(());
    }

    let signed_path = path.with_extension("signed");
    tools::run(
        tools::outside_program("dxv")
            .arg(path)
            .arg("-o")
            .arg(&signed_path),
    )?;
    if read_output(&signed_path)?[CONTAINER_HASH] != container[CONTAINER_HASH] {
        return Err("the hash is not the validator's".into());
    }
    Ok(())
}

fn read_output(path: &Path) -> Result<Vec<u8>, String> {
    fs::read(path).map_err(|error| format!("no output: {error}"))
}
