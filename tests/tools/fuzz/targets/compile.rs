//! Fuzzes the whole compiler, for every stage that the input seems to hold and for both targets.
//!
//! The compiler must give either a module or an error, and its IR must pass the verifier after
//! every pass. Random changes to bytes seldom get past the parser, so this target has a mutator of
//! its own.

#![no_main]

use hlslc::testing::fuzzing;

const _: () = assert!(
    cfg!(debug_assertions),
    "the IR verifier needs debug assertions"
);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    fuzzing::compile(bytes);
});

libfuzzer_sys::fuzz_mutator!(
    |buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
        mutate(buffer, size, max_size, seed)
    }
);

/// Changes the input in `buffer[..size]` in place, and returns its new size. Three changes in four
/// are to a whole word or line, and the rest are libFuzzer's own changes to bytes.
fn mutate(buffer: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let text = String::from_utf8_lossy(&buffer[..size]);
    let mutated = fuzzing::mutate(&text, seed.into());
    if seed.is_multiple_of(4) || mutated.len() > max_size {
        return libfuzzer_sys::fuzzer_mutate(buffer, size, max_size);
    }
    buffer[..mutated.len()].copy_from_slice(mutated.as_bytes());
    mutated.len()
}
