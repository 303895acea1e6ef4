//! The shaders in `samples/` compile, and do what their comments say.

use std::fs;

use crate::support::{compile, execute, files_under, repository};

#[test]
fn every_sample_compiles_for_both_targets_without_a_warning() {
    // The subfolders hold whole projects, which have tests of their own.
    let folder = repository().join("samples");
    let mut samples = files_under(&folder, "hlsl");
    samples.retain(|sample| sample.parent() == Some(&folder));
    assert!(samples.len() >= 4);

    for sample in samples {
        // A comment in each sample gives the command that compiles it.
        let source = fs::read_to_string(&sample).unwrap();
        let (_, arguments) = source.split_once("hlslc -T ").unwrap();
        let (profile, _) = arguments.split_once(' ').unwrap();

        for target in ["", "-spirv"] {
            let compiled = compile(&source, &format!("-T {profile} {target}"));
            assert_eq!(compiled.warnings, "", "{}", sample.display());
        }
    }
}

#[test]
fn the_tour_of_casts_gives_the_values_in_its_comments() {
    let source = fs::read_to_string(repository().join("samples/casts.hlsl")).unwrap();
    let stated: Vec<&str> = source.lines().filter_map(stated_values).collect();
    let expected = stated.join(" ").replace(',', "");

    execute(&format!(
        "//@ flags -Zpr
        //@ flags -Zpc
        //@ t0 = int 1 2 3 4
        //@ u1 => float {expected}
        {source}"
    ));
}

/// Returns `1, 2` for a line such as `// The result: (1, 2).`
fn stated_values(line: &str) -> Option<&str> {
    let comment = line.trim().strip_prefix("//")?;
    let (_, values) = comment.rsplit_once(": (")?;
    values.strip_suffix(").")
}
