//! Finds and runs the programs that tests call: SPIRV-Tools, the two runners, and those on PATH.
//!
//! A runner is a program of `tests/tools` that executes compiled shaders on lavapipe, Mesa's
//! software Vulkan driver. The package `tests/tools/measure` includes this file too, so the file
//! uses only the standard library.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Runs a command and returns its stdout. A failure names the program and holds all it printed.
pub fn run(command: &mut Command) -> Result<String, String> {
    let name = Path::new(command.get_program()).display().to_string();
    let output = command
        .output()
        .map_err(|error| format!("cannot start {name} ({error}); `tests/run` installs it"))?;

    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{name}: {}\n{stderr}{stdout}", output.status));
    }
    Ok(stdout)
}

/// Returns whether a folder on PATH holds this program.
pub fn is_on_path(program: &str) -> bool {
    let file_name = format!("{program}{}", env::consts::EXE_SUFFIX);
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| folder.join(&file_name).is_file())
}

/// Returns a command for a program that may be one of DXC's.
///
/// Cargo puts its `target` folder on the path for shared libraries. hlslc's `libdxcompiler.so` is
/// there, and `dxc` or `dxv` would load that in place of its own. So that folder is taken off.
pub fn outside_program(name: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(name);
    let library_path = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let has_command = |folder: &Path| folder.join("hlslc").is_file();
    let others = env::split_paths(&library_path).filter(|f| !f.ancestors().any(has_command));
    let others = env::join_paths(others).expect("these folders came from a path");
    command.env("LD_LIBRARY_PATH", others);
    command
}

/// Returns a command for a program of SPIRV-Tools, such as `spirv-val`.
pub fn spirv_tool(name: &str) -> Command {
    Command::new(package_prefix().join("bin").join(name))
}

/// Returns a command for the Vulkan runner, `tests/tools/gpu`.
pub fn gpu_runner() -> Command {
    let mut command = Command::new(tools_folder().join("gpu/debug/gpu-run"));
    select_vulkan_driver(&mut command);
    command
}

/// Returns a command for the Direct3D 12 runner, `tests/tools/direct3d`, or `None` if `tests/run`
/// could not get vkd3d on this machine.
pub fn direct3d_runner() -> Option<Command> {
    let launcher = tools_folder().join("vkd3d/run");
    if !launcher.exists() {
        return None;
    }

    let mut command = Command::new(launcher);
    command.arg(tools_folder().join("gpu/debug/direct3d-run"));
    select_vulkan_driver(&mut command);
    command.env("VULKAN_LIBRARIES", package_prefix().join("lib"));
    // Without these, vkd3d does not say why it refuses a shader.
    command.env("VKD3D_DEBUG", "warn");
    command.env("VKD3D_SHADER_DEBUG", "warn");
    Some(command)
}

/// Returns the folder in which `tests/run` puts what it installs and builds.
fn tools_folder() -> PathBuf {
    if let Some(folder) = env::var_os("HLSLC_TEST_TOOLS") {
        return folder.into();
    }
    let home = env::home_dir().expect("there is a home folder");
    home.join(".cache/hlslc-tests")
}

/// Returns the root of conda-forge's packages if `tests/run` installed them, and otherwise the
/// root of the system's packages.
fn package_prefix() -> PathBuf {
    let conda = tools_folder().join("env");
    if conda.is_dir() { conda } else { "/usr".into() }
}

/// Makes a runner use lavapipe with eight lanes in a wave, so that every machine gives the same
/// results. `HLSLC_TEST_DRIVER` names the manifest of another driver to use.
fn select_vulkan_driver(command: &mut Command) {
    let manifests = env::var_os("HLSLC_TEST_DRIVER").unwrap_or_else(lavapipe_manifests);
    command.env("VK_DRIVER_FILES", manifests);
    command.env("LP_NATIVE_VECTOR_WIDTH", "256");

    // Without a cache, lavapipe compiles its own shaders for building acceleration structures in
    // every run.
    command.env("MESA_SHADER_CACHE_DIR", tools_folder().join("mesa"));
    command.env("MESA_SHADER_CACHE_MAX_SIZE", "200M");

    // Without this, the first two runs on a machine race to make a folder, and the loser crashes.
    command.env("XDG_RUNTIME_DIR", env::temp_dir());

    let loader = package_prefix().join("lib/libvulkan.so.1");
    if loader.exists() {
        command.env("VULKAN_LOADER", loader);
    }
}

/// Returns the paths of lavapipe's driver manifests, joined as `VK_DRIVER_FILES` takes them.
fn lavapipe_manifests() -> OsString {
    let mut manifests = Vec::new();
    if let Ok(entries) = fs::read_dir(package_prefix().join("share/vulkan/icd.d")) {
        for entry in entries.flatten() {
            if entry.file_name().to_string_lossy().starts_with("lvp_icd") {
                manifests.push(entry.path());
            }
        }
    }
    env::join_paths(manifests).expect("no path holds the separator")
}
