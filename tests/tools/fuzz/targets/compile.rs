//! Fuzzes the whole compile.

#![no_main]

const _: () = assert!(
    cfg!(debug_assertions),
    "the IR verifier needs debug assertions"
);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    hlslc::testing::fuzzing::compile(bytes);
});

// Three changes in four are to a whole word or line.
libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let text =
        hlslc::testing::fuzzing::mutate(&String::from_utf8_lossy(&bytes[..size]), seed.into());
    if seed.is_multiple_of(4) || text.len() > most {
        return libfuzzer_sys::fuzzer_mutate(bytes, size, most);
    }
    bytes[..text.len()].copy_from_slice(text.as_bytes());
    text.len()
});
