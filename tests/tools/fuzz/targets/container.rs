//! Fuzzes the reader of containers and bitcode, and the disassembler.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    hlslc::testing::fuzzing::container(bytes);
});
