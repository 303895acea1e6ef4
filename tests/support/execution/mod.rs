//! Runs a shader on a software GPU, and compares its buffers with the expected values.
//!
//! A *case* is HLSL source in which directives, the lines that start with `//@`, give the inputs
//! and the expected results. `tests/cases/README.md` describes them.
//!
//! ```text
//! //@ t0 = int 7 -7
//! //@ u0 => int 3 -3
//! ```
//!
//! For each [`Platform`] and each set of flags:
//!
//! 1. Every stage of the case's pipeline is compiled and validated.
//! 2. The modules and the resources are described in a JSON file, the *job*.
//! 3. A runner, which is a program of `tests/tools`, executes the job and prints the buffers.
//! 4. Each buffer is compared with the values after its `=>`.

mod case;
mod job;
mod pipeline;
mod resource;
mod values;

use std::collections::BTreeMap;
use std::process::Command;
use std::{env, fs};

use serde_json::Value as Json;

pub use self::case::Case;
use self::case::Target;
use self::resource::RegisterClass;
use super::{Compiled, tools, try_compile};

/// A compiler target together with the API that runs its output. All of them end on lavapipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    /// SPIR-V runs on Vulkan.
    Spirv,
    /// DXIL is translated by dxil-spirv, and then runs on Vulkan.
    Dxil,
    /// DXIL runs on Direct3D 12, as vkd3d implements it. The runner takes only compute shaders.
    Direct3d,
}

impl Platform {
    /// Returns the platform's name, as it appears in the names of tests.
    pub fn name(self) -> &'static str {
        match self {
            Platform::Spirv => "spirv",
            Platform::Dxil => "dxil",
            Platform::Direct3d => "direct3d",
        }
    }

    fn target(self) -> Target {
        match self {
            Platform::Spirv => Target::Spirv,
            Platform::Dxil | Platform::Direct3d => Target::Dxil,
        }
    }

    /// Returns whether `HLSLC_TEST_TARGET` asks for the other target alone. That saves time while
    /// one back end is being changed.
    fn is_deselected(self) -> bool {
        match env::var("HLSLC_TEST_TARGET").as_deref() {
            Ok("spirv") => self.target() != Target::Spirv,
            Ok("dxil") => self.target() != Target::Dxil,
            _ => false,
        }
    }
}

/// The end of a run that did not fail.
pub enum Outcome {
    /// Every buffer holds the expected values.
    Passed,
    /// The case could not run, for the given reason.
    Skipped(String),
}

/// Runs a case on Vulkan, as SPIR-V and as DXIL. Panics if any run fails.
#[track_caller]
pub fn execute(source: &str) {
    if let Err(failure) = try_execute(source) {
        panic!("{failure}");
    }
}

/// Does what [`execute`] does, but returns a failure as text.
pub fn try_execute(source: &str) -> Result<(), String> {
    let case = Case::parse(source)?;
    for platform in case.platforms() {
        // The caller has no way to report a skipped run, and Direct3D is optional.
        if platform == Platform::Direct3d || platform.is_deselected() {
            continue;
        }
        if let Outcome::Skipped(reason) = case.run(platform)? {
            return Err(format!("the case did not run on {platform:?}: {reason}"));
        }
    }
    Ok(())
}

impl Case {
    /// Returns the platforms on which the case is meant to run.
    pub fn platforms(&self) -> Vec<Platform> {
        let mut platforms = Vec::new();
        if self.targets.contains(&Target::Spirv) {
            platforms.push(Platform::Spirv);
        }
        if self.targets.contains(&Target::Dxil) {
            platforms.push(Platform::Dxil);
            // vkd3d does not load shader model 6.9.
            if self.pipeline.is_compute() && self.model != "6_9" {
                platforms.push(Platform::Direct3d);
            }
        }
        platforms
    }

    /// Runs the case on one platform, with each of its sets of flags.
    pub fn run(&self, platform: Platform) -> Result<Outcome, String> {
        if platform.is_deselected() {
            return Ok(Outcome::Skipped(
                "HLSLC_TEST_TARGET names the other target".into(),
            ));
        }
        for flags in self.flag_sets(platform.target()) {
            let outcome = match platform {
                Platform::Dxil if self.has_long_vectors => self.run_once_scalarized(&flags)?,
                Platform::Spirv | Platform::Dxil => self.run_once(&flags, tools::gpu_runner())?,
                Platform::Direct3d => self.run_once_on_direct3d(&flags)?,
            };
            if let Outcome::Skipped(_) = outcome {
                return Ok(outcome);
            }
        }
        Ok(Outcome::Passed)
    }

    /// Returns the compiler's flags for each run on a target.
    fn flag_sets(&self, target: Target) -> Vec<String> {
        let mut sets = Vec::new();
        for own_flags in &self.flags {
            match target {
                Target::Dxil => sets.push(without_vulkan_flags(own_flags)),
                Target::Spirv => {
                    for version in &self.vulkan_versions {
                        sets.push(format!("{} {own_flags}", self.vulkan_flags(version)));
                    }
                }
            }
        }
        sets
    }

