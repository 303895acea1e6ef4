//! Finds and runs the validators and the GPU runner.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Where `tests/run` puts what it installs and builds.
fn folder() -> PathBuf {
    let default = || {
        env::home_dir()
            .expect("a home folder")
            .join(".cache/hlslc-tests")
    };
    env::var_os("HLSLC_TEST_TOOLS").map_or_else(default, PathBuf::from)
}

/// conda-forge's packages if `tests/run` installed them, and otherwise the system's.
fn prefix() -> PathBuf {
    Some(folder().join("env"))
        .filter(|conda| conda.is_dir())
        .unwrap_or_else(|| "/usr".into())
}

pub fn spirv_tool(name: &str) -> Command {
    Command::new(prefix().join("bin").join(name))
}

/// What the command prints, or why it failed.
pub fn run(command: &mut Command) -> Result<String, String> {
    let name = Path::new(command.get_program()).display().to_string();
    let output = command
        .output()
        .map_err(|error| format!("cannot start {name} ({error}); `tests/run` installs it"))?;
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    if output.status.success() {
        return Ok(printed);
    }
    Err(format!(
        "{name}: {}\n{}{printed}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    ))
}

/// Validates a module for the environment and the layout that `flags` ask for.
pub fn validate(module: &Path, flags: &str) -> Result<(), String> {
    let flags: Vec<&str> = flags.split_whitespace().collect();
    if !flags.contains(&"-spirv") {
        // The validator takes only containers that hold a shader.
        return if flags.iter().any(|flag| flag.starts_with("rootsig_"))
            && !flags.contains(&"-force-rootsig-ver")
        {
            Ok(())
        } else {
            validate_dxil(module)
        };
    }
    let environment = match flags
        .iter()
        .rev()
        .find_map(|flag| flag.strip_prefix("-fspv-target-env="))
    {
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
    run(spirv_tool("spirv-val")
        .args(["--target-env", environment, layout])
        .arg(module))
    .map(drop)
}

fn validate_dxil(container: &Path) -> Result<(), String> {
    let read = |path| fs::read(path).map_err(|error| format!("no output: {error}"));
    let ours = read(container)?;
    if !ours.starts_with(b"DXBC") {
        return Err("the output is not a DXIL container".into());
    }
    // `tests/run` says so in its closing lines when there is no validator.
    if !env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join("dxv").is_file())
    {
        return Ok(());
    }
    let signed = container.with_extension("signed");
    run(Command::new("dxv").arg(container).arg("-o").arg(&signed))?;
    if read(&signed)?[4..20] == ours[4..20] {
        Ok(())
    } else {
        Err("the hash is not the validator's".into())
    }
}

/// The runner for Vulkan.
pub fn gpu_runner() -> Command {
    on_lavapipe(Command::new(folder().join("gpu/debug/gpu-run")))
}

/// The runner for Direct3D 12, if `tests/run` could get vkd3d on this machine.
pub fn direct3d_runner() -> Option<Command> {
    let launcher = Some(folder().join("vkd3d/run")).filter(|launcher| launcher.exists())?;
    let mut command = on_lavapipe(Command::new(launcher));
    command
        .arg(folder().join("gpu/debug/direct3d-run"))
        .env("VULKAN_LIBRARIES", prefix().join("lib"));
    // Without these, vkd3d does not say why it refuses a shader.
    command
        .env("VKD3D_DEBUG", "warn")
        .env("VKD3D_SHADER_DEBUG", "warn");
    Some(command)
}

/// Holds a runner to lavapipe with eight lanes in a wave, so that every machine gives the same answers.
/// `HLSLC_TEST_DRIVER` names another driver's manifest.
fn on_lavapipe(mut command: Command) -> Command {
    let drivers = fs::read_dir(prefix().join("share/vulkan/icd.d"))
        .into_iter()
        .flatten()
        .flatten();
    let lavapipe =
        drivers.filter(|entry| entry.file_name().to_string_lossy().starts_with("lvp_icd"));
    let lavapipe = env::join_paths(lavapipe.map(|entry| entry.path())).expect("plain paths");
    command.env(
        "VK_DRIVER_FILES",
        env::var_os("HLSLC_TEST_DRIVER").unwrap_or(lavapipe),
    );
    command.env("LP_NATIVE_VECTOR_WIDTH", "256");
    // Without a cache, lavapipe compiles its own shaders for building scenes in every run.
    command
        .env("MESA_SHADER_CACHE_DIR", folder().join("mesa"))
        .env("MESA_SHADER_CACHE_MAX_SIZE", "200M");
    // Without this, two first runs on a machine race to make a folder, and the one that loses crashes.
    command.env("XDG_RUNTIME_DIR", env::temp_dir());
    let loader = prefix().join("lib/libvulkan.so.1");
    if loader.exists() {
        command.env("VULKAN_LOADER", loader);
    }
    command
}
