//! Compares what one shader does when hlslc compiles it with what it does when the peer does.
//!
//! The two compilers order floating-point arithmetic differently, and some shaders magnify the last
//! bit of a value. So a difference alone does not show a bug. The steps are:
//!
//! 1. Compile with both compilers, translate any DXIL to SPIR-V, and find the shader's interface.
//! 2. For each seed, run both modules on the same inputs, and compare every writable word.
//! 3. If words differ by more than the tolerance, run the peer's module again on nudged inputs, in
//!    which each float has moved a little. A word that this changes is decided by rounding, and is
//!    excused. Any other word is a real difference.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use anyhow::{Context, Result};
use measure::compiles::{Compile, Target};
use measure::job::Shader;
use measure::{load_as_spirv, run, tools};

use crate::inputs::Inputs;
use crate::interface::{Interface, Stage};
use crate::results::{self, ResultWord};
use crate::values::{SEED_COUNT, ValueGenerator};
use crate::{dxc_listing, raster, reflection, vulkan};

/// How many times the peer's module runs again on nudged inputs.
const NUDGED_RUNS: u64 = 4;

/// The result of comparing one shader, from the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Verdict {
    /// Every bit is the same.
    Identical,
    /// Some floats differ, within the tolerance.
    Near,
    /// Some words differ by more, but the peer's own words do too when its inputs are nudged.
    Unstable,
    /// The results agree, but nothing that the shader writes depends on the inputs.
    Idle,
    /// The peer's module cannot be made or run.
    Skipped,
    /// hlslc's module cannot be made or run.
    Failed,
    /// Some words differ, and rounding does not explain it.
    Different,
}

/// A verdict, with a line of text that supports it.
pub struct Outcome {
    pub verdict: Verdict,
    pub detail: String,
}

/// The programs that are compared. Both take DXC's flags.
pub struct Compilers {
    pub ours: PathBuf,
    pub peer: PathBuf,
}

/// The context that marks an error as hlslc's, and not the peer's or this tool's.
#[derive(Debug)]
pub struct HlslcFailure;

impl fmt::Display for HlslcFailure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("with hlslc")
    }
}

/// One shader as both compilers made it, in SPIR-V.
pub struct Comparison {
    stage: Stage,
    /// Everything that either module reads or writes.
    interface: Interface,
    /// The shader that feeds a pixel shader. Both modules run after the same one.
    vertex_shader: Option<Shader>,
    peer: Shader,
    ours: Shader,
}

impl Comparison {
    /// Compiles the shader with both compilers, into files in `folder`.
    pub fn prepare(
        compile: &Compile,
        stage: Stage,
        compilers: &Compilers,
        folder: &Path,
    ) -> Result<Comparison> {
        let mut interface = Interface::default();

        let peer_path = folder.join("peer.spv");
        let listing_path = folder.join("peer.txt");
        let mut peer_command = compile.command(&compilers.peer, &peer_path);
        run(peer_command.arg("-Fc").arg(&listing_path))?;
        let peer = load_shader(&peer_path, stage, &mut interface)?;

        let our_path = folder.join("ours.spv");
        run(&mut compile.command(&compilers.ours, &our_path)).context(HlslcFailure)?;
        let ours = load_shader(&our_path, stage, &mut interface).context(HlslcFailure)?;

        if compile.target() == Target::Dxil {
            dxc_listing::restore_buffers(&mut interface, &fs::read_to_string(listing_path)?);
        }
        let vertex_shader = match stage {
            Stage::Compute => None,
            Stage::Pixel => Some(compile_vertex_shader(&interface, &compilers.peer, folder)?),
        };
        Ok(Comparison {
            stage,
            interface,
            vertex_shader,
            peer,
            ours,
        })
    }

