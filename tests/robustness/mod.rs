//! Damaged input ends in a result or an error, and never in a panic.
//!
//! These tests give the fuzz targets of `tests/tools/fuzz` a few hundred seeded inputs, without
//! libFuzzer. Each input is a valid text with a few words or lines changed. `containers` does
//! the same to compiled shaders, and `bitcode` builds modules that no compiler would write.

mod bitcode;
mod buffer_types;
mod containers;

use std::{fs, panic};

use hlslc::testing::fuzzing;

use crate::support::random::Random;
use crate::support::{files_under, repository};

/// A file that uses every directive. The text after the form feed is the file that it includes.
const DIRECTIVES: &str = "\
#define M(a, ...) a ## b #a __VA_ARGS__
#if defined(M) && (1 << 2) / 3 || __has_include(\"i\")
#include \"i\"
#elif 'a'
#error no
#else
#line 7 \"x\"
#endif
_Pragma(\"once\") M(M(1, 2), __LINE__) \\
\x0c#ifndef G
#define G G
#pragma pack_matrix(row_major)
#undef M
#endif /* G */
";

const ROOT_SIGNATURE: &str = "\
    RootFlags(0), \
    CBV(b0, space = 1, flags = DATA_STATIC), \
    RootConstants(b1, num32BitConstants = 4), \
    DescriptorTable(\
        SRV(t0, numDescriptors = 2147483647, offset = 7), \
        UAV(u2, numDescriptors = unbounded), \
        visibility = SHADER_VISIBILITY_PIXEL), \
    StaticSampler(s3, maxLOD = 1.5, maxAnisotropy = 16)";

#[test]
fn damaged_directives_end_in_text_or_an_error() {
    assert_survives_damage(fuzzing::preprocess, &[DIRECTIVES.into()], 1000);
}

#[test]
fn damaged_shaders_end_in_a_tree_or_an_error() {
    assert_survives_damage(fuzzing::parse, &shaders_of_the_cases(), 100);
}

#[test]
fn damaged_root_signatures_end_in_bytes_or_an_error() {
    assert_survives_damage(fuzzing::root_signature, &[ROOT_SIGNATURE.into()], 500);
}

#[test]
fn damaged_shaders_end_in_verified_code_or_an_error() {
    assert_survives_damage(fuzzing::compile, &shaders_of_the_cases(), 100);
}

fn shaders_of_the_cases() -> Vec<String> {
    let paths = files_under(&repository().join("tests/cases"), "hlsl");
    paths
        .iter()
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

/// Gives a fuzz target `tries` inputs, each of which is one of `texts` with one to three changes.
/// The target returns whether it accepted the input, and panics if the compiler misbehaves.
fn assert_survives_damage(target: fn(&[u8]) -> bool, texts: &[String], tries: usize) {
    let mut random: u64 = 1;
    let mut accepted = 0;
    for text in texts.iter().cycle().take(tries) {
        let mut damaged = text.clone();
        for _ in 0..1 + random.below(3) {
            damaged = fuzzing::mutate(&damaged, random.below(1 << 30) as u64);
        }
        match panic::catch_unwind(|| target(damaged.as_bytes())) {
            Ok(true) => accepted += 1,
            Ok(false) => {}
            Err(_) => panic!("the input was:\n{damaged}"),
        }
    }

    // The test would say little if the damage left every input valid, or almost none.
    assert!(
        accepted > tries / 20 && accepted < tries,
        "{accepted} of {tries} were accepted"
    );
}
