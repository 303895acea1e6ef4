//! A `Compiler` that is kept gives the bytes and the messages of a fresh one, whatever it has
//! compiled before. `HLSLC_EDITS` chooses the seeds.

mod project;

use std::collections::BTreeMap;
use std::{io, thread};

use hlslc::Compiler;
use hlslc::dxc::{Arguments, FileRequest, OutputKind};

use self::project::Project;
use crate::support::random::seeds;

/// How many edits a seed makes. There is a compile after each.
const EDITS: usize = 100;

type Files = BTreeMap<&'static str, String>;

/// Everything that a compile gives.
#[derive(Debug, PartialEq)]
struct Answer {
    messages: String,
    has_succeeded: bool,
    outputs: Vec<(OutputKind, Option<String>, Vec<u8>)>,
}

fn compile(compiler: &Compiler, project: &Project, files: &Files) -> Answer {
    let arguments = Arguments::parse(project.arguments().split_whitespace()).unwrap();
    let read = |file: FileRequest| match files.get(file.path.trim_start_matches(['.', '/', '\\'])) {
        Some(text) => Ok(text.clone().into_bytes()),
        None => Err(io::ErrorKind::NotFound.into()),
    };
    let outputs = compiler.compile_dxc(&files[project.shader()], arguments, read);
    let messages = &outputs.get(OutputKind::Errors).unwrap().bytes;
    Answer {
        messages: String::from_utf8(messages.clone()).unwrap(),
        has_succeeded: outputs.error.is_none(),
        outputs: Vec::from_iter(
            outputs
                .list
                .into_iter()
                .map(|it| (it.kind, it.name, it.bytes)),
        ),
    }
}

/// Edits a project again and again, and compares what `kept` makes of it with what a fresh compiler
/// does. `as_kept_sees` may change the files for the first of them. Returns how many compiles
/// succeeded, or else the first difference.
fn compare(
    seed: u64,
    kept: &Compiler,
    mut as_kept_sees: impl FnMut(Files) -> Files,
) -> Result<usize, String> {
    let mut project = Project::new(seed);
    let mut successes = 0;
    for edit in 0..EDITS {
        project.edit();
        let files = project.files();
        let expected = compile(&Compiler::new(), &project, &files);
        let actual = compile(kept, &project, &as_kept_sees(files));
        if actual != expected {
            let (flags, actual, expected) =
                (project.arguments(), actual.messages, expected.messages);
            return Err(format!(
                "seed {seed}, edit {edit}: {flags}\nkept:\n{actual}\nfresh:\n{expected}"
            ));
        }
        successes += usize::from(expected.has_succeeded);
    }
    Ok(successes)
}

#[test]
fn edits_between_compiles_are_seen_on_any_number_of_threads() {
    let kept = Compiler::new();
    let seeds = seeds("HLSLC_EDITS", 0..6);
    let compare_all = |seeds: &mut dyn Iterator<Item = u64>| {
        for seed in seeds {
            let successes = compare(seed, &kept, |files| files);
            let successes = successes.unwrap_or_else(|difference| panic!("{difference}"));
            assert!(successes > EDITS / 4, "seed {seed} tests mostly errors");
        }
    };
    thread::scope(|scope| {
        scope.spawn(|| compare_all(&mut seeds.clone().step_by(2)));
        compare_all(&mut seeds.clone().skip(1).step_by(2));
    });
}

/// A cache that took a path for its contents would give the kept compiler the first `common.h` for
/// ever. The comparison must notice that.
#[test]
fn a_planted_stale_entry_is_caught() {
    let mut first_text = None;
    let with_stale_header = |mut files: Files| {
        let stale = first_text.get_or_insert(files["common.h"].clone());
        files.insert("common.h", stale.clone());
        files
    };
    assert!(compare(0, &Compiler::new(), with_stale_header).is_err());
}

#[test]
fn clearing_the_caches_changes_no_result() {
    let kept = Compiler::new();
    let mut compiles = 0;
    let clear_now_and_then = |files| {
        compiles += 1;
        if compiles % 7 == 0 {
            kept.clear_caches();
        }
        files
    };
    compare(100, &kept, clear_now_and_then).unwrap();
}
