//! The fuzz targets on the project's shaders, each damaged in a few seeded ways, and on what fuzzing has found.

use std::fs;
use std::path::PathBuf;

use super::mutation::Random;
use super::*;

fn shaders(folder: PathBuf) -> Vec<String> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    let read = |path: PathBuf| match path.extension() {
        None if path.is_dir() => shaders(path),
        Some(extension) if extension == "hlsl" => vec![fs::read_to_string(path).unwrap()],
        _ => Vec::new(),
    };
    paths.into_iter().flat_map(read).collect()
}

fn project_shaders() -> Vec<String> {
    shaders(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"))
}

/// The damage must leave some inputs acceptable and some not, or the test would say little.
fn survives_damage(target: fn(&[u8]) -> bool, seeds: &[String], tries: usize) {
    let mut random = Random(1);
    let mut accepted = 0;
    for seed in seeds.iter().cycle().take(tries) {
        let text = (0..1 + random.below(3)).fold(seed.clone(), |text, _| {
            mutate(&text, random.below(1 << 30) as u64)
        });
        let verdict = std::panic::catch_unwind(|| target(text.as_bytes()));
        accepted += usize::from(verdict.unwrap_or_else(|_| panic!("the input was:\n{text}")));
    }
    assert!(
        accepted > tries / 20 && accepted < tries,
        "{accepted} of {tries} were accepted"
    );
}

#[test]
fn damaged_directives_end_in_text_or_an_error() {
    let text = "#define M(a, ...) a ## b #a __VA_ARGS__\n#if defined(M) && (1 << 2) / 3 || __has_include(\"i\")\n\
        #include \"i\"\n#elif 'a'\n#error no\n#else\n#line 7 \"x\"\n#endif\n_Pragma(\"once\") M(M(1, 2), __LINE__) \\\n\
        \x0c#ifndef G\n#define G G\n#pragma pack_matrix(row_major)\n#undef M\n#endif /* G */\n";
    survives_damage(preprocess, &[text.into()], 1000);
}

#[test]
fn damaged_shaders_end_in_a_tree_or_an_error() {
    survives_damage(parse, &project_shaders(), 100);
}

#[test]
fn damaged_root_signatures_end_in_bytes_or_an_error() {
    let text = "RootFlags(0), CBV(b0, space = 1, flags = DATA_STATIC), RootConstants(b1, num32BitConstants = 4), \
        DescriptorTable(SRV(t0, numDescriptors = 2147483647, offset = 7), UAV(u2, numDescriptors = unbounded), \
        visibility = SHADER_VISIBILITY_PIXEL), StaticSampler(s3, maxLOD = 1.5, maxAnisotropy = 16)";
    survives_damage(root_signature, &[text.into()], 500);
}

#[test]
fn damaged_shaders_end_in_verified_code_or_an_error() {
    survives_damage(compile, &project_shaders(), 100);
}
