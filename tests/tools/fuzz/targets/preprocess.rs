//! Fuzzes the preprocessor. It must give either text or an error, and not both.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    hlslc::testing::fuzzing::preprocess(bytes);
});
