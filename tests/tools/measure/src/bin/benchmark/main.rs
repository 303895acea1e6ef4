//! Measures the time, the peak memory and the code size of hlslc and of the other compilers that are installed.
//! `book/src/speed.md` has the method.

mod contenders;
mod report;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use measure::compiles::{self, Compile};
use measure::load_as_spirv;
use tempfile::TempDir;
use wait4::Wait4;

use crate::contenders::{Contender, Role};
use crate::report::Table;

const USAGE: &str = "\
usage: benchmark FOLDER [OPTIONS]
  --runs N          Take the fastest of this many runs. The default is 3.
  --chart FILE      Write the times as an SVG chart
  --dxc PATH, --glslang PATH, --slang PATH
                    dxc, glslang and slangc, if they are not on PATH";

/// The benchmark starts itself with this to measure a program. On Linux a child's peak memory is at least that of its
/// parent, so the parent must be small.
const MEASURE: &str = "--measure";

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    peak_bytes: f64,
    /// SPIR-V instructions inside functions. DXIL is translated first, so that its encoding does not count.
    instructions: Option<f64>,
}

fn main() -> Result<()> {
    if let [flag, program, arguments @ ..] = &env::args_os().skip(1).collect::<Vec<_>>()[..]
        && flag == MEASURE
    {
        return measure(program, arguments);
    }
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains(["-h", "--help"]) {
        println!("{USAGE}\n  {}", compiles::USAGE);
        return Ok(());
    }
    let runs = arguments.opt_value_from_str("--runs")?.unwrap_or(3);
    let chart: Option<PathBuf> = arguments.opt_value_from_str("--chart")?;
    let contenders = contenders::all(&mut arguments)?;
    let (compiles, folder) = (compiles::from_arguments(arguments)?, TempDir::new()?);

    let mut tables = ["SPIR-V", "DXIL"].map(|target| Table {
        target,
        contenders: &contenders,
        rows: Vec::new(),
    });
    for compile in &compiles {
        let row = costs(compile, &contenders, runs, folder.path());
        match tables
            .iter_mut()
            .find(|table| table.target == compile.target() && row[0].is_some())
        {
            Some(table) => table.rows.push(row),
            None => println!("hlslc fails: {}", compile.arguments.join(" ")),
        }
    }
    ensure!(
        tables.iter().any(|table| !table.rows.is_empty()),
        "hlslc compiled nothing"
    );
    tables
        .iter()
        .filter(|table| !table.rows.is_empty())
        .for_each(Table::print);
    for (index, contender) in contenders.iter().enumerate() {
        if tables
            .iter()
            .flat_map(|table| &table.rows)
            .all(|row| row[index].is_none())
        {
            println!(
                "\n{} is missing or did nothing: {}",
                contender.name,
                contender.program.display()
            );
        }
    }
    chart
        .map_or(Ok(()), |path| fs::write(path, report::chart(&tables)))
        .context("cannot write the chart")
}

/// Runs a program once, and prints its seconds and its peak bytes.
fn measure(program: &OsString, arguments: &[OsString]) -> Result<()> {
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

/// The contenders take turns, so that a slow moment of the machine's falls on all of them.
fn costs(
    compile: &Compile,
    contenders: &[Contender],
    runs: u32,
    folder: &Path,
) -> Vec<Option<Cost>> {
    let output = |index: usize| folder.join(format!("{index}.spv"));
    let once = |index: usize| -> Option<Cost> {
        let contender = &contenders[index];
        let mut command = Command::new(env::current_exe().ok()?);
        command
            .current_dir(&compile.folder)
            .arg(MEASURE)
            .arg(&contender.program);
        let printed = command
            .args(contender.arguments(compile, &output(index))?)
            .output()
            .ok()?
            .stdout;
        let (seconds, peak_bytes) = str::from_utf8(&printed).ok()?.trim().split_once(' ')?;
        Some(Cost {
            seconds: seconds.parse().ok()?,
            peak_bytes: peak_bytes.parse().ok()?,
            instructions: None,
        })
    };
    let mut best: Vec<Option<Cost>> = (0..contenders.len()).map(once).collect();
    for _ in 1..runs {
        for (index, best) in best.iter_mut().enumerate() {
            *best = best.and_then(|best| {
                once(index).map(|cost| {
                    if cost.seconds < best.seconds {
                        cost
                    } else {
                        best
                    }
                })
            });
        }
    }
    for (index, cost) in best.iter_mut().enumerate() {
        if let (Some(cost), Role::Compile | Role::Glslang | Role::Slang) =
            (cost, contenders[index].role)
        {
            let functions = load_as_spirv(&output(index))
                .map(|module| module.functions)
                .ok();
            cost.instructions = functions
                .map(|all| all.iter().flat_map(|each| each.all_inst_iter()).count() as f64);
        }
    }
    best
}
