//! Runs DXC's output and hlslc's on the same seeded inputs, and compares what they write.
//! `book/src/testing.md` has the method.

mod inputs;
mod interface;
mod listing;
mod results;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, anyhow};
use measure::compiles::{self, Compile};
use measure::job::{Job, Shader};
use measure::{load_as_spirv, tools};
use tempfile::TempDir;

use crate::inputs::{Inputs, SEEDS};
use crate::interface::Interface;
use crate::results::Word;

const USAGE: &str = "\
usage: compare FOLDER [OPTIONS]
  --peer PATH       dxc, if it is not on PATH
  --keep            Leave each shader's modules and jobs in a temporary folder";

/// How often the peer runs again on nudged inputs, to find the words that rounding decides.
const NUDGES: u64 = 4;

/// From the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
enum Verdict {
    /// Every bit is the same.
    Identical,
    /// Some floats differ, within the tolerance.
    Near,
    /// Some words differ by more, and the peer's own do too when its inputs are nudged.
    Unstable,
    /// They agree, but nothing that is written depends on the inputs.
    Idle,
    /// The peer's output cannot be made or run.
    Skipped,
    /// Ours cannot be made or run.
    Failed,
    Different,
}

struct Compilers {
    ours: PathBuf,
    peer: PathBuf,
}

