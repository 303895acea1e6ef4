//! Fuzzes the compiler of root signatures. It must give either bytes or an error, and not both.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    hlslc::testing::fuzzing::root_signature(bytes);
});
