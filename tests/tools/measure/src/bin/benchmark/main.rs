//! Measures the time, the peak memory and the code size of hlslc and of the other compilers that
//! are installed, on a folder of shaders. It prints Markdown tables. `book/src/benchmark.md` has
//! the method.

mod contenders;
mod cost;
mod report;

use std::ffi::OsString;
use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use measure::chart::{self, Bar};
use measure::compiles::{self, Compile, Target};
use tempfile::TempDir;

use crate::contenders::{Contender, HLSLC};
use crate::report::Table;

const USAGE: &str = "\
usage: benchmark FOLDER [OPTIONS]
  --runs N          Take the fastest of this many runs. The default is 3.
  --chart FILE      Write the times as an SVG chart
  --dxc PATH, --glslang PATH, --slang PATH
                    dxc, glslang and slangc, if they are not on PATH";

const DEFAULT_RUNS: u32 = 3;

fn main() -> Result<()> {
    let raw_arguments: Vec<OsString> = env::args_os().skip(1).collect();
    if let [flag, program, arguments @ ..] = &raw_arguments[..]
        && flag == cost::LAUNCHER_FLAG
    {
        return cost::act_as_launcher(program, arguments);
    }

    let mut arguments = pico_args::Arguments::from_vec(raw_arguments);
    if arguments.contains(["-h", "--help"]) {
        println!("{USAGE}\n  {}", compiles::USAGE);
        return Ok(());
    }
    let runs = arguments.opt_value_from_str("--runs")?;
    let chart_path: Option<PathBuf> = arguments.opt_value_from_str("--chart")?;
    let contenders = contenders::from_arguments(&mut arguments)?;
    let compiles = compiles::from_arguments(arguments)?;

    let tables = measure_all(&compiles, &contenders, runs.unwrap_or(DEFAULT_RUNS))?;
    ensure!(!tables.is_empty(), "hlslc compiled nothing");
    for table in &tables {
        table.print();
    }
    print_missing_contenders(&contenders, &tables);

    if let Some(path) = chart_path {
        let svg = chart::draw("Time of a whole process, over hlslc's", &list_bars(&tables));
        fs::write(path, svg).context("cannot write the chart")?;
    }
    Ok(())
}

/// Measures every compile, and returns a table for each target for which hlslc compiled anything.
/// A compile that hlslc fails is printed and left out.
fn measure_all<'a>(
    compiles: &[Compile],
    contenders: &'a [Contender],
    runs: u32,
) -> Result<Vec<Table<'a>>> {
    let output_folder = TempDir::new()?;
    let mut spirv = Table::new(Target::Spirv, contenders);
    let mut dxil = Table::new(Target::Dxil, contenders);
    for compile in compiles {
        let costs = cost::measure_contenders(compile, contenders, runs, output_folder.path());
        if costs[HLSLC].is_none() {
            println!("hlslc fails: {}", compile.arguments.join(" "));
            continue;
        }
        match compile.target() {
            Target::Spirv => spirv.rows.push(costs),
            Target::Dxil => dxil.rows.push(costs),
        }
    }

    let mut tables = vec![spirv, dxil];
    tables.retain(|table| !table.rows.is_empty());
    Ok(tables)
}

fn list_bars(tables: &[Table]) -> Vec<Bar> {
    let mut bars = Vec::new();
    for table in tables {
        for (index, contender) in table.measured_contenders() {
            if !contender.is_phase() {
                bars.push(Bar {
                    label: format!("{}, {}", contender.name, table.target),
                    time_ratio: table.mean_time_ratio(index),
                    is_highlighted: index == HLSLC,
                });
            }
        }
    }
    bars
}

fn print_missing_contenders(contenders: &[Contender], tables: &[Table]) {
    for (index, contender) in contenders.iter().enumerate() {
        if !tables.iter().any(|table| table.has_measured(index)) {
            let name = contender.name;
            let program = contender.program.display();
            println!("\n{name} is missing or did nothing: {program}");
        }
    }
}
