//! Measures what one compile costs each contender: its time, its peak memory and its code size.
//!
//! On Linux, a child's peak memory is at least that of its parent, so the parent must be small. The
//! benchmark therefore starts a fresh copy of itself, the launcher, which starts the contender and
//! prints what it used.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use measure::compiles::Compile;
use measure::load_as_spirv;
use wait4::Wait4;

use crate::contenders::Contender;

/// The first argument that makes the benchmark act as the launcher.
pub const LAUNCHER_FLAG: &str = "--measure";

/// What one run of a contender cost.
#[derive(Clone, Copy)]
pub struct Cost {
    /// The time on the clock from the start of the process to its end.
    pub seconds: f64,
    /// The most resident memory that the process had.
    pub peak_bytes: f64,
    /// The number of SPIR-V instructions inside the output's functions, if there is an output. DXIL
    /// is translated first, so that its encoding does not count.
    pub instructions: Option<f64>,
}

/// Runs a program once, and prints its seconds and its peak bytes.
pub fn act_as_launcher(program: &OsStr, arguments: &[OsString]) -> Result<()> {
    let mut command = Command::new(program);
    command
        .args(arguments)
        .stdout(Stdio::null())
        .stderr(Stdio::null());

    let start = Instant::now();
    let usage = command.spawn()?.wait4()?;
    let seconds = start.elapsed().as_secs_f64();

    ensure!(usage.status.success(), "the program failed");
    println!("{seconds} {}", usage.rusage.maxrss);
    Ok(())
}

/// Returns the cost of each contender's fastest run. It is `None` for a contender that does not do
/// this compile, or that fails in any run.
pub fn measure_contenders(
    compile: &Compile,
    contenders: &[Contender],
    runs: u32,
    output_folder: &Path,
) -> Vec<Option<Cost>> {
    let outputs: Vec<PathBuf> = (0..contenders.len())
        .map(|index| output_folder.join(format!("{index}.spv")))
        .collect();

    // The contenders take turns, so that a slow moment of the machine falls on all of them.
    let mut fastest = Vec::new();
    for (contender, output) in contenders.iter().zip(&outputs) {
        fastest.push(measure_once(compile, contender, output));
    }
    for _ in 1..runs {
        for (index, contender) in contenders.iter().enumerate() {
            let Some(so_far) = fastest[index] else {
                continue;
            };
            match measure_once(compile, contender, &outputs[index]) {
                Some(cost) if cost.seconds < so_far.seconds => fastest[index] = Some(cost),
                Some(_) => {}
                None => fastest[index] = None,
            }
        }
    }

    for (index, contender) in contenders.iter().enumerate() {
        if let Some(cost) = &mut fastest[index]
            && contender.writes_module()
        {
            cost.instructions = count_instructions(&outputs[index]);
        }
    }
    fastest
}

/// Runs a contender through the launcher, which prints nothing if the contender fails.
fn measure_once(compile: &Compile, contender: &Contender, output: &Path) -> Option<Cost> {
    let arguments = contender.arguments(compile, output)?;
    let launcher = Command::new(env::current_exe().ok()?)
        .current_dir(&compile.folder)
        .arg(LAUNCHER_FLAG)
        .arg(&contender.program)
        .args(arguments)
        .output()
        .ok()?;

    let printed = String::from_utf8(launcher.stdout).ok()?;
    let (seconds, peak_bytes) = printed.trim().split_once(' ')?;
    Some(Cost {
        seconds: seconds.parse().ok()?,
        peak_bytes: peak_bytes.parse().ok()?,
        instructions: None,
    })
}

fn count_instructions(output: &Path) -> Option<f64> {
    let module = load_as_spirv(output).ok()?;
    let mut count = 0;
    for function in &module.functions {
        count += function.all_inst_iter().count();
    }
    Some(count as f64)
}
