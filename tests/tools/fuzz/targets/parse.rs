//! Fuzzes the parser and its recovery from syntax errors. It must give a tree or an error.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    hlslc::testing::fuzzing::parse(bytes);
});
