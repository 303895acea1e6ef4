//! Differential testing: random, well-defined programs must compute what an interpreter computes.
//! Nothing here shares code with the compiler. `book/src/testing.md` has the method.
//!
//! 1. [`generate`] makes a program, as a typed [`tree`], from each seed.
//! 2. [`print`] writes a batch of programs as one execution test, whose expected values come from
//!    [`interpret`].
//! 3. The test runs in each [`Configuration`].
//! 4. A batch that fails is halved until the programs that cause the failure are found. When only
//!    one seed was asked for, [`reduce`] then shrinks its program.
//!
//! Every failure counts, including a crash of the runner. `HLSLC_PROGRAMS` chooses the seeds, as a
//! count or as a range such as `100..200`.

mod configuration;
mod generate;
mod interpret;
mod layout;
mod operations;
mod print;
mod reduce;
mod scalar;
mod tree;
mod types;

use std::ops::Range;
use std::path::Path;
use std::{env, fs, slice};

use self::configuration::{BATCH_SIZE, Configuration, Dialect};
use self::tree::Program;
use crate::support::random::seeds;
use crate::support::try_execute;

/// The seeds that run without `HLSLC_PROGRAMS`. They cover three dialects, and they catch the bugs
/// that the book tells of planting in the passes.
const DEFAULT_SEEDS: Range<u64> = 25..125;

/// The seeds that run for shader model 6.9. From 250 on they have long vectors.
const NATIVE_VECTOR_SEEDS: Range<u64> = 230..270;

/// Texts that tell the kinds of failure apart: a wrong value, a failure of the runner, a panic of
/// the compiler, and a compile error.
const SYMPTOMS: [&str; 4] = ["is expected", "gpu-run", "panicked", "error["];

#[test]
fn random_programs_give_what_their_interpreter_gives() {
    let mut seeds: Vec<u64> = seeds("HLSLC_PROGRAMS", DEFAULT_SEEDS).collect();
    if env::var_os("HLSLC_PROGRAMS").is_none() {
        seeds.extend(NATIVE_VECTOR_SEEDS);
    }
    let mut report = String::new();

    for batch in seeds.chunk_by(|first, second| first / BATCH_SIZE == second / BATCH_SIZE) {
        let dialect = Dialect::of(batch[0]);
        let programs: Vec<Program> = batch
            .iter()
            .map(|&seed| generate::program(seed, dialect))
            .collect();

        let mut verdict = "agree";
        for configuration in Configuration::all(dialect) {
            for failure in smallest_failures(configuration, &programs) {
                if seeds.len() == 1 {
                    panic!("{}", reduce_failure(configuration, &failure));
                }
                report += &save_failure(configuration, &failure);
                verdict = "DISAGREE";
            }
        }
        println!("seeds {:?} {verdict}", seed_range(&programs));
    }
    assert!(
        report.is_empty(),
        "{report}\nA program that runs alone is reduced to a small case."
    );
}

/// Programs that fail when they share a shader.
struct Failure<'a> {
    programs: &'a [Program],
    message: String,
}

/// Runs the programs as one shader. If that fails, returns the smallest parts that halving finds to
/// fail. A shader that fails although both its halves pass is such a part.
fn smallest_failures(configuration: Configuration, programs: &[Program]) -> Vec<Failure<'_>> {
    let case = configuration
        .case(programs)
        .expect("generated programs are well defined");
    let Err(message) = try_execute(&case) else {
        return Vec::new();
    };

    let mut failures = Vec::new();
    if programs.len() > 1 {
        let (first_half, second_half) = programs.split_at(programs.len().div_ceil(2));
        failures.extend(smallest_failures(configuration, first_half));
        failures.extend(smallest_failures(configuration, second_half));
    }
    if failures.is_empty() {
        failures.push(Failure { programs, message });
    }
    failures
}

/// Writes a failure to a file that `tests/cases` could hold, and returns a report that says how to
/// repeat it.
fn save_failure(configuration: Configuration, failure: &Failure) -> String {
    let seeds = seed_range(failure.programs);
    let name = format!("seed{}-{configuration}.hlsl", seeds.start);
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let case = configuration
        .case(failure.programs)
        .expect("the case has just run");
    fs::write(&path, case).expect("a temporary file can be written");

    format!(
        "HLSLC_PROGRAMS={seeds:?} ({}) fails {}\n",
        path.display(),
        failure.message
    )
}

/// Shrinks the one program of a failure for as long as it fails with the same symptoms. Returns the
/// smallest case, followed by its failure.
fn reduce_failure(configuration: Configuration, failure: &Failure) -> String {
    let report_if_alike = |program: &Program| {
        let case = configuration.case(slice::from_ref(program))?;
        let message = try_execute(&case).err()?;
        if symptoms(&message) != symptoms(&failure.message) {
            return None;
        }
        Some(format!("{case}\n{message}"))
    };

    let original = failure.programs[0].clone();
    let smallest = reduce::reduce(original, |program| report_if_alike(program).is_some());
    report_if_alike(&smallest).expect("the failure repeats")
}

/// Returns which of [`SYMPTOMS`] a failure's message has.
fn symptoms(message: &str) -> [bool; 4] {
    SYMPTOMS.map(|symptom| message.contains(symptom))
}

/// Returns the seeds of consecutive programs.
fn seed_range(programs: &[Program]) -> Range<u64> {
    let first = programs[0].seed;
    first..first + programs.len() as u64
}