    /// Returns the flags that make SPIR-V agree with the job about bindings and layout.
    fn vulkan_flags(&self, version: &str) -> String {
        let mut flags = format!("-spirv -fspv-target-env=vulkan{version}");
        // The two targets share the bytes of their buffers, so they must lay them out alike.
        if self.targets.contains(&Target::Dxil) {
            flags += " -fvk-use-dx-layout";
        }
        for class in RegisterClass::ALL {
            flags += &format!(" -fvk-{}-shift {} 0", class.letter(), class.binding_shift());
        }
        flags
    }

    fn run_once_on_direct3d(&self, flags: &str) -> Result<Outcome, String> {
        let Some(runner) = tools::direct3d_runner() else {
            return Ok(Outcome::Skipped("vkd3d is not installed".into()));
        };
        match (self.run_once(flags, runner), &self.vkd3d_bug) {
            (Err(_), Some(bug)) => Ok(Outcome::Skipped(bug.clone())),
            (result, _) => result,
        }
    }

    /// Compiles the case with one set of flags, runs it, and checks its buffers.
    fn run_once(&self, flags: &str, runner: Command) -> Result<Outcome, String> {
        self.run_modules(&self.compile_stages(flags)?, flags, runner)
    }

    /// Runs a compute case that has long vectors. It is compiled as a library, and DXC's linker
    /// turns its vectors into scalars when it makes a shader of model 6.8 from that.
    fn run_once_scalarized(&self, flags: &str) -> Result<Outcome, String> {
        // The case must also be a valid shader as it is.
        self.compile_stages(flags)?;
        if !tools::is_on_path("dxc") {
            let reason = "long vectors run only through DXC's linker, and dxc is not on PATH";
            return Ok(Outcome::Skipped(reason.into()));
        }
        let library = try_compile(&self.source, &format!("-T lib_6_9 {flags}"))?;
        // The linker's own passes can make code that the validator refuses, such as a `select` of
        // `undef`. The library has been validated.
        let shader = library.link_with_dxc("-T cs_6_8 -E main -Vd")?;
        self.run_modules(&[shader], flags, tools::gpu_runner())
    }

    /// Runs the modules that `flags` gave, and checks the buffers.
    fn run_modules(
        &self,
        modules: &[Compiled],
        flags: &str,
        mut runner: Command,
    ) -> Result<Outcome, String> {
        let job_path = modules[0].folder().join("job.json");
        let job = job::describe(self, modules);
        fs::write(&job_path, job.to_string()).expect("a temporary file can be written");

        let printed = tools::run(runner.arg(job_path))
            .map_err(|failure| format!("with {flags}: {failure}"))?;

        // The runner's last line holds the buffers, or a string that says why it cannot run the
        // job.
        let last_line = printed.lines().last().unwrap_or_default();
        let buffers = match serde_json::from_str(last_line).expect("the runner prints JSON") {
            Json::String(reason) => return Ok(Outcome::Skipped(reason)),
            buffers => serde_json::from_value(buffers).expect("the runner prints buffers"),
        };
        self.check_buffers(&buffers)
            .map_err(|difference| format!("with {flags}:\n{difference}"))?;
        Ok(Outcome::Passed)
    }

    /// Compiles a module for each stage, or one library for all the stages of ray tracing.
    fn compile_stages(&self, flags: &str) -> Result<Vec<Compiled>, String> {
        let model = &self.model;
        if self.pipeline.is_ray_tracing() {
            let library = try_compile(&self.source, &format!("-T lib_{model} {flags}"))?;
            return Ok(vec![library]);
        }

        let mut modules = Vec::new();
        for stage in self.pipeline.stages() {
            let flags = format!(
                "-T {}_{model} -E {} {flags}",
                stage.profile_prefix, stage.entry
            );
            modules.push(try_compile(&self.source, &flags)?);
        }
        Ok(modules)
    }

    /// Compares the runner's output with the expected values. Under each resource's name, the
    /// output has a hexadecimal string for each element of the resource's array.
    fn check_buffers(&self, buffers: &BTreeMap<String, Vec<String>>) -> Result<(), String> {
        for (name, expected_elements) in self.expectations() {
            for (index, expected) in expected_elements.iter().enumerate() {
                let actual = values::from_hex(&buffers[&name][index]);
                if let Err(difference) = expected.check(&actual) {
                    return Err(match expected_elements.len() {
                        1 => format!("{name} {difference}"),
                        _ => format!("{name}[{index}] {difference}"),
                    });
                }
            }
        }
        Ok(())
    }
}

fn without_vulkan_flags(flags: &str) -> String {
    let shared: Vec<&str> = flags
        .split_whitespace()
        .filter(|flag| !flag.starts_with("-fvk-") && !flag.starts_with("-fspv-"))
        .collect();
    shared.join(" ")
}
