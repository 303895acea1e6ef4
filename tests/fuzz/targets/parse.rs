//! Fuzzes the parser.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    hlslc::fuzzing::parse(bytes);
});
