//! Runs hlslc's output and a peer's on the same seeded inputs, and compares what they write.
//!
//! The peer is another compiler, DXC by default. For each compute or pixel shader of a folder, the
//! tool prints one line with a [`Verdict`]. [`comparison`] has the steps, and `book/src/testing.md`
//! has the method.

mod comparison;
mod dxc_listing;
mod inputs;
mod interface;
mod raster;
mod reflection;
mod results;
mod spirv_types;
mod values;
mod vulkan;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use measure::compiles::{self, Compile, Target, take_program};
use tempfile::TempDir;

use crate::comparison::{Comparison, Compilers, HlslcFailure, Outcome, Verdict};
use crate::interface::Stage;

const USAGE: &str = "\
usage: compare FOLDER [OPTIONS]
  --peer PATH       dxc, if it is not on PATH
  --keep            Leave each shader's modules and jobs in a temporary folder";

/// Flags that give each class of register its own range of Vulkan bindings.
const REGISTER_SHIFTS: &str = "-fvk-t-shift 100 all -fvk-u-shift 200 all -fvk-s-shift 300 all";

/// An error is cut to this many words, to fit on the shader's line.
const MAX_ERROR_WORDS: usize = 40;

/// The number of shaders that got each verdict, for each target.
type Totals = BTreeMap<(Target, Verdict), usize>;

fn main() -> Result<ExitCode> {
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains(["-h", "--help"]) {
        println!("{USAGE}\n  {}", compiles::USAGE);
        return Ok(ExitCode::SUCCESS);
    }
    let compilers = Compilers {
        ours: take_program(&mut arguments, "--compiler", "hlslc")?,
        peer: take_program(&mut arguments, "--peer", "dxc")?,
    };
    let keeps_files = arguments.contains("--keep");

    let mut totals = Totals::new();
    for mut compile in compiles::from_arguments(arguments)? {
        let stage = match compile.profile_prefix() {
            Some("cs") => Stage::Compute,
            Some("ps") => Stage::Pixel,
            _ => continue,
        };
        separate_register_classes(&mut compile);

        let mut folder = TempDir::new()?;
        folder.disable_cleanup(keeps_files);
        let mut outcome = compare(&compile, stage, &compilers, folder.path());
        if keeps_files {
            outcome.detail += &format!(" ({})", folder.path().display());
        }
        print_outcome(&compile, &outcome);
        *totals
            .entry((compile.target(), outcome.verdict))
            .or_default() += 1;
    }

    for ((target, verdict), count) in &totals {
        println!("{target}: {count} {verdict:?}");
    }
    Ok(exit_code(&totals))
}

/// Adds register shifts to a compile for SPIR-V, unless it has some. Without them, `t0` and `u0`
/// would have the same binding.
fn separate_register_classes(compile: &mut Compile) {
    let has_shifts = compile
        .arguments
        .iter()
        .any(|flag| flag.ends_with("-shift"));
    if compile.target() == Target::Spirv && !has_shifts {
        let shifts = REGISTER_SHIFTS.split(' ').map(String::from);
        compile.arguments.splice(..0, shifts);
    }
}

/// Compares one shader, with its files in `folder`. An error becomes a verdict too.
fn compare(compile: &Compile, stage: Stage, compilers: &Compilers, folder: &Path) -> Outcome {
    let result = Comparison::prepare(compile, stage, compilers, folder)
        .and_then(|comparison| comparison.run());
    let error = match result {
        Ok(outcome) => return outcome,
        Err(error) => error,
    };

    let verdict = if error.is::<HlslcFailure>() {
        Verdict::Failed
    } else {
        Verdict::Skipped
    };
    let message = format!("{error:#}");
    let words: Vec<&str> = message.split_whitespace().take(MAX_ERROR_WORDS).collect();
    Outcome {
        verdict,
        detail: words.join(" "),
    }
}

fn print_outcome(compile: &Compile, outcome: &Outcome) {
    let verdict = format!("{:?}", outcome.verdict);
    let target = compile.target();
    let stage = compile.profile_prefix().unwrap_or_default();
    let file = compile.file();
    let entry = compile.entry();
    println!(
        "{verdict:9} {target:6} {stage} {file} {entry}: {}",
        outcome.detail
    );
}

/// The tool succeeds if at least one shader shows agreement, and none shows a problem of hlslc's.
fn exit_code(totals: &Totals) -> ExitCode {
    let mut has_agreement = false;
    for (_, verdict) in totals.keys() {
        match verdict {
            Verdict::Identical | Verdict::Near | Verdict::Unstable => has_agreement = true,
            Verdict::Idle | Verdict::Skipped => {}
            Verdict::Failed | Verdict::Different => return ExitCode::FAILURE,
        }
    }
    if has_agreement {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
