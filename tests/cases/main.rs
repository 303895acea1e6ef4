//! Runs each `.hlsl` file in the folders beside this one as a test. Arguments keep the cases whose names contain them.
//!
//! A compute case that has DXIL counts twice: its run through Direct3D 12 is reported by itself, since it may be skipped.

#[path = "../harness/mod.rs"]
pub mod harness;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;
use std::{env, fs, thread};

use harness::Outcome;

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(|entry| entry.expect("a readable folder").path())
}

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let filters: Vec<String> = env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let mut names: Vec<String> = (entries(&root).flat_map(|folder| entries(&folder)))
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == "hlsl")
        })
        .map(|path| {
            path.strip_prefix(&root)
                .expect("a case lies under the root")
                .display()
                .to_string()
        })
        .filter(|name| filters.is_empty() || filters.iter().any(|filter| name.contains(filter)))
        .collect();
    names.sort();
    println!("\nrunning {} cases", names.len());

    let queue = Mutex::new(names.iter());
    let outcomes = Mutex::new(Vec::new());
    let next = || queue.lock().expect("no thread panics with the lock").next();
    let report = |name: String, outcome: Result<Outcome, String>| {
        match &outcome {
            Ok(Outcome::Passed) => println!("case {name} ... ok"),
            Ok(Outcome::Skipped(reason)) => println!("case {name} ... skipped: {reason}"),
            Err(_) => println!("case {name} ... FAILED"),
        }
        outcomes
            .lock()
            .expect("no thread panics with the lock")
            .push((name, outcome));
    };
    let work = || {
        while let Some(name) = next() {
            let source = fs::read_to_string(root.join(name)).expect("a readable case");
            report(
                name.clone(),
                harness::try_execute(&source).map(|()| Outcome::Passed),
            );
            if let Some(outcome) = harness::try_execute_on_direct3d(&source) {
                report(format!("{name} on Direct3D 12"), outcome);
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });

    let (mut passed, mut failed, mut skipped) = (0, 0, 0);
    for (name, outcome) in outcomes.into_inner().expect("no thread panicked") {
        match outcome {
            Ok(Outcome::Passed) => passed += 1,
            Ok(Outcome::Skipped(_)) => skipped += 1,
            Err(why) => {
                println!("\n---- {name} ----\n{why}");
                failed += 1;
            }
        }
    }
    let (verdict, code) = if failed == 0 {
        ("ok", ExitCode::SUCCESS)
    } else {
        ("FAILED", ExitCode::FAILURE)
    };
    println!("\ntest result: {verdict}. {passed} passed; {failed} failed; {skipped} skipped\n");
    code
}
