//! Fuzzes the parser.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    hlslc::testing::fuzzing::parse(bytes);
});