fn main() -> Result<ExitCode> {
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains(["-h", "--help"]) {
        println!("{USAGE}\n  {}", compiles::USAGE);
        return Ok(ExitCode::SUCCESS);
    }
    let ours = compiles::program(&mut arguments, "--compiler", "hlslc")?;
    let compilers = Compilers {
        ours,
        peer: compiles::program(&mut arguments, "--peer", "dxc")?,
    };
    let keeps = arguments.contains("--keep");
    let mut totals: BTreeMap<(&str, Verdict), usize> = BTreeMap::new();
    for mut compile in compiles::from_arguments(arguments)? {
        separate_register_classes(&mut compile);
        let Some(stage @ ("cs" | "ps")) = compile.value("-T").and_then(|profile| profile.get(..2))
        else {
            continue;
        };
        let mut folder = TempDir::new()?;
        folder.disable_cleanup(keeps);
        let outcome = Trial::new(&compile, &compilers, folder.path(), stage == "ps")
            .and_then(|trial| trial.judge());
        let (verdict, detail) = outcome.unwrap_or_else(|error| {
            let verdict = if error.is::<OurFault>() {
                Verdict::Failed
            } else {
                Verdict::Skipped
            };
            (
                verdict,
                format!("{error:#}")
                    .split_whitespace()
                    .take(40)
                    .collect::<Vec<_>>()
                    .join(" "),
            )
        });
        let kept = if keeps {
            format!(" ({})", folder.path().display())
        } else {
            String::new()
        };
        println!(
            "{:9} {:6} {stage} {} {}: {detail}{kept}",
            format!("{verdict:?}"),
            compile.target(),
            compile.file(),
            compile.entry()
        );
        *totals.entry((compile.target(), verdict)).or_default() += 1;
    }
    totals
        .iter()
        .for_each(|((target, verdict), count)| println!("{target}: {count} {verdict:?}"));
    let agrees = totals.keys().any(|key| key.1 < Verdict::Idle)
        && totals.keys().all(|key| key.1 < Verdict::Failed);
    Ok(if agrees {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// Without shifts, `t0` and `u0` have the same binding in Vulkan.
fn separate_register_classes(compile: &mut Compile) {
    if compile.target() == "SPIR-V"
        && !compile
            .arguments
            .iter()
            .any(|argument| argument.ends_with("-shift"))
    {
        let shifts = "-fvk-t-shift 100 all -fvk-u-shift 200 all -fvk-s-shift 300 all";
        compile
            .arguments
            .splice(..0, shifts.split(' ').map(String::from));
    }
}

/// Marks an error as hlslc's, and not the peer's or the tool's.
#[derive(Debug)]
struct OurFault;

impl std::fmt::Display for OurFault {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("with hlslc")
    }
}

fn run(command: &mut Command) -> Result<String> {
    tools::run(command).map_err(|failure| anyhow!(failure))
}

/// One shader as both compilers made it. DXIL has been translated.
struct Trial {
    interface: Interface,
    vertex: Option<Shader>,
    peer: Shader,
    ours: Shader,
}

impl Trial {
    fn new(
        compile: &Compile,
        compilers: &Compilers,
        folder: &Path,
        is_pixel: bool,
    ) -> Result<Self> {
        let mut interface = Interface::default();
        let mut load = |path: PathBuf| -> Result<Shader> {
            let module = load_as_spirv(&path)?;
            interface.add(&module)?;
            let entry = module
                .entry_points
                .first()
                .context("no entry point")?
                .operands[2]
                .unwrap_literal_string();
            Ok(shader(&path, if is_pixel { 0x10 } else { 0x20 }, entry))
        };
        let [peer, ours, listing, source, vertex] = [
            "peer.spv",
            "ours.spv",
            "peer.txt",
            "vertex.hlsl",
            "vertex.spv",
        ]
        .map(|name| folder.join(name));
        run(compile
            .command(&compilers.peer, &peer)
            .arg("-Fc")
            .arg(&listing))?;
        let peer = load(peer)?;
        let ours = run(&mut compile.command(&compilers.ours, &ours))
            .and_then(|_| load(ours))
            .context(OurFault)?;
        if compile.target() == "DXIL" {
            listing::restore(&mut interface, &fs::read_to_string(listing)?);
        }
        if is_pixel {
            fs::write(&source, inputs::vertex_shader(&interface))?;
            run(Command::new(&compilers.peer)
                .args(["-spirv", "-T", "vs_6_0", "-Fo"])
                .args([&vertex, &source]))?;
        }
        Ok(Trial {
            interface,
            vertex: is_pixel.then(|| shader(&vertex, 0x1, "main")),
            peer,
            ours,
        })
    }

    fn inputs(&self, seed: usize, nudge: Option<u64>) -> Inputs {
        Inputs::new(&self.interface, self.vertex.is_some(), seed, nudge)
    }

    fn execute(&self, shader: &Shader, inputs: &Inputs) -> Result<Vec<Word>> {
        let job = Job {
            shaders: self.vertex.iter().chain([shader]).cloned().collect(),
            ..inputs.job.clone()
        };
        let path = Path::new(&shader.path).with_extension("json");
        fs::write(&path, serde_json::to_vec(&job)?)?;
        // With one thread, groups run in order and races repeat. LLVM's optimiser would take most of the time.
        let printed = run(tools::gpu_runner()
            .env("LP_NUM_THREADS", "1")
            .env("GALLIVM_PERF", "nopt")
            .arg(path))?;
        Ok(results::words(
            inputs,
            &serde_json::from_str(printed.lines().last().unwrap_or_default())?,
        ))
    }

    fn judge(&self) -> Result<(Verdict, String)> {
        let (mut verdict, mut runs) = (Verdict::Identical, Vec::<Vec<Word>>::new());
        let (mut written, mut unstable, mut depends) = (0, 0, false);
        for seed in 0..SEEDS.len() {
            let inputs = self.inputs(seed, None);
            let theirs = self.execute(&self.peer, &inputs)?;
            let ours = self.execute(&self.ours, &inputs).context(OurFault)?;
            let mut apart: Vec<usize> = (0..theirs.len())
                .filter(|&at| !theirs[at].is_identical(ours[at]))
                .collect();
            if !apart.is_empty() {
                verdict = verdict.max(Verdict::Near);
            }
            apart.retain(|&at| !theirs[at].is_near(ours[at]));
            unstable += apart.len();
            for nudge in 0..NUDGES {
                if !apart.is_empty() {
                    let nudged = self.execute(&self.peer, &self.inputs(seed, Some(nudge)))?;
                    apart.retain(|&at| theirs[at].is_near(nudged[at]));
                    verdict = Verdict::Unstable;
                }
            }
            let count = theirs.iter().filter(|word| word.is_written()).count();
            if let Some(&at) = apart.first() {
                let (place, apart) = (results::place(&inputs, at), apart.len());
                let detail = format!(
                    "seed {seed}: {apart} of {count} words; {place} is {}, not {}",
                    ours[at], theirs[at]
                );
                return Ok((Verdict::Different, detail));
            }
            let varies =
                |(a, b): (&Word, &Word)| a.is_written() && b.is_written() && !a.is_near(*b);
            depends |= runs
                .iter()
                .any(|earlier| earlier.iter().zip(&theirs).any(varies));
            written += count;
            runs.push(theirs);
        }
        Ok((
            if depends { verdict } else { Verdict::Idle },
            format!("{written} words written, {unstable} unstable"),
        ))
    }
}

fn shader(path: &Path, stage: u32, entry: &str) -> Shader {
    Shader {
        path: path.display().to_string(),
        stage,
        entry: entry.into(),
        constants: Vec::new(),
    }
}
