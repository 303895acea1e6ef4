//! The tests that run the `hlslc` binary, one module for each area. They share a binary because linking is slow.

#[path = "../harness/mod.rs"]
pub mod harness;

mod spirv;
mod techniques;
