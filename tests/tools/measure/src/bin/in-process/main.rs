//! Measures how long whole projects take to compile through hlslc's `dxcompiler` and through DXC's.
//! It prints a Markdown table. `book/src/benchmark.md` has the method.

mod host;

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use measure::chart::{self, Bar};
use measure::compiles::{self, Compile, Target};

const USAGE: &str = "\
usage: in-process HLSLC_LIBRARY DXC_LIBRARY FOLDER LIST [FOLDER LIST]... [OPTIONS]
  Each LIST has DXC's arguments for one compile on each line, with the shader last.
  They run in its FOLDER, and the list's name is that of the project.
  --runs N          Take the fastest of this many runs. The default is 3.
  --chart FILE      Write the ratios as an SVG chart";

/// The first argument that makes this program act as the host of one library.
const HOST_FLAG: &str = "--host";

const DEFAULT_RUNS: u32 = 3;
const TARGETS: [Target; 2] = [Target::Spirv, Target::Dxil];

/// A folder of shaders, and the file that lists their compiles.
struct Project<'a> {
    folder: &'a Path,
    list: &'a Path,
}

/// What the compiles of one project for one target took, of those that both libraries accept.
struct Totals {
    compiles: usize,
    ours: f64,
    theirs: f64,
}

fn main() -> Result<()> {
    let raw_arguments: Vec<OsString> = env::args_os().skip(1).collect();
    if let [flag, library, list, target] = &raw_arguments[..]
        && flag == HOST_FLAG
    {
        let mut compiles = compiles::read_list(list.as_ref(), Path::new("."))?;
        compiles.retain(|compile: &Compile| *target == *compile.target().to_string());
        let times = host::time_compiles(library.as_ref(), &compiles)?;
        println!("{}", serde_json::to_string(&times)?);
        return Ok(());
    }

    let mut arguments = pico_args::Arguments::from_vec(raw_arguments);
    let runs = arguments
        .opt_value_from_str("--runs")?
        .unwrap_or(DEFAULT_RUNS);
    let chart_path: Option<PathBuf> = arguments.opt_value_from_str("--chart")?;
    let paths = arguments.finish().into_iter().map(path::absolute);
    let paths = paths.collect::<Result<Vec<_>, _>>()?;
    let ([libraries, projects @ ..], []) = paths.as_chunks::<2>() else {
        anyhow::bail!("{USAGE}");
    };
    ensure!(!projects.is_empty() && runs > 0, "{USAGE}");

    println!("| Project | Target | Compiles | hlslc, ms | DXC, ms | Times as fast |");
    println!("|---|---|--:|--:|--:|--:|");
    let mut bars = Vec::new();
    for target in TARGETS {
        let mut ratios = Vec::new();
        for [folder, list] in projects {
            let Totals {
                compiles,
                ours,
                theirs,
            } = measure(&Project { folder, list }, target, libraries, runs)?;
            if compiles == 0 {
                continue;
            }
            let name = list.file_stem().unwrap_or_default().display();
            let (ours, theirs, ratio) = (1e3 * ours, 1e3 * theirs, theirs / ours);
            println!("| {name} | {target} | {compiles} | {ours:.1} | {theirs:.0} | {ratio:.1} |");
            ratios.push(ratio);
            bars.push(Bar {
                label: format!("{name}, {target}"),
                time_ratio: ratio,
                is_highlighted: false,
            });
        }
        if !ratios.is_empty() {
            let mean = ratios
                .iter()
                .product::<f64>()
                .powf(1.0 / ratios.len() as f64);
            println!("| **Geometric mean** | {target} | | | | **{mean:.1}** |");
            bars.push(Bar {
                label: format!("Geometric mean, {target}"),
                time_ratio: mean,
                is_highlighted: true,
            });
        }
    }

    if let Some(path) = chart_path {
        let svg = chart::draw(
            "DXC's time for a whole project in one process, over hlslc's",
            &bars,
        );
        fs::write(path, svg).context("cannot write the chart")?;
    }
    Ok(())
}

/// Builds a project with both libraries in turn, and returns the fastest total of each.
fn measure(
    project: &Project,
    target: Target,
    libraries: &[PathBuf; 2],
    runs: u32,
) -> Result<Totals> {
    let mut fastest = Totals {
        compiles: 0,
        ours: f64::INFINITY,
        theirs: f64::INFINITY,
    };
    for _ in 0..runs {
        let ours = run_host(&libraries[0], project, target)?;
        let theirs = run_host(&libraries[1], project, target)?;
        let both = ours
            .into_iter()
            .zip(theirs)
            .filter_map(|(ours, theirs)| ours.zip(theirs));
        let (ours, theirs): (Vec<f64>, Vec<f64>) = both.unzip();
        fastest.compiles = ours.len();
        fastest.ours = fastest.ours.min(ours.iter().sum());
        fastest.theirs = fastest.theirs.min(theirs.iter().sum());
    }
    Ok(fastest)
}

/// Does a project's compiles in a new process, so that a cache holds nothing from an earlier run.
fn run_host(library: &Path, project: &Project, target: Target) -> Result<Vec<Option<f64>>> {
    let output = Command::new(env::current_exe()?)
        .arg(HOST_FLAG)
        .args([library, project.list])
        .arg(target.to_string())
        .current_dir(project.folder)
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot start a host in {}", project.folder.display()))?;
    ensure!(
        output.status.success(),
        "the host of {} failed",
        library.display()
    );
    Ok(serde_json::from_slice(&output.stdout)?)
}