    /// Runs both modules with each seed, and stops at the first seed that shows a real difference.
    pub fn run(&self) -> Result<Outcome> {
        let mut verdict = Verdict::Identical;
        let mut peer_runs = Vec::new();
        let mut total_written = 0;
        let mut total_unstable = 0;

        for seed in 0..SEED_COUNT {
            let inputs = self.make_inputs(seed, None);
            let theirs = self.execute(&self.peer, &inputs)?;
            let ours = self.execute(&self.ours, &inputs).context(HlslcFailure)?;
            let written = theirs.iter().filter(|word| word.is_written()).count();

            // Find the indices of the words that differ by more than the tolerance.
            let mut differing = Vec::new();
            for (index, their_word) in theirs.iter().enumerate() {
                if !their_word.is_near(ours[index]) {
                    differing.push(index);
                    verdict = Verdict::Unstable;
                } else if !their_word.is_identical(ours[index]) {
                    verdict = verdict.max(Verdict::Near);
                }
            }
            total_unstable += differing.len();

            self.excuse_unstable_words(&mut differing, seed, &theirs)?;
            if let Some(&first) = differing.first() {
                let detail = format!(
                    "seed {seed}: {} of {written} words; {} is {}, not {}",
                    differing.len(),
                    results::describe_index(&inputs, first),
                    ours[first],
                    theirs[first]
                );
                return Ok(Outcome {
                    verdict: Verdict::Different,
                    detail,
                });
            }
            total_written += written;
            peer_runs.push(theirs);
        }

        if !results::vary_between(&peer_runs) {
            verdict = Verdict::Idle;
        }
        Ok(Outcome {
            verdict,
            detail: format!("{total_written} words written, {total_unstable} unstable"),
        })
    }

    /// Removes from `differing` the index of each word that changes in the peer's own results when
    /// the inputs are nudged. `theirs` holds the peer's results without a nudge.
    fn excuse_unstable_words(
        &self,
        differing: &mut Vec<usize>,
        seed: usize,
        theirs: &[ResultWord],
    ) -> Result<()> {
        for nudge_seed in 0..NUDGED_RUNS {
            if differing.is_empty() {
                break;
            }
            let nudged = self.execute(&self.peer, &self.make_inputs(seed, Some(nudge_seed)))?;
            differing.retain(|&index| theirs[index].is_near(nudged[index]));
        }
        Ok(())
    }

    fn make_inputs(&self, seed: usize, nudge_seed: Option<u64>) -> Inputs {
        let values = ValueGenerator::new(&self.interface, seed, nudge_seed);
        Inputs::new(&self.interface, self.stage, values)
    }

    /// Runs one module with the Vulkan runner, and returns every word that it could write.
    fn execute(&self, shader: &Shader, inputs: &Inputs) -> Result<Vec<ResultWord>> {
        let mut job = inputs.job.clone();
        if let Some(vertex_shader) = &self.vertex_shader {
            job.shaders.push(vertex_shader.clone());
        }
        job.shaders.push(shader.clone());
        let job_path = Path::new(&shader.path).with_extension("json");
        fs::write(&job_path, serde_json::to_vec(&job)?)?;

        let mut runner = tools::gpu_runner();
        // With one thread, lavapipe runs groups in order, so a race has the same result each time.
        runner.env("LP_NUM_THREADS", "1");
        // LLVM's optimiser would take most of the time.
        runner.env("GALLIVM_PERF", "nopt");
        let printed = run(runner.arg(job_path))?;

        let contents = serde_json::from_str(printed.lines().last().unwrap_or_default())?;
        Ok(results::collect_words(inputs, &contents))
    }
}

/// Reads a compiler's output, and adds what it uses to `interface`.
fn load_shader(path: &Path, stage: Stage, interface: &mut Interface) -> Result<Shader> {
    let module = load_as_spirv(path)?;
    reflection::add_module(interface, &module)?;

    // The operands of `OpEntryPoint` start with the execution model, the function and the name.
    let entry_point = module.entry_points.first().context("no entry point")?;
    let name = entry_point.operands[2].unwrap_literal_string();
    let vk_stage = match stage {
        Stage::Compute => vulkan::STAGE_COMPUTE,
        Stage::Pixel => vulkan::STAGE_FRAGMENT,
    };
    Ok(describe_shader(path, vk_stage, name))
}

/// Compiles a vertex shader that gives a pixel shader all its inputs.
fn compile_vertex_shader(interface: &Interface, compiler: &Path, folder: &Path) -> Result<Shader> {
    let source_path = folder.join("vertex.hlsl");
    let module_path = folder.join("vertex.spv");
    fs::write(&source_path, raster::vertex_shader_source(interface))?;

    let mut command = Command::new(compiler);
    command.args(["-spirv", "-T", "vs_6_0", "-Fo"]);
    run(command.arg(&module_path).arg(&source_path))?;
    Ok(describe_shader(&module_path, vulkan::STAGE_VERTEX, "main"))
}

fn describe_shader(path: &Path, vk_stage: u32, entry: &str) -> Shader {
    Shader {
        path: path.display().to_string(),
        stage: vk_stage,
        entry: entry.into(),
        constants: Vec::new(),
    }
}
