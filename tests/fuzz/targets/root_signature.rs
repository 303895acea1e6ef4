//! Fuzzes the parser of root signatures.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    hlslc::fuzzing::root_signature(bytes);
});
