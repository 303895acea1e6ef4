//! Runs each `.hlsl` file in the folders beside this one as an execution test. `README.md`
//! describes the files.
//!
//! A file gives one test for each platform that it runs on: `FILE::spirv`, `FILE::dxil` and
//! `FILE::direct3d`. A run that is not possible here is reported as ignored, with the reason.

#[path = "../support/mod.rs"]
pub mod support;

use std::fs;
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Completion, Trial};

use crate::support::execution::{Case, Outcome};
use crate::support::{files_under, repository};

fn main() -> ExitCode {
    let root = repository().join("tests/cases");
    let mut tests = Vec::new();
    for path in files_under(&root, "hlsl") {
        let name = path.strip_prefix(&root).unwrap().display().to_string();
        let source = fs::read_to_string(&path).expect("a case is readable");
        match Case::parse(&source) {
            Ok(case) => tests.extend(tests_of(&name, case)),
            Err(problem) => tests.push(Trial::test(name, || Err(problem.into()))),
        }
    }
    libtest_mimic::run(&Arguments::from_args(), tests).exit_code()
}

/// Makes a test for each platform that a case runs on.
fn tests_of(name: &str, case: Case) -> Vec<Trial> {
    let case = Arc::new(case);
    let mut tests = Vec::new();
    for platform in case.platforms() {
        let case = Arc::clone(&case);
        let run = move || match case.run(platform)? {
            Outcome::Passed => Ok(Completion::Completed),
            Outcome::Skipped(reason) => Ok(Completion::ignored_with(reason)),
        };
        tests.push(Trial::ignorable_test(
            format!("{name}::{}", platform.name()),
            run,
        ));
    }
    tests
}
