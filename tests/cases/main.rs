//! Runs each `.hlsl` file in the folders beside this one as a test. Arguments keep the cases whose names contain them.

#[path = "../harness/mod.rs"]
pub mod harness;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;
use std::{env, fs, thread};

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.expect("a readable folder").path())
}

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let filters: Vec<String> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let mut names: Vec<String> = (entries(&root).flat_map(|folder| entries(&folder)))
        .filter(|path| path.extension().is_some_and(|extension| extension == "hlsl"))
        .map(|path| path.strip_prefix(&root).expect("a case lies under the root").display().to_string())
        .filter(|name| filters.is_empty() || filters.iter().any(|filter| name.contains(filter)))
        .collect();
    names.sort();
    println!("\nrunning {} cases", names.len());

    let (queue, failures) = (Mutex::new(names.iter()), Mutex::new(Vec::new()));
    let next = || queue.lock().expect("no thread panics with the lock").next();
    let work = || {
        while let Some(name) = next() {
            let outcome = harness::try_execute(&fs::read_to_string(root.join(name)).expect("a readable case"));
            println!("case {name} ... {}", if outcome.is_ok() { "ok" } else { "FAILED" });
            failures.lock().expect("no thread panics with the lock").extend(outcome.err().map(|why| (name, why)));
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });

    let failures = failures.into_inner().expect("no thread panicked");
    failures.iter().for_each(|(name, why)| println!("\n---- {name} ----\n{why}"));
    let (verdict, code) = if failures.is_empty() { ("ok", ExitCode::SUCCESS) } else { ("FAILED", ExitCode::FAILURE) };
    println!("\ntest result: {verdict}. {} passed; {} failed\n", names.len() - failures.len(), failures.len());
    code
}
