//! The cost of a compile grows in step with the size of the shader.
//!
//! Each test generates one [`Shape`] of shader at a size and at ten times that size, and compiles
//! both under Valgrind, which counts the instructions that the compiler executes. Unlike a time,
//! the count does not depend on what else the machine is doing. After the cost of an empty shader
//! is subtracted, the larger compile may cost at most [`MAX_RATIO`] times the smaller.
//! The tests in [`reuse`] count what a batch saves in the same way.
//!
//! The tests need an optimized compiler, because a debug build would take many minutes under
//! Valgrind:
//!
//! ```text
//! cargo build --release
//! HLSLC_TEST_COMPILER=$PWD/target/release/hlslc cargo test --test growth
//! ```

#[path = "../support/mod.rs"]
pub mod support;

mod reuse;
mod shapes;

use std::env;
use std::ffi::{OsStr, OsString};
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Completion, Failed, Trial};

use self::shapes::{SHAPES, Shape};
use crate::support::{Folder, tools};

/// How many times larger the second shader of a test is than the first.
const SCALE: usize = 10;

/// The highest ratio of costs that passes. A linear cost gives 10, and a quadratic one 100. The
/// margin allows for sorting, and for tables that grow by doubling.
const MAX_RATIO: f64 = 12.0;

/// The name of each target, and the flags that select it.
const TARGETS: [(&str, &str); 2] = [("spirv", "-spirv -fspv-target-env=vulkan1.3"), ("dxil", "")];

fn main() -> ExitCode {
    let mut tests = Vec::new();
    for shape in SHAPES {
        for (target, target_flags) in TARGETS {
            let name = format!("{}::{target}", shape.name);
            let flags = format!("-T {} {target_flags}", shape.profile);
            tests.push(Trial::ignorable_test(name, move || {
                with_compiler(|compiler| check_growth(shape, &flags, compiler))
            }));
        }
    }
    for batch in reuse::BATCHES {
        tests.push(Trial::ignorable_test(
            format!("reuse::{}", batch.name),
            || with_compiler(|compiler| reuse::check(batch, compiler)),
        ));
    }
    libtest_mimic::run(&Arguments::from_args(), tests).exit_code()
}

/// Runs a test with the compiler to measure, or skips it if that or Valgrind is missing.
fn with_compiler(test: impl Fn(&OsStr) -> Result<(), Failed>) -> Result<Completion, Failed> {
    if !tools::is_on_path("valgrind") {
        return Ok(Completion::ignored_with("valgrind is not on PATH"));
    }
    let Some(compiler) = optimized_compiler() else {
        return Ok(Completion::ignored_with(
            "HLSLC_TEST_COMPILER must name a release build",
        ));
    };
    test(&compiler)?;
    Ok(Completion::Completed)
}

fn check_growth(shape: &Shape, flags: &str, compiler: &OsStr) -> Result<(), Failed> {
    let cost_at = |size| {
        let folder = Folder::with(&[("shader.hlsl", &(shape.generate)(size))]);
        count_instructions(
            compiler,
            &folder,
            &format!("{flags} shader.hlsl -Fo shader.out"),
        )
    };
    // A shader of size 1 costs what every compile costs: starting the process, and so on.
    let fixed = cost_at(1)?;
    let small = cost_at(shape.size)? - fixed;
    let large = cost_at(SCALE * shape.size)? - fixed;

    let ratio = large as f64 / small as f64;
    if ratio > MAX_RATIO {
        return Err(format!(
            "{small} instructions at size {} became {large} at size {}, which is {ratio:.1} times \
             as many. The limit is {MAX_RATIO}.",
            shape.size,
            SCALE * shape.size
        )
        .into());
    }
    Ok(())
}

/// Returns the compiler that `HLSLC_TEST_COMPILER` names, or else this build if it is a release
/// build.
fn optimized_compiler() -> Option<OsString> {
    match env::var_os("HLSLC_TEST_COMPILER") {
        Some(compiler) => Some(compiler),
        None if cfg!(debug_assertions) => None,
        None => Some(env!("CARGO_BIN_EXE_hlslc").into()),
    }
}

/// Runs the compiler under Valgrind's Cachegrind, and returns how many instructions that took.
fn count_instructions(compiler: &OsStr, folder: &Folder, arguments: &str) -> Result<u64, String> {
    tools::run(
        Command::new("valgrind")
            .args(["--quiet", "--tool=cachegrind", "--cache-sim=no"])
            .arg("--cachegrind-out-file=counts")
            .arg(compiler)
            .args(arguments.split_whitespace())
            .current_dir(folder.path("")),
    )?;

    // Cachegrind's file ends with a line such as `summary: 1234`.
    let counts = folder.text("counts");
    let (_, total) = counts
        .rsplit_once("summary:")
        .ok_or("Cachegrind wrote no summary")?;
    total
        .trim()
        .parse()
        .map_err(|_| format!("`{total}` is not a count"))
}
