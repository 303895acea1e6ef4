//! Promises about the project itself: its layers, and its samples.

use std::fs;
use std::path::{Path, PathBuf};

use crate::harness::{compile, execute};

/// Each module, with all that it may import besides `base` and `target`.
const LAYERS: &[(&str, &[&str])] = &[
    ("base", &[]),
    ("target", &[]),
    ("syntax", &[]),
    ("types", &[]),
    ("ir", &["types"]),
    ("builtins", &["types", "ir"]),
    ("sema", &["syntax", "types", "ir", "builtins"]),
    ("lower", &["syntax", "types", "ir", "builtins", "sema"]),
    ("passes", &["types", "ir"]),
    ("rootsig", &[]),
    ("reflect", &["types", "ir"]),
    ("spirv", &["types", "ir", "passes", "reflect"]),
    ("dxil", &["types", "ir", "passes", "reflect", "rootsig"]),
    ("layout", &["syntax", "types", "ir", "builtins", "sema"]),
];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// The modules that follow each `crate::`, which is one or a list in braces.
fn imports(text: &str) -> impl Iterator<Item = &str> {
    let first_word = |path: &'_ str| {
        path.trim_start()
            .find(|letter: char| !letter.is_alphanumeric())
            .unwrap_or(path.trim().len())
    };
    let paths = text
        .split("crate::")
        .skip(1)
        .flat_map(|rest| match rest.strip_prefix('{') {
            Some(list) => list.split_once('}').unwrap().0.split(',').collect(),
            None => vec![rest],
        });
    paths
        .map(move |path| &path.trim_start()[..first_word(path)])
        .filter(|module| !module.is_empty())
}

#[test]
fn dependencies_point_one_way() {
    for entry in fs::read_dir(root().join("src"))
        .unwrap()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_dir())
    {
        let name = entry.file_name().into_string().unwrap();
        let is_allowed = |import: &str| match LAYERS.iter().find(|layer| layer.0 == name) {
            _ if import == name || import == "base" => true,
            Some((_, allowed)) => allowed.contains(&import) || import == "target" && name != "base",
            None => name == "cli" || name == "fuzzing" || name == "driver" && import != "cli",
        };
        for file in files(&entry.path())
            .into_iter()
            .filter(|file| !file.ends_with("tests.rs"))
        {
            let text = fs::read_to_string(&file).unwrap();
            let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            imports(product).for_each(|import| {
                assert!(is_allowed(import), "{} imports `{import}`", file.display())
            });
        }
    }
}

#[test]
fn every_sample_compiles_for_both_targets_without_a_warning() {
    let folder = root().join("samples");
    let mut samples = files(&folder);
    samples.retain(|sample| {
        sample.parent() == Some(&folder) && sample.extension().is_some_and(|it| it == "hlsl")
    });
    assert!(samples.len() >= 4);
    for sample in samples {
        let source = fs::read_to_string(&sample).unwrap();
        let profile = source
            .split_once("hlslc -T ")
            .unwrap()
            .1
            .split(' ')
            .next()
            .unwrap();
        for target in ["", "-spirv"] {
            assert_eq!(
                compile(&source, &format!("-T {profile} {target}")).warnings,
                "",
                "{}",
                sample.display()
            );
        }
    }
}

#[test]
fn the_tour_of_casts_gives_the_values_in_its_comments() {
    let source = fs::read_to_string(root().join("samples/casts.hlsl")).unwrap();
    let stated = source.lines().filter_map(|line| {
        line.trim()
            .strip_prefix("//")?
            .rsplit_once(": (")?
            .1
            .strip_suffix(").")
    });
    let expected = stated.collect::<Vec<_>>().join(" ").replace(',', "");
    execute(&format!(
        "//@ flags -Zpr\n//@ flags -Zpc\n//@ t0 = int 1 2 3 4\n//@ u1 => float {expected}\n{source}"
    ));
}
