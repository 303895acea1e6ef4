//! Fuzzes the parser of root signatures.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    hlslc::testing::fuzzing::root_signature(bytes);
});
